"""A ground with a height, solid bodies, and walls with friction."""

import math

import pytest
from pytest import approx

from program import SEEDS, events, refusal, run, trajsim
from random_terrains import random_terrain

PLAIN = ["semi_implicit_euler", "euler", "verlet", "rk4"]
COLUMNS = "t,x,y,z,vx,vy,vz,speed,normal_force,friction_force"


def on(height, position, velocity=(0, 0, 0), *, friction=0, restitution=0, radius=0, **scenario):
    body = {"position": position, "velocity": velocity, "solid": radius > 0, "radius": radius}
    return {"dt": 0.1, "duration": 10, "gravity": 10, "bodies": [body],
            "ground": {"height": height, "friction": friction, "restitution": restitution},
            **scenario}


def rows(scenario, *options):
    return run(scenario, "--columns", COLUMNS, *options)


def first(scenario, event, *options):
    return next(row for row in events(scenario, *options) if row["event"] == event)


def pick(row, names):
    return [row[name] for name in names.split()]


def names_of(log):
    return [row["event"] for row in log if row["event"] != "apex"]


def test_a_body_circles_in_a_bowl():
    # On z = r^2 / 2 at r = 1 the slope is 1, so v^2 / r = g and N = g sqrt(2).
    for row in rows(on("(x^2 + y^2) / 2", [1, 0, 0.5], [0, math.sqrt(10), 0])):
        angle = math.sqrt(10) * row["t"]
        assert pick(row, "x y z normal_force") == approx(
            [math.cos(angle), math.sin(angle), 0.5, 10 * math.sqrt(2)], abs=1e-7)


def test_friction_follows_the_normal_force_of_the_curve():
    # Without gravity, the speed in a rough pipe falls as exp(-friction * angle).
    scenario = on("2 - sqrt(4 - x^2)", [0, 0, 0], [1, 0, 0], friction=0.5, gravity=0, duration=2)
    for row in rows(scenario):
        assert row["speed"] == approx(math.exp(-0.5 * math.asin(row["x"] / 2)), rel=1e-8)


def test_a_body_leaves_a_dome_where_the_normal_force_ends():
    scenario = on("sqrt(max(0, 9 - x^2))", [0, 0, 3], [1, 0, 0])
    assert first(scenario, "lift_off")["z"] == approx((1 + 2 * 10 * 3) / (3 * 10), rel=1e-8)


@pytest.mark.parametrize("gravity, height, axes", [
    ([0, -10, 0], "x^2 + abs(z)", ["x", "z", "y"]),
    ([0, 10, 0], "x^2 + abs(z)", ["x", "z", "-y"]),
    ([-10, 0, 0], "y^2 + abs(z)", ["y", "z", "x"]),
    ([0, 0, 10], "x^2 + abs(y)", ["x", "y", "-z"]),
])
def test_any_axis_may_be_up(gravity, height, axes):
    signs = [-1 if axis[0] == "-" else 1 for axis in axes]
    start = {axis[-1]: sign * part for axis, sign, part in zip(axes, signs, [1, 0.5, 2])}
    options = {"friction": 0.1, "restitution": 0.3, "duration": 2}
    last = rows(on(height, pick(start, "x y z"), gravity=gravity, **options))[-1]
    upright = rows(on("x^2 + abs(y)", [1, 0.5, 2], **options))[-1]
    assert [sign * last[axis[-1]] for axis, sign in zip(axes, signs)] == approx(
        pick(upright, "x y z"), abs=1e-8)


def test_a_hollow_is_one_impact_and_no_lift_off():
    scenario = on("max(-0.75 * x, 0)", [-4, 0, 3])
    assert names_of(events(scenario)) == ["impact"]
    assert rows(scenario)[-1]["vx"] == approx(0.8 * math.sqrt(60))


