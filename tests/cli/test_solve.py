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
    ("1 / ((p - 0.3)^2 + 1e-14)", "--for p=0:1 --maximize x", 0.3, 1e-9),
    ("1 / ((p - 0.3)^2 + 1e-20)", "--for p=0.2999:0.3002 --maximize x", 0.3, 1e-12),
    ("abs(p - 0.3)^0.25", "--for p=0:1 --minimize x", 0.3, 1e-9),
    ("p < 0.3 ? p : 0", "--for p=0:1 --maximize x", 0.3, 1e-9),
    ("1 / ((p - 1e6 - 0.3)^2 + 1e-8)", "--for p=1e6:1e6+1 --maximize x", 1e6 + 0.3, 1e-7),
    ("tanh(1e8 * (p - 0.3))", "--for p=0:1 --target x=0.5", 0.3 + math.atanh(0.5) / 1e8, 1e-15),
    ("1e9 + p^2", "--for p=0:1 --target x=1e9+0.49", 0.7, 1e-6),
])
def test_awkward_functions(formula, options, expected, within):
    assert solve(function(formula), options)["p"] == pytest.approx(expected, abs=within)


@pytest.mark.parametrize("scenario, options, message", [
    (function("floor(p)"), "--for p=0:9 --target x=2.5", "jumps over 2.5, from 2 to 3, at p=3"),
    (function("1 / (p - 0.3)"), "--for p=0:1 --target x=0", "jumps over 0"),
    (function("1e9 + floor(p)"), "--for p=0:9 --target x=1e9+2.5", "1000000002 to 1000000003"),
    (function("1e9 + floor(p) + 1e4 * p"), "--for p=0:1.3 --target x=1e9+1e4+0.5", "jumps over"),
    (function("1e14 + floor(p)"), "--for p=0:9 --target x=1e14+2.5", "jumps over"),
    (function("1e9 + (p - 0.3)^2"), "--for p=0:1 --target x=1e9-1", "nearest is 1000000000,"),
    (function("abs(p - 0.3) < 0.001 ? -1 / (p - 0.3)^2 : abs(p - 0.3)"),
     "--for p=0:1 --target x=-1", "jumps over -1"),
    (function("tan(p)"), "--for p=0:3 --maximize x", "rises without bound at p=1.5707963"),
    (function("tan(p)"), "--for p=0:3 --minimize x", "falls without bound at p=1.5707963"),
    (function("1 / (p^2 - 2)^2"), "--for p=0:3 --maximize x", "a pole"),
    (function("log(abs(p^2 - 2))"), "--for p=0:3 --minimize x", "a pole"),
    (function("1e6 + 1 / sqrt(abs(p^2 - 2))"), "--for p=0:3 --maximize x", "a pole"),
    (function("1 / abs(p)"), "--for p=-1:2 --maximize x", "a pole"),
    (function("tan(p - 1e6)"), "--for p=1e6:1e6+3 --maximize x", "a pole"),
    (function("max(-log(abs(p^2 - 2)), 99 - 999 * p^2)"), "--for p=-1:3 --maximize x", "a pole"),
    (SHOT, "--for angle=5:40 --maximize w=1/(100-x) --at impact", "a pole"),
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


def test_the_value_of_a_target_may_hold_comparisons():
    row = solve(function("p"), "--for p=0:9 --target twice=2*x=p>=0&&p!=-1?6:1")
    assert row == pytest.approx({"p": 3, "twice": 6})


def test_a_value_that_fails_is_named_as_it_was_typed():
    done = attempt(function("p"), "--for p=1:2 --target x=sqrt(-p)", status=3)
    assert '"sqrt(-p)" is not a finite number' in done.stderr


@pytest.mark.parametrize("formula, message", [("z*cdd", "; the parameters are: cd)"),
                                              ("z*sqrt(1-cd)", "no finite value at cd=3;")])
def test_a_bad_map_names_the_parameters(measured, formula, message):
    done = attempt(DROP, f"--for cd=0:5 --map z={formula} --fit", measured(), status=2)
    assert message in done.stderr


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
    assert row == pytest.approx({"p": 3, "residual": 2, "p_se": 2}, abs=1e-6)


TOSS = {"dt": 0.05, "duration": 1.2, "gravity": 10, "parameters": {"up": 5},
        "bodies": [{"velocity": [3, 0, "up"]}]}


def toss(header, row, times=(0.1, 0.3, 0.5, 0.7, 0.9, 1)):
    """A table of `row(t, z)` for a toss at 6 m/s, whose top is at t = 0.6."""
    rows = (row(t, 6 * t - 5 * t * t) for t in times)
    return header + "\n" + "".join(",".join(map(str, cells)) + "\n" for cells in rows)


@pytest.fixture
def fit(tmp_path):
    def run(text, options="", scenario=TOSS, search="up=1:20", status=0):
        (tmp_path / "m.csv").write_text(text)
        done = trajsim("solve", "-", "--for", search, "--fit", "m.csv", *options.split(),
                       stdin=scenario, status=status, cwd=tmp_path)
        assert bool(done.stdout) == (status == 0)
        return done
    return run


def found(done, name="up"):
    return read_rows(done.stdout)[0][name]


def test_a_fit_says_what_it_compared_and_what_not(fit):
    text = "Toss, 2\n" + toss("t,x,z,vz,Frame", lambda t, z: (t, 3 * t + 0.25, z, "", 1))
    titles, left_out, residuals = fit(text).stderr.splitlines()
    assert titles == "trajsim: 1 title row skipped in m.csv, above the header on line 2"
    assert left_out == "trajsim: not compared in m.csv: vz, Frame"
    assert residuals.startswith("trajsim: residual of each column: x 0.25, z ")
    assert float(residuals.split()[-1]) < 1e-7


def test_the_source_of_a_map_is_not_fitted(fit):
    text = toss("t,y", lambda t, z: (t, z))
    assert read_rows(fit(text, "--map z=y").stdout) == [
        pytest.approx({"up": 6, "residual": 0, "up_se": 0}, abs=1e-8)]
    assert "(y " in fit(text, "--map z=y --columns y,z", status=1).stderr


def test_a_signed_speed_is_refused(fit):
    text = toss("t,z,Speed", lambda t, z: (t, z, 6 - 10 * t))
    for options in ("", "--by speed", "--map speed=speed*1"):
        message = fit(text, options, status=2).stderr
        assert "line 5: speed is negative" in message and "--columns" in message
    for options in ("--columns z", "--map vz=speed", "--columns speed=vz"):
        assert found(fit(text, options)) == pytest.approx(6)


@pytest.mark.parametrize("start", [0, 6371000])
@pytest.mark.parametrize("count", [10, 600])
def test_a_fit_must_beat_the_mean(fit, start, count):
    glide = {**TOSS, "gravity": 0,
             "bodies": [{"position": [0, 0, start], "velocity": [0, 0, "up"]}]}
    times = [(k + 1) / count for k in range(count)]
    text = toss("t,z", lambda t, z: (t, start + 5 - t), times)
    message = fit(text, scenario=glide, status=1).stderr
    assert "no better than the mean" in message
    assert f"the mean's is {statistics.pstdev(times):.4g}" in message


def test_level_data_do_not_excuse_a_sloping_fit(fit):
    assert "no better than the mean" in fit("t,z\n0.2,2\n0.6,2\n1,2\n", status=1).stderr


def test_one_row_or_a_level_fit_need_not_beat_the_mean(fit):
    assert found(fit("t,x,z\n1,3.1,1\n")) == pytest.approx(6)
    fall = {**DROP, "duration": 12, "bodies": [{**DROP["bodies"][0], "position": [0, 0, 999]}]}
    for noise in (0, 0.1):
        text = toss("t,speed", lambda t, z: (t, TERMINAL + noise * (10 - t)), (9, 10, 11))
        done = fit(text, scenario=fall, search="cd=0.1:2")
        assert found(done, "cd") == pytest.approx(CD, rel=2e-3)


def test_only_times_may_come_in_any_order(fit):
    text = toss("t,x,z", lambda t, z: (t, 3 * t, z), (0.3, 0.1, 0.9, 0.3, 0.5))
    assert found(fit(text)) == pytest.approx(6)
    assert found(fit(text.replace("t,", "age,"), "--by age")) == pytest.approx(6)
    assert "line 4: x turns back" in fit(text, "--by x", status=2).stderr
    backwards = toss("x,z", lambda t, z: (3 * t, z), (0.9, 0.5, 0.5, 0.1))
    assert found(fit(backwards, "--by x")) == pytest.approx(6)


@pytest.mark.parametrize("integrator", ["accurate", "rk4"])
def test_a_height_that_is_passed_twice(fit, integrator):
    def by_height(times, status):
        return fit(toss("z,x", lambda t, z: (z, 3 * t), times),
                   f"--by z --dt 0.01 --integrator {integrator}", status=status)
    assert found(by_height((0.1, 0.2, 0.3), 0)) == pytest.approx(6, rel=1e-5)
    assert "line 4: z turns back" in by_height((0.1, 0.5, 0.9), 2).stderr
    assert "passes those values twice, first as z rises" in by_height((0.8, 0.9, 1), 2).stderr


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


@pytest.mark.parametrize("formula, message",
                         [("2", "not depend on p"), ("-sqrt(p)", "results end")])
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
    ("step,z", "--by step", "choose a column"),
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
    ("--for angle=1:2 --target x==3", "COLUMN=VALUE"),
    ("--for angle=1:2 --target x=1/0", "--target x=1/0: the value is not a finite number"),
    ("--for angle=1:2 --minimize zz", "--minimize: unknown column"),
    ("--for angle=1:2 --maximize body", "not a number"),
    ("--for angle=1:2 --maximize x --by t", "only with --fit"),
])
def test_bad_usage_is_one_line(options, message):
    done = attempt(SHOT, options, status=2)
    assert message in done.stderr and done.stderr.count("\n") == 1
