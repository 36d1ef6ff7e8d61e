import math
import random
import statistics

import pytest
from program import read_rows, trajsim
from test_sweep import G, SHOT

MASS, RADIUS, HEIGHT, CD = 0.057, 0.033, 1.9, 0.55
DROP = {
    "dt": 0.1, "duration": 1, "parameters": {"cd": 1}, "ground": {"restitution": 0.75},
    "forces": [{"type": "fluid", "medium": "air", "drag_coefficient": "cd",
                "buoyancy": False, "added_mass": 0}],
    "bodies": [{"mass": MASS, "radius": RADIUS, "position": [0, 0, HEIGHT]}],
}
TERMINAL = math.sqrt(2 * MASS * G / (1.225 * CD * math.pi * RADIUS ** 2))
LANDING = TERMINAL / G * math.acosh(math.exp(G * HEIGHT / TERMINAL ** 2))
TIMES = [k / 30 for k in range(19)] + [LANDING]


def height(t):
    return HEIGHT - TERMINAL ** 2 / G * math.log(math.cosh(G * t / TERMINAL))


def attempt(scenario, options, *more, status=0):
    return trajsim("solve", "-", *options.split(), *more, stdin=scenario, status=status)


def solve(scenario, options, *more):
    [row] = read_rows(attempt(scenario, options, *more).stdout)
    return row


def function(formula):
    """A scenario whose x is a formula of the parameter p."""
    return {"dt": 1, "steps": 1, "gravity": 0, "parameters": {"p": 1},
            "bodies": [{"position": [formula, 0, 0]}]}


@pytest.fixture
def measured(tmp_path):
    def write(header="t,z", line=lambda t: f"{t},{height(t)}"):
        path = tmp_path / "measured.csv"
        path.write_text("\n".join([header, *map(line, TIMES)]))
        return path
    return write


def test_the_longest_shot_in_a_vacuum_is_at_45_degrees():
    row = solve(SHOT, "--for angle=3:80 --maximize x --at impact")
    assert list(row) == ["angle", "x"]
    assert row["angle"] == pytest.approx(45, abs=1e-3)
    assert row["x"] == pytest.approx(40 ** 2 / G, abs=1e-6)


@pytest.mark.parametrize("distance", [100, 163.15])
def test_the_lower_of_two_roots_is_given_and_the_other_named(distance):
    done = attempt(SHOT, f"--for angle=0:89 --target x={distance} --at impact")
    low = math.degrees(math.asin(distance * G / 40 ** 2)) / 2
    assert read_rows(done.stdout)[0]["angle"] == pytest.approx(low, abs=1e-7)
    assert f"angle={90 - low:.9g} is a solution too" in done.stderr


@pytest.mark.parametrize("formula, options, expected, within", [
    ("(p - 0.3)^2", "--for p=0:1 --target x=0", 0.3, 1e-6),
    ("p", "--for p=0:1 --target x=1", 1, 0),
    ("p < 0.3 ? 1 : p - 0.7", "--for p=0:1 --target x=0", 0.7, 1e-12),
    ("sqrt(p - 0.3)", "--for p=0:1 --target x=0.001", 0.300001, 1e-12),
    ("p^9", "--for p=0:100 --target x=2^9", 2, 1e-12),
    ("p", "--for p=0:9 --target twice=2*x=5", 2.5, 1e-12),
    ("-exp(-log(p / 1e-4)^2)", "--for p=1e-6:1e3 --minimize x", 1e-4, 1e-10),
    ("min(abs(p - 0.25) + 0.01, 9 * abs(p - 0.71))", "--for p=0:1 --minimize x", 0.71, 1e-9),
    ("(p - 0.001)^2", "--for p=0:1 --minimize x", 0.001, 1e-9),
])
def test_awkward_functions(formula, options, expected, within):
    assert solve(function(formula), options)["p"] == pytest.approx(expected, abs=within)


