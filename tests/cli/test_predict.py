"""`predict`, against references at 50 digits and against the simulator."""

import json
import math
import os
import random

import mpmath
import pytest
from program import read_rows, run, trajsim

G = 9.80665
mpmath.mp.dps = 50


def predict(scenario, *options):
    return read_rows(trajsim("predict", "-", *options, stdin=scenario).stdout)


def scene(*forces, body=None, **keys):
    return {"dt": 0.25, "duration": 4, "forces": list(forces), "bodies": [body or {}], **keys}


def near(expected):
    return pytest.approx(float(expected), rel=2e-14, abs=2e-14)


def spring(stiffness, **keys):
    return {"type": "spring", "stiffness": stiffness, **keys}


def drag(kind, coefficient, **keys):
    return {"type": f"{kind}_drag", "coefficient": coefficient, **keys}


@pytest.mark.parametrize("stiffness, damping", [
    (0, 0), (0, 1e-300), (0, 1e-9), (0, 0.7), (0, -0.7), (0, 1e6),
    (1e-12, 0), (1e-9, 3), (9, 0), (9, 1), (9, -0.5), (-0.5, 1),
    (9, 6 - 1e-12), (9, 6), (9, 6 + 1e-12), (9, 6.9), (9, 7), (9, 1e5),
])
def test_linear_motion_keeps_its_digits(stiffness, damping):
    body = {"position": [0, 0, 2], "velocity": [0, 0, 5]}
    system = mpmath.matrix([[0, 1, 0], [-stiffness, -damping, -G], [0, 0, 0]])
    for row in predict(scene(spring(stiffness), drag("linear", damping), body=body))[::4]:
        z, vz, _ = mpmath.expm(system * row["t"]) * mpmath.matrix([2, 5, 1])
        assert (row["z"], row["vz"]) == (near(z), near(vz))


@pytest.mark.parametrize("coefficient", [1e-25, 1e-9, 0.02, 3, 1e5])
@pytest.mark.parametrize("launch", [12, 0, -40])
def test_vertical_quadratic_drag_keeps_its_digits(coefficient, launch):
    k = mpmath.mpf(coefficient) / 2
    terminal, rate = mpmath.sqrt(G / k), mpmath.sqrt(G * k)
    climb = mpmath.atan(max(launch, 0) / terminal)
    top, ratio = -mpmath.log(mpmath.cos(climb)) / k, max(-launch, 0) / terminal

    def height(t):
        angle = rate * t - climb
        if angle < 0:
            return top + mpmath.log(mpmath.cos(angle)) / k
        return top - mpmath.log(mpmath.cosh(angle) + ratio * mpmath.sinh(angle)) / k

    body = {"mass": 2, "velocity": [0, 0, launch]}
    for row in predict(scene(drag("quadratic", coefficient), body=body))[1:]:
        assert row["z"] == near(height(row["t"]))
        assert row["vz"] == near(mpmath.diff(height, row["t"], h=1e-12))


def test_horizontal_quadratic_drag_in_a_wind():
    body = {"mass": 2, "velocity": [7, 0, 0]}
    for row in predict(scene(drag("quadratic", 1, wind=[1, 0, 0]), body=body, gravity=0)):
        assert row["vx"] == near(1 + 6 / (1 + 3 * row["t"]))
        assert row["x"] == near(row["t"] + 2 * math.log1p(3 * row["t"]))


@pytest.mark.parametrize("coefficient", [0, 1e-13, 0.01, 1, 4, 7, 9, -2])
def test_discrete_form_solves_the_recurrence(coefficient):
    scenario = scene(drag("linear", coefficient, wind=[0, 0, 3]), body={"velocity": [0, 0, 50]})
    z, vz = mpmath.mpf(0), mpmath.mpf(50)
    for row in predict(scenario, "--discrete"):
        assert (row["z"], row["vz"]) == (near(z), near(vz))
        vz += (-G - coefficient * (vz - 3)) / 4
        z += vz / 4


def test_slide_stops_exactly_and_reports_its_contact_forces():
    scenario = scene(body={"mass": 2, "velocity": [3, 4, 0]}, ground={"friction": 0.3})
    rows = predict(scenario, "--columns", "x,speed,ax,normal_force,friction_force")
    assert list(rows[0].values()) == [0, 5, near(-0.18 * G), near(2 * G), near(0.6 * G)]
    assert list(rows[-1].values()) == [near(15 / (0.6 * G)), 0, 0, near(2 * G), 0]


def test_ball_bounces_to_rest():
    ground = {"restitution": 0.5, "friction": 0.1}
    body = {"position": [0, 0, 5], "velocity": [9, 0, 0]}
    rows = {row["t"]: row for row in predict(scene(body=body, ground=ground, gravity=10))}
    assert (rows[1.5]["z"], rows[1.5]["vx"]) == (1.25, 7.5)
    assert (rows[3]["z"], rows[3]["vz"]) == (0, 0)
    # Friction takes mu * g of speed a second on average, in the air as on the ground.
    assert rows[4]["vx"] == near(5)


@pytest.mark.parametrize("options", [
    [], ["--every", 7], ["--final"], ["--body", "b"], ["--integrator", "rk4"],
    ["--columns", "body,e=kinetic_energy+i,az,age,step"],
])
def test_shape_is_that_of_run(options):
    scenario = {"dt": 0.1, "duration": 2, "output": {"every": 3}, "bodies": [
        {"name": "a,1", "lifetime": 0.75, "velocity": [1, 0, 0]},
        {"name": "b", "count": 2, "lifetime": "1 + 5 * i", "mass": "uniform(1, 2)"},
    ]}
    predicted, simulated = (trajsim(command, "-", "--digits", 8, *options, stdin=scenario).stdout
                            for command in ("predict", "run"))
    assert predicted == simulated


