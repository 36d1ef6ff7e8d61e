"""A sweep's cases, ellipses, sensitivities and default columns."""

import csv
import io
import json
import math

import numpy
import pytest
from program import read_rows, trajsim

SHOT = {
    "dt": 0.5, "duration": 10, "gravity": 10, "ground": {},
    "parameters": {"v0": 20, "angle": 45, "heft": 2},
    "bodies": [{"mass": "heft", "velocity": {"speed": "v0", "elevation": "angle"}}],
}
CASES = "angle,v0\n30,21.5\n50,12\n30,21.5\n10,40\n"
GUSTS = {
    **SHOT,
    "parameters": {"v0": "normal(20, 2)", "angle": "v0 + uniform(10, 30)", "heft": 2,
                   "wind": "normal(0, 3)"},
    "forces": [{"type": "linear_drag", "coefficient": 0.2, "wind": ["wind", "wind", 0]}],
}


@pytest.fixture(name="sweep")
def sweep_in_folder(tmp_path):
    def sweep(scenario, *options, cases=None, status=0):
        (tmp_path / "scenario.json").write_text(json.dumps(scenario))
        if cases is not None:
            (tmp_path / "cases.csv").write_text(cases)
            options += ("--cases", "cases.csv")
        return trajsim("sweep", "scenario.json", *options, status=status, cwd=tmp_path)
    return sweep


def lines(done):
    return list(csv.DictReader(io.StringIO(done.stdout)))


def having(scenario, **parameters):
    return {**scenario, "parameters": {**scenario["parameters"], **parameters}}


def test_cases_change_slowest_and_keep_their_order(sweep):
    options = "--vary", "heft=1,3", "--runs", 2, "--at", "impact"
    whole = sweep(SHOT, *options, cases=CASES).stdout
    rows = read_rows(whole)
    assert [(row["angle"], row["v0"], row["heft"]) for row in rows[::2]] == [
        (*case, heft) for case in [(30, 21.5), (50, 12), (30, 21.5), (10, 40)] for heft in (1, 3)]
    for row in rows:
        exact = row["v0"]**2 * math.sin(math.radians(2 * row["angle"])) / 10
        assert row["x"] == pytest.approx(exact)
    parts = [sweep(SHOT, *options, "--shard", f"{part}/3", cases=CASES).stdout for part in "123"]
    assert [line for part in parts for line in part.splitlines()[1:]] == whole.splitlines()[1:]
    replayed = read_rows(sweep(SHOT, *options, "--replay", 6, cases=CASES).stdout)
    assert replayed[-1]["x"] == rows[6]["x"]
    summaries = read_rows(sweep(SHOT, *options, "--stats", cases=CASES).stdout)
    assert [(row["v0"], row["x_mean"]) for row in summaries] == [
        (row["v0"], row["x"]) for row in rows[::2]]


@pytest.mark.parametrize("cases", [
    "\ufeffAngle;V0;\r\n30;21,5;\r\n;;\r\n50;12;\r\n30;21,5;\r\n10;40;\r\n",
    "Trials\n\nangle v0\ndeg m/s\n30 21.5\n# again\n50 12\n30 21.5\n10 40\n",
    ",v0,angle\n0,21.5,30\n1,12,50\n2,21.5,30\n3,40,10\n",
])
def test_cases_are_read_as_they_were_saved(sweep, cases):
    assert sweep(SHOT, cases=cases).stdout == sweep(SHOT, cases=CASES).stdout