@pytest.mark.parametrize("height", ["-abs(x)", "-hypot(x, y)", "-abs(x % 40 - 40 * (x % 40 > 20))"])
def test_a_ridge_is_a_lift_off(height):
    scenario = on(height, [-1, 0, -1], [5, 0, 5], duration=1)
    # The rounded tip of a cone lets go a little early.
    slack = 1e-5 if "hypot" in height else 1e-9
    assert names_of(events(scenario)) == ["lift_off"]
    assert pick(first(scenario, "lift_off"), "x vx") == approx([0, math.sqrt(15)], abs=slack)
    assert first(scenario, "apex")["z"] == approx(0.75, abs=slack)


def test_a_smooth_joint_is_no_event():
    scenario = on("x < 0 ? x^2 : 0", [-1, 0, 1], duration=2)
    assert events(scenario) == []
    assert rows(scenario)[-1]["vx"] == approx(math.sqrt(20))


def test_a_very_shallow_hollow_takes_next_to_no_speed():
    last = rows(on("1e-5 * max(x, 0)", [-0.1, 0, 0], [0.1, 10, 0], duration=2))[-1]
    assert last["vx"] == approx(0.1 - 1e-4, rel=1e-6)


def test_both_sides_of_a_crease_rub():
    # Each side is at 45 degrees, and pushes with g / sqrt(2).
    scenario = on("abs(x)", [0, 0, 0], [0, 5, 0], friction=0.2)
    assert names_of(events(scenario)) == ["stick"]
    assert pick(rows(scenario)[-1], "x y z") == approx([0, 25 / (2 * 0.2 * 10 * math.sqrt(2)), 0])


def test_a_body_follows_a_bent_crease():
    # The crease is the level circle of radius 2.
    scenario = on("abs(hypot(x, y) - 2)", [2, 0, 0], [0, 3, 0])
    assert names_of(events(scenario)) == []
    assert pick(rows(scenario)[-1], "x y z normal_force") == approx(
        [2 * math.cos(15), 2 * math.sin(15), 0, math.hypot(10, 4.5)], abs=1e-6)


@pytest.mark.parametrize("integrator", ["accurate", *PLAIN])
@pytest.mark.parametrize("height", ["abs(x) + 0.5 * abs(y)", "dip(x) + dip(y)",
                                    "max(x, y - 0.3 * x, -0.5 * x - y)"])
def test_a_body_comes_to_rest_in_a_pit(height, integrator):
    tables = {"dip": {"points": [[-4, 3], [-1, 0.5], [0, 0], [5, 4]]}}
    scenario = on(height, [1, 0.3, 3], friction=0.05, restitution=0.3, tables=tables, dt=0.01,
                  duration=20, integrator=integrator)
    assert pick(rows(scenario, "--final")[0], "x y z speed normal_force") == approx(
        [0, 0, 0, 0, 10], abs=1e-9)
    assert names_of(events(scenario))[-1] == "stick"


def test_a_body_dropped_on_the_very_tip_of_a_pit_stays_there():
    angles = [0.3 + 2 * math.pi * index / 7 for index in range(7)]
    planes = ", ".join(f"{-2 * math.cos(a)} * x + {-2 * math.sin(a)} * y" for a in angles)
    last = rows(on(f"max({planes})", [0, 0, 2], friction=0.2, dt=1))[-1]
    assert pick(last, "x y z speed normal_force") == approx([0, 0, 0, 0, 10], abs=1e-9)


def test_a_body_comes_to_rest_at_the_tip_of_a_cone():
    last = rows(on("hypot(x - 3, y)", [4, 0, 1], [0, 2, 0], friction=0.2, duration=20))[-1]
    assert pick(last, "x y z speed") == approx([3, 0, 0, 0], abs=1e-7)


@pytest.mark.parametrize("dt", [0.01, 1, 10])
@pytest.mark.parametrize("height", ["max(0, 2 - 1000 * abs(x - 50))", "thorn(x)",
                                    "2 * exp(-((x - 50) / 0.001)^2)"])
def test_a_fast_body_strikes_a_thin_ridge(height, dt):
    tables = {"thorn": {"points": [[49.998, 0], [50, 2], [50.002, 0]]}}
    hit = first(on(height, [0, 0, 1], [1000, 0, 0], tables=tables, dt=dt), "impact")
    assert pick(hit, "x z") == approx([49.999, 0.9875], abs=2e-4)