@pytest.mark.parametrize("scenario, options, message", [
    (function("floor(p)"), "--for p=0:9 --target x=2.5", "jumps over 2.5, from 2 to 3, at p=3"),
    (function("1 / (p - 0.3)"), "--for p=0:1 --target x=0", "jumps over 0"),
    (function("exp(-p)"), "--for p=0:50 --target x=0", "does not reach 0"),
    (function("2"), "--for p=0:1 --maximize x", "x is 2 whatever p is"),
    (SHOT, "--for angle=5:80 --target x=200 --at impact", "nearest is 163.154594"),
    (SHOT, "--for angle=5:40 --maximize x --at impact", "at the bound angle=40"),
    (SHOT, "--for angle=5:80 --maximize x --at impact --duration 4", "where the results end"),
    (SHOT, "--for angle=40:80 --maximize x --at impact --duration 1", 'not reach "impact"'),
])
def test_no_solution_is_status_1(scenario, options, message):
    done = attempt(scenario, options, status=1)
    assert message in done.stderr and done.stderr.count("\n") == 1 and not done.stdout


def test_a_failure_of_every_trial_is_status_3():
    scenario = {**SHOT, "forces": [{"type": "force", "value": ["sqrt(1 - t)", 0, 0]}]}
    assert "every trial" in attempt(scenario, "--for v0=1:2 --maximize x", status=3).stderr


def test_the_parameter_may_set_the_duration():
    scenario = {**SHOT, "dt": "v0 / 8", "duration": "v0", "gravity": 0}
    row = solve(scenario, "--for v0=1:9 --target x=25 --set angle=0")
    assert row["v0"] == pytest.approx(5, abs=1e-12)


@pytest.mark.parametrize("dt", ["0.1", "1/60", "1"])
@pytest.mark.parametrize("more", ["", "--at impact", "--at impact --by z"])
def test_a_tennis_ball_drop_gives_its_drag_coefficient(measured, dt, more):
    row = solve(DROP, f"--for cd=0.1:2 --dt {dt} {more} --fit", measured())
    assert row["cd"] == pytest.approx(CD, rel=1e-6)
    assert row["residual"] < 1e-8


def test_a_fit_follows_a_slide_to_its_stop(tmp_path):
    slide = {"dt": 2, "duration": 2, "gravity": 10, "parameters": {"mu": 1},
             "ground": {"friction": "mu"}, "bodies": [{"velocity": [3, 0, 0]}]}
    (tmp_path / "slide.csv").write_text("t,x,vx\n0.99,1.49985,0.03\n0.5,1.125,\n1.01,1.5,0\n")
    row = solve(slide, "--for mu=0.1:1 --fit", tmp_path / "slide.csv")
    assert row["mu"] == pytest.approx(0.3, abs=1e-8)


def test_a_plain_integrator_is_interpolated(measured):
    path = measured(line=lambda t: f"{t * 0.9},{height(t * 0.9)}")
    row = solve(DROP, "--for cd=0.1:2 --integrator rk4 --dt 0.01 --fit", path)
    assert row["cd"] == pytest.approx(CD, rel=1e-5)


def test_the_residual_is_the_root_mean_square(tmp_path):
    (tmp_path / "m.csv").write_text("t,x\n0.2,1\n0.7,5\n")
    row = solve(function("p"), "--for p=0:9 --fit", tmp_path / "m.csv")
    assert row == pytest.approx({"p": 3, "residual": 2}, abs=1e-6)


@pytest.fixture
def noisy_log(tmp_path):
    """A long file of x = 3 with noise, and its values."""
    generator = random.Random(1)
    values = [generator.gauss(3, 1) for _ in range(600)]
    path = tmp_path / "log.csv"
    path.write_text("t,x\n" + "".join(f"{k / 600},{x}\n" for k, x in enumerate(values)))
    return path, values