@pytest.mark.parametrize("cases, options, message", [
    ("# note\nv0,angel\n1,2\n", [], 'line 2, column "angel": the scenario has no such parameter'),
    ("v0,angle,V0\n1,2,3\n", [], 'line 1: columns 1 and 3 are both "v0"'),
    ("v0,angle\n1,2\n3,\n", [], 'line 3, column "angle": the field is empty'),
    ("v0,angle\nNA,2\n3,4\n", [], 'line 2, column "v0": "NA" is a gap'),
    ("v0,,angle\n1,2,3\n", [], "line 2: column 2 has a value but no name"),
    ("1,2\n3,4\n", [], "there is no header"),
    ("v0,angle\n", [], "there are no cases"),
    (CASES, ["--vary", "v0=1,2"], '"v0" is also a column of cases.csv'),
    (CASES, ["--set", "v0=1"], "both set and varied"),
    (CASES, ["-o", "cases.csv"], "cases.csv"),
    (CASES, ["-o", "cases.csv", "--replay", 0], "cases.csv"),
    (CASES, ["--ellipse", "x,y"], "add --stats"),
    (CASES, ["--stats", "--ellipse", "x,x"], "two different columns"),
    (CASES, ["--stats", "--ellipse", "x,body"], '"body" is not among'),
    (CASES, ["--sensitivity", "--shard", "1/2"], "leave out --shard"),
    (CASES, ["--sensitivity", "--stats"], "leave out --stats"),
    ("v0,angle\n1,2\n3,5\n", ["--sensitivity"], "at least 3 runs for 2 parameters, and has 2"),
    ("v0\n1\n1\n", ["--sensitivity"], "needs a parameter that varies"),
    (None, ["--sensitivity", "--runs", 5], "needs a parameter that varies"),
])
def test_refusals(sweep, tmp_path, cases, options, message):
    done = sweep(SHOT, *options, cases=cases, status=2)
    assert message in done.stderr and not done.stdout
    assert cases is None or (tmp_path / "cases.csv").read_text() == cases


def test_fingerprint_follows_the_cases(sweep):
    texts = CASES, CASES, CASES.replace("40", "41"), CASES.replace("v0", "heft")
    prints = [sweep(SHOT, "--fingerprint", cases=text).stdout for text in texts]
    assert prints[0] == prints[1] and len(set(prints)) == 3


def ellipse_of(sweep, points):
    scenario = {"dt": 1, "steps": 1, "gravity": 0,
                "bodies": [{"position": [a, b, 0]} for a, b in points]}
    line, = lines(sweep(scenario, "--stats", "--ellipse", "x,y"))
    return [line[name] and float(line[name])
            for name in ("ellipse_major", "ellipse_minor", "ellipse_angle")]


@pytest.mark.parametrize("origin, size", [(0, 1), (47.3, 1e-7), (6.4e6, 1e-3), (0, 1e-200)])
def test_ellipse_agrees_with_numpy(sweep, origin, size):
    points = origin + size * numpy.random.default_rng(1).normal(size=(40, 2)) @ [[3, -2], [0, 1]]
    variances, axes = numpy.linalg.eigh(numpy.cov((points - origin).T / size))
    minor, major = size * numpy.sqrt(-2 * math.log(0.05) * variances)
    angle = math.degrees(math.atan2(axes[1, 1], axes[0, 1])) % 180
    assert ellipse_of(sweep, points) == pytest.approx([major, minor, angle], rel=1e-12, abs=0)


@pytest.mark.parametrize("points, major, minor, angle", [
    ([(5, 5), (5, 5)], 0, 0, 0),
    ([(0, 0), (3, -4), (6, -8)], 5, 0, math.degrees(math.atan2(4, -3))),
    ([(7, 0), (7, 1), (7, 2)], 1, 0, 90),
    ([(0, 1e-16), (1, 0), (2, 0)], 1, 0, 0),
    ([(math.cos(k * math.tau / 5), math.sin(k * math.tau / 5)) for k in range(5)],
     math.sqrt(5 / 8), math.sqrt(5 / 8), 0),
])
def test_degenerate_ellipses(sweep, points, major, minor, angle):
    scale = math.sqrt(-2 * math.log(0.05))
    exact = [scale * major, scale * minor, angle]
    assert ellipse_of(sweep, points) == pytest.approx(exact, abs=1e-13)


def test_one_point_has_no_ellipse(sweep):
    assert ellipse_of(sweep, [(1, 2)]) == ["", "", ""]