@pytest.mark.parametrize("dt", [0.1, 10])
def test_a_slide_turns_back_on_a_narrow_bump(dt):
    scenario = on("2 * exp(-((x - 20) / 0.1)^2)", [0, 0, 0], [5, 0, 0], dt=dt)
    assert first(scenario, "apex")["z"] == approx(1.25, rel=1e-7)
    assert rows(scenario)[-1]["vx"] == approx(-5, rel=1e-7)


@pytest.mark.parametrize("integrator", ["accurate", *PLAIN])
@pytest.mark.parametrize("height", ["x < 3 ? 0 : 1", "-floor(x / 3)", "kerb(x)"])
def test_a_jump_in_height_ends_the_run(height, integrator):
    tables = {"kerb": {"points": [[0, 0], [3, 0], [3, 1], [9, 1]]}}
    scenario = on(height, [1, 0, 0], [4, 0, 0], tables=tables, integrator=integrator)
    assert "ground.height jumps by" in refusal(scenario, status=3)


def test_a_body_may_fly_over_a_jump():
    assert first(on("x < 3 ? 0 : 1", [0, 0, 6], [5, 0, 0]), "impact")["x"] == approx(5)


def test_switches_that_flip_together_are_no_jump():
    scenario = on("(x < 1) * 0.5 + (2 * x >= 2) * 0.5", [0, 0, 0.5], [1, 0, 0])
    assert pick(rows(scenario)[-1], "x z") == approx([10, 0.5])


def test_a_ground_with_no_height_ends_the_run():
    assert "has no value beneath it" in refusal(on("sqrt(4 - x)", [0, 0, 9], [9, 0, 0]), status=3)


@pytest.mark.parametrize("ground, message", [
    ({"height": "x", "normal": [0, 0, 1]}, '"height" or "normal", not both'),
    ({"height": "x + z"}, '"z" is the vertical coordinate'),
    ({"height": "x * t"}, '"t" cannot change the ground'),
    ({"height": "1 + x^2"}, "behind the ground"),
])
def test_mistakes_are_refused(ground, message):
    assert message in refusal({"dt": 1, "duration": 1, "ground": ground, "bodies": [{}]})


def test_predict_refuses_a_curved_ground():
    assert "ground.height" in trajsim("predict", "-", stdin=on("x^2", [0, 0, 1]), status=2).stderr


def test_a_constant_height_is_a_level_plane():
    plane = on(2, [0, 0, 3], [1, 0, 0], friction=0.1, restitution=0.5)
    expected = rows(plane | {"ground": {"point": [0, 0, 2], "friction": 0.1, "restitution": 0.5}})
    assert rows(plane) == expected


def test_a_path_follows_the_ground_that_it_is_behind():
    scenario = on("sin(x)", [0, 0, 0], gravity=0) | {"bodies": [{"path": ["t", 0, 0.5]}]}
    for row in rows(scenario):
        height = math.sin(row["t"])
        assert pick(row, "z vz") == approx([max(height, 0.5), math.cos(row["t"]) * (height > 0.5)])


@pytest.mark.parametrize("integrator, order", zip(PLAIN, [1, 1, 2, 4]))
def test_plain_steps_converge_on_a_curve(integrator, order):
    def last(dt, method):
        return rows(on("x^2 / 8", [-4, 0, 2], dt=dt, duration=1, integrator=method))[-1]["x"]
    coarse, fine = (abs(last(dt, integrator) - last(1, "accurate")) for dt in (1 / 20, 1 / 40))
    assert math.log2(coarse / fine) > order - 0.3


def test_a_solid_body_keeps_a_radius_from_the_tangent_plane():
    result = rows(on("x^2 / 4", [1.5, 0, 0.5625 + 0.3 * 1.25], radius=0.3))
    for row in result:
        assert row["z"] == approx(row["x"]**2 / 4 + 0.3 * math.hypot(1, row["x"] / 2))
        assert row["speed"]**2 / 2 + 10 * row["z"] == approx(10 * result[0]["z"])