def test_last_row_of_a_very_long_run():
    scenario = scene(drag("linear", 2), dt=1, duration=1e12)
    assert predict(scenario, "--final")[0]["vz"] == near(-G / 2)


FALLING = {"position": [0, 0, 1], "velocity": [1, 0, 0]}
BOX = {"pool": {"shape": "box", "min": [0, 0, 0], "max": [1, 1, 1]}}


@pytest.mark.parametrize("scenario, options, cause", [
    (scene({"type": "attractor", "strength": 1}), [], "forces[0] (attractor)"),
    (scene({"type": "force", "value": ["t", 0, 0]}), [], "changes during the run"),
    (scene(drag("linear", 1, region="pool"), regions=BOX), [], 'region "pool"'),
    (scene(drag("linear", 1, until=1)), [], '"until"'),
    (scene(drag("quadratic", 1), body=FALLING), [], "along the line"),
    (scene(drag("quadratic", 1), drag("linear", 1)), [], "together with"),
    (scene(drag("linear", 1), body=FALLING, ground={}), [], "striking the ground"),
    (scene(spring(1, damping=1), body=FALLING), [], "line through the anchor"),
    (scene(spring(1, rest_length=1), body={"position": [0, 0, 1]}), [], "passes through"),
    (scene(body=FALLING, ground={"normal": [0, 1, 9]}), [], "curves"),
    (scene(body=FALLING, walls=[{"name": "w", "point": [2, 0, 0], "normal": [-1, 0, 0]}]), [],
     'wall "w"'),
    (scene(body={"mass": "1 + t"}), [], "mass"),
    (scene(body={"path": ["t", 0, 0]}), [], "path"),
    (scene(emitters=[{"name": "jet", "rate": 1}]), [], 'emitter "jet"'),
    (scene(events=[{"name": "low", "when": "z < -1", "stop": True}]), [], 'event "low"'),
    (scene(drag("linear", 1, name="air")), ["--columns", "air_fx"], '"air_fx"'),
    (scene(), ["--columns", "top=highest(z)"], '"top" reads a work, highest()'),
    (scene(), ["--columns", "impact_work"], '"impact_work"'),
    (scene(spring(1)), ["--discrete"], "(spring) has no discrete"),
    (scene(body=FALLING, ground={}), ["--discrete"], 'contact with "ground"'),
])
def test_refusal_names_the_cause(scenario, options, cause):
    done = trajsim("predict", "-", *options, stdin=scenario, status=2)
    assert cause in done.stderr and done.stderr.count("\n") == 1 and not done.stdout


def test_overflow_fails_and_keeps_the_old_file(tmp_path):
    old = tmp_path / "old.csv"
    old.write_text("old")
    done = trajsim("predict", "-", "-o", old, stdin=scene(drag("linear", -1000)), status=3)
    assert "not a finite number" in done.stderr and old.read_text() == "old"


def test_row_on_an_impact_is_that_of_run():
    scenario = scene(body={"position": [0, 0, 5]}, ground={"restitution": 1}, gravity=10)
    assert predict(scenario)[4]["vz"] == pytest.approx(run(scenario)[4]["vz"])


def random_scenario(draw):
    """Mostly in the plane y = 0, with round numbers that put impacts and stops on rows."""
    def size(high):
        return draw.choice([0, 1, high / 2, draw.uniform(0, high), draw.uniform(0, high)])

    def vector(high):
        return [draw.choice([-1, 1]) * size(high) * share for share in axes]

    axes = draw.choice([(1, 0, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1)])
    forces = draw.sample([
        {"type": "force", "value": vector(10)},
        {"type": "acceleration", "value": vector(4)},
        drag("linear", size(4) - 0.1, wind=vector(4)),
        drag("quadratic", size(2), wind=draw.choice([[0, 0, 0], vector(4)])),
        spring(size(40), anchor=vector(2)),
        spring(size(40), damping=size(10), rest_length=size(2)),
    ], draw.randint(0, 2))
    body = {"mass": 0.5 + size(3), "position": vector(10), "velocity": vector(10)}
    scenario = scene(*forces, body=body, gravity=draw.choice([0, 10, G]),
                     dt=draw.choice([1, 0.1, "1/60"]),
                     integrator=draw.choice(["accurate"] * 5 + ["semi_implicit_euler"]))
    if draw.random() < 0.6:
        slope = draw.choice([0, 0, size(0.8)])
        scenario["ground"] = {"normal": [-slope, 0, 1], "friction": size(0.6),
                              "static_friction": size(1), "restitution": size(1)}
        for key in ("position", "velocity"):
            body[key][2] = slope * body[key][0] + (size(10) if axes[2] else 0)
    return scenario


def test_random_scenarios_agree_with_the_simulator(tmp_path):
    count = int(os.environ.get("TRAJSIM_CASES", 600))
    for seed in range(count):
        scenario = {**random_scenario(random.Random(seed)), "expect": [{"holds": "t >= 0"}]}
        (tmp_path / f"{seed}.json").write_text(json.dumps(scenario))
    report = trajsim("check", tmp_path, "--analytic", status=None).stdout
    assert "analytic:" not in report
    assert report.count("analytic)") > count / 2