def check_against_numpy(rows, table, column, parameters):
    data = numpy.array([[row[name] for name in (*parameters, column)] for row in rows])
    data -= data[0].copy()
    data = (data - data.mean(axis=0)) / data.std(axis=0)
    betas, (squares,), _, _ = numpy.linalg.lstsq(data[:, :-1], data[:, -1], rcond=None)
    own = [line for line in table if line["column"] == column and line["coefficient"]]
    assert [(line["parameter"], float(line["coefficient"]), float(line["r2"])) for line in own] == [
        (name, pytest.approx(beta, abs=1e-10), pytest.approx(1 - squares / len(rows), abs=1e-12))
        for name, beta in sorted(zip(parameters, betas), key=lambda pair: -abs(pair[1]))]


def test_sensitivity_leaves_out_runs_that_fail_or_miss(sweep):
    scenario = having(GUSTS, epoch="1e9 + uniform(0, 1)")
    options = ("--runs", 700, "--vary", "heft=1,-1,3", "--at", "impact", "--duration", 3,
               "--columns", "x,y")
    rows = read_rows(sweep(scenario, *options, status=3).stdout)
    landed = [row for row in rows if row["ended_by"] == "impact"]
    assert 100 < len(landed) < len(rows)
    one, many = (sweep(scenario, *options, "--sensitivity", "--threads", threads, status=3)
                 for threads in (1, 3))
    assert one.stdout == many.stdout
    for column in "xy":
        check_against_numpy(landed, lines(one), column, ["v0", "angle", "heft", "wind", "epoch"])


def test_sensitivity_pools_bodies(sweep):
    scenario = {**GUSTS, "bodies": [*GUSTS["bodies"], {"velocity": [3, 0, "v0"]}]}
    options = "--runs", 30, "--at", "impact"
    done = sweep(scenario, *options, "--sensitivity")
    rows = read_rows(sweep(scenario, *options).stdout)
    check_against_numpy(rows, lines(done), "x", ["v0", "angle", "wind"])
    assert "pooled" in done.stderr


@pytest.mark.parametrize("formula, is_kept", [
    ("v0 / 0.3048", False), ("v0 - 2 * wind", False), ("(v0 + 200)^2", False), ("wind^2", True)])
def test_a_derived_parameter_gives_way_to_its_sources(sweep, formula, is_kept):
    scenario = having(GUSTS, derived=formula)
    options = "--runs", 50, "--at", "impact", "--columns", "x"
    done = sweep(scenario, *options, "--sensitivity")
    check_against_numpy(read_rows(sweep(scenario, *options).stdout), lines(done), "x",
                        ["v0", "angle", "wind"] + ["derived"] * is_kept)
    assert len(lines(done)) == 4
    assert ('"derived" cannot be told apart from "v0"' in done.stderr) != is_kept


def test_cases_that_move_together_and_constant_columns_have_no_coefficients(sweep):
    done = sweep(SHOT, "--sensitivity", "--at", "impact", "--columns", "x,z",
                 cases="v0,heft,angle\n10,1,30\n20,2,50\n30,3,20\n25,2.5,40\n15,1.5,10\n")
    assert [(line["parameter"], bool(line["coefficient"]), bool(line["r2"]))
            for line in lines(done)] == [
        ("angle", True, True), ("v0", False, True), ("heft", False, True),
        ("v0", False, False), ("angle", False, False), ("heft", False, False)]
    assert '"heft" cannot be told apart from "v0", so' in done.stderr


@pytest.mark.parametrize("count, columns, header", [
    (1, ["t", "yards=x/0.9144"], "t,yards"),
    (2, ["t", "yards=x/0.9144"], "body,t,yards"),
    (2, ["t", "body", "v0", "x"], "t,body,x"),
    (1, ["reach=x", "run=x"], "final_reach,final_run"),
])
def test_the_scenario_gives_the_default_columns(sweep, count, columns, header):
    scenario = {**having(SHOT, reach=1), "bodies": [{"count": count}],
                "output": {"columns": columns}}
    first, *others = sweep(scenario).stdout.splitlines()
    assert first == f"run,v0,angle,heft,reach,{header},ended_by"
    assert [line.count(",") for line in others] == [first.count(",")] * count