@pytest.mark.parametrize("formula, interval, inverse", [
    ("p", "0:9", lambda x: x),
    ("p + 3", "-1:1", lambda x: x - 3),
    ("log(p) + 15", "1e-8:100", lambda x: math.exp(x - 15)),
])
def test_every_point_of_a_long_file_counts(noisy_log, formula, interval, inverse):
    path, values = noisy_log
    row = solve(function(formula), f"--for p={interval} --fit", path)
    assert row["p"] == pytest.approx(inverse(statistics.mean(values)), rel=1e-6)
    assert row["residual"] == pytest.approx(statistics.pstdev(values), rel=1e-12)


def test_all_of_a_long_file_decides_whether_the_fit_is_at_a_bound(noisy_log):
    path, values = noisy_log
    mean = statistics.mean(values)
    for inside, outside in [(f"0:{mean + 1e-4}", f"0:{mean - 1e-4}"),
                            (f"{mean - 1e-4}:9", f"{mean + 1e-4}:9")]:
        assert solve(function("p"), f"--for p={inside} --fit", path)["p"] == pytest.approx(mean)
        done = attempt(function("p"), f"--for p={outside} --fit", path, status=1)
        assert "at the bound" in done.stderr


@pytest.mark.parametrize("formula, message", [("2", "whatever p is"), ("-sqrt(p)", "results end")])
def test_a_long_file_without_a_fit(noisy_log, formula, message):
    done = attempt(function(formula), "--for p=-1:2 --fit", noisy_log[0], status=1)
    assert message in done.stderr


def test_digits_round_the_solution():
    done = attempt(SHOT, "--for angle=10:80 --maximize x --at impact --digits 4")
    assert done.stdout == "angle,x\n45,163.2\n"


def test_a_spreadsheet_in_other_units(measured):
    path = measured("Time ms;Height cm",
                    lambda t: f"{t * 1000:.6f};{height(t) * 100:.8f}".replace(".", ","))
    row = solve(DROP, "--for cd=0.1:2 --map t=time_ms/1000 --map z=height_cm/100 --fit", path)
    assert row["cd"] == pytest.approx(CD, rel=1e-6)


def test_one_body_of_several(measured):
    scenario = {**DROP, "bodies": [{"radius": 1}, {**DROP["bodies"][0], "name": "b"}]}
    path = measured("body,t,z", lambda t: f"a,{t},7\nb,{t},{height(t)}")
    assert solve(scenario, "--for cd=0.1:2 --body b --fit", path)["cd"] == pytest.approx(CD)
    assert "--body" in attempt(DROP, "--for cd=0.1:2 --fit", path, status=2).stderr
    assert "--body" in attempt(scenario, "--for cd=0.1:2 --maximize z", status=2).stderr


@pytest.mark.parametrize("header, options, message", [
    ("t,height", "", "no column to fit"),
    ("time,z", "", "--by t"),
    ("t,z", "--map zz=z", 'no numeric column "zz"'),
    ("a,b", "--map t=a,z=b", "a --map of its own"),
    ("t,z", "--duration 0.5", "raise --duration"),
    ("az,z", "--by az", "cannot be located"),
    ("t,z", "--maximize z", "just one of"),
])
def test_bad_fits_are_one_line(measured, header, options, message):
    done = attempt(DROP, f"--for cd=0.1:2 {options} --fit", measured(header), status=2)
    assert message in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.parametrize("options, message", [
    ("--maximize x", "--for NAME=LO:HI"),
    ("--for angle=1 --maximize x", "NAME=LO:HI"),
    ("--for angle=2:1 --maximize x", "LO must be less than HI"),
    ("--for angle=1:2 --target x", "COLUMN=VALUE"),
    ("--for angle=1:2 --minimize zz", "--minimize: unknown column"),
    ("--for angle=1:2 --maximize body", "not a number"),
    ("--for angle=1:2 --maximize x --by t", "only with --fit"),
])
def test_bad_usage_is_one_line(options, message):
    done = attempt(SHOT, options, status=2)
    assert message in done.stderr and done.stderr.count("\n") == 1