@pytest.mark.parametrize("position, velocity", [([-4, 0, 3.75], [0, 0, 0]),
                                                ([4, 0, 0.6], [-3, 0, 0])])
def test_a_solid_body_strikes_a_hollow_with_its_surface(position, velocity):
    hit = first(on("max(-0.75 * x, 0)", position, velocity, radius=0.6), "impact")
    assert pick(hit, "x z") == approx([0.2, 0.6])


def test_a_slow_solid_body_gets_over_a_ridge():
    result = rows(on("min(0, -0.75 * x)", [-0.1, 0, 0.6], [0.1, 0, 0], radius=0.6))
    assert result[-1]["z"] == approx(-0.75 * result[-1]["x"] + 0.75) and result[-1]["x"] > 10
    assert max(row["z"] for row in result) == approx(0.6)


def test_a_solid_body_rests_against_both_sides_of_a_crease():
    last = rows(on("max(-0.75 * x, 4 / 3 * x)", [-1, 0, 2], friction=0.1, radius=0.5))[-1]
    x, z = pick(last, "x z")
    assert [0.6 * x + 0.8 * z, 0.6 * z - 0.8 * x] == approx([0.5, 0.5])
    assert pick(last, "speed normal_force") == approx([0, 10])


@pytest.mark.parametrize("integrator", ["accurate", *PLAIN])
def test_a_solid_body_meets_planes_with_its_surface(integrator):
    scenario = {"dt": 0.01, "duration": 5, "gravity": [4, 0, -10], "integrator": integrator,
                "ground": {},
                "walls": [{"point": [2, 0, 0], "normal": [-1, 0, 0], "restitution": 0}],
                "bodies": [{"solid": True, "radius": 0.25, "position": [0, 0, 1]}]}
    assert pick(rows(scenario)[-1], "x z speed") == approx([1.75, 0.25, 0])


def test_a_rough_wall_acts_as_a_ground_does():
    slope = {"normal": [-0.6, 0, 0.8], "friction": 0.4, "static_friction": 0.8, "restitution": 0.3}
    common = {"dt": 0.1, "duration": 3, "bodies": [{"position": [0, 0, 1], "velocity": [6, 1, 3]}]}
    for wall, ground in zip(rows(common | {"walls": [slope]}), rows(common | {"ground": slope})):
        assert wall == approx(ground, abs=1e-9)


@pytest.mark.parametrize("friction", [0, 0.1])
@pytest.mark.parametrize("count", [3, 4, 6, 7, 12])
def test_a_body_comes_to_rest_in_a_funnel(count, friction):
    angles = [2 * math.pi * index / count for index in range(count)]
    walls = [{"normal": [math.cos(angle), math.sin(angle), 1], "friction": friction,
              "restitution": 0.3} for angle in angles]
    scenario = {"dt": 1, "duration": 30, "walls": walls, "bodies": [{"position": [0.3, 0.05, 2]}]}
    assert pick(rows(scenario)[-1], "x y z speed") == approx([0, 0, 0, 0], abs=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_ground_is_never_passed_and_gives_no_energy(seed, tmp_path):
    scenario = random_terrain(seed, tmp_path)
    fine, coarse = run(scenario), run(scenario, "--dt", 1)
    plain = run(scenario, "--integrator", PLAIN[seed % len(PLAIN)])
    assert len(fine) == len(plain) == 161
    radius = scenario["bodies"][0]["radius"]
    assert min(row["above"] for row in fine + coarse + plain) >= 0.99 * radius - 1e-9
    assert max(b["energy"] - a["energy"] for a, b in zip(fine, fine[1:])) < 1e-6
    # Later on, bounces on a rough ground have magnified the error too much.
    for a, b in zip(fine[::20], coarse[:5]):
        assert pick(a, "x y z") == approx(pick(b, "x y z"), abs=1e-5)
