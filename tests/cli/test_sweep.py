import json
import math
import os
import statistics

import pytest
from program import read_rows, trajsim

G = 9.80665
SHOT = {
    "dt": 0.25, "duration": 10, "ground": {},
    "parameters": {"angle": 30, "v0": 40},
    "bodies": [{"name": "ball", "velocity": {"speed": "v0", "elevation": "angle"}}],
}
GUSTS = {
    "dt": 0.5, "duration": 6, "ground": {},
    "parameters": {"angle": 30, "wind": "normal(0, 3)"},
    "forces": [{"type": "linear_drag", "coefficient": 0.2, "wind": [0, "wind", 0]}],
    "bodies": [
        {"name": "a,b", "velocity": {"speed": "uniform(20, 40)", "elevation": "angle"}},
        {"name": "shot", "count": 2, "velocity": {"speed": 20, "elevation": 50, "spread": 9}},
    ],
}
SPRAY = {**GUSTS, "emitters": [{"name": "jet", "rate": 1, "lifetime": 1.2, "velocity": [0, 0, 9]}]}
OWN_PLANS = {**GUSTS, "duration": "angle / 10"}


def sweep(scenario, *options, status=0):
    return trajsim("sweep", "-", *options, stdin=scenario, status=status)


def rows(scenario, *options):
    return read_rows(sweep(scenario, *options).stdout)


def test_swept_range_is_the_textbook_one():
    table = rows(SHOT, "--vary", "v0=10,40", "--vary", "angle=5:85:5", "--at", "impact")
    assert list(table[0]) == "run,angle,v0,body,t,x,y,z,vx,vy,vz,ended_by".split(",")
    assert [(row["run"], row["v0"], row["angle"]) for row in table] == [
        (run, 10 if run < 17 else 40, 5 + run % 17 * 5) for run in range(34)]
    for row in table:
        exact = row["v0"] ** 2 * math.sin(2 * math.radians(row["angle"])) / G
        assert row["x"] == pytest.approx(exact, abs=1e-6)
        assert row["ended_by"] == "impact"


@pytest.mark.parametrize("values, expected", [
    ("0:1:0.1", "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9 1"),
    ("0.3:-0.1:-0.1", "0.3 0.2 0.1 0 -0.1"),
    ("0:1:0.3", "0 0.3 0.6 0.9"),
    ("1e-9:3e-9:1e-9", "1e-09 2e-09 3e-09"),
    ("0:1:1/3", "0 0.3333333333333333 0.6666666666666666 1"),
    ("7:7:1", "7"),
    ("3, max(1,2), 1/4", "3 2 0.25"),
])
def test_values_read_as_people_expect(values, expected):
    lines = sweep(SHOT, "--vary", f"v0={values}", "--duration", 0.25).stdout.splitlines()
    assert [line.split(",")[2] for line in lines[1:]] == expected.split()


def test_every_grid_point_sees_the_same_draws_and_the_first_is_that_of_run():
    table = rows(GUSTS, "--vary", "angle=30,60", "--runs", 4, "--body", "shot.1")
    assert len({row["wind"] for row in table}) == 4
    assert [(r["wind"], r["x"]) for r in table[:4]] == [(r["wind"], r["x"]) for r in table[4:]]
    plain = trajsim("run", "-", "--final", "--body", "shot.1", stdin=GUSTS).stdout
    assert read_rows(plain)[0]["y"] == table[0]["y"]


@pytest.mark.parametrize("scenario", [GUSTS, SPRAY, OWN_PLANS])
@pytest.mark.parametrize("more", [[], ["--stats"]])
def test_shards_and_threads_change_no_byte(scenario, more):
    options = ["--vary", "angle=20:60:20", "--runs", 70, "--at", "impact", *more]
    whole = sweep(scenario, *options, "--threads", 1).stdout
    assert sweep(scenario, *options, "--threads", 5).stdout == whole
    parts = [sweep(scenario, *options, "--shard", f"{i}/4").stdout.partition("\n")
             for i in range(1, 5)]
    assert {part[0] for part in parts} == {whole.partition("\n")[0]}
    assert "".join(part[2] for part in parts) == whole.partition("\n")[2]


def test_runs_go_on_in_order_from_round_to_round():
    table = rows({**SHOT, "duration": 0.25}, "--vary", "v0=1:9000:1", "--threads", 1,
                 "--columns", "run,v0,vx")
    assert list(table[0]) == ["run", "angle", "v0", "vx", "ended_by"]
    assert [(row["run"], row["v0"]) for row in table] == [(k, k + 1) for k in range(9000)]


def test_bodies_come_in_scenario_order_with_what_ended_them():
    table = rows(SPRAY, "--at", "impact", "--duration", 2.5, "--set", "angle=5")
    assert [(row["body"], row["ended_by"]) for row in table] == [
        ("a,b", "impact"), ("shot.0", "duration"), ("shot.1", "duration"),
        ("jet.0", "lifetime"), ("jet.1", "lifetime"), ("jet.2", "duration")]


def test_statistics_leave_out_and_count_the_misses():
    options = ["--vary", "angle=60", "--runs", 200, "--at", "impact", "--duration", 5]
    table = rows(GUSTS, *options)
    landed = [row["x"] for row in table if row["ended_by"] == "impact"]
    [summary] = rows(GUSTS, *options, "--stats")
    assert 0 < summary["missed"] == len(table) - len(landed)
    assert summary["count"] == len(landed)
    cuts = statistics.quantiles(landed, n=20, method="inclusive")
    expected = {"mean": statistics.mean(landed), "sd": statistics.stdev(landed),
                "min": min(landed), "p5": cuts[0], "p25": cuts[4], "p50": cuts[9],
                "p75": cuts[14], "p95": cuts[18], "max": max(landed)}
    assert {name: summary[f"x_{name}"] for name in expected} == pytest.approx(expected, rel=1e-13)


def test_a_statistic_without_enough_values_is_empty():
    text = sweep(SHOT, "--vary", "v0=5,500", "--at", "impact", "--columns", "z", "--stats").stdout
    assert text.splitlines()[1:] == ["5,1,0,0,0,,0,0,0,0,0,0,0", "500,0,1,0,,,,,,,,,"]


def test_bodies_that_miss_the_event_are_counted_in_a_warning():
    options = ["--vary", "v0=5,500", "--at", "impact"]
    assert sweep(SHOT, *options).stderr.endswith('1 of 2 bodies ended without reaching "impact"\n')
    no_ground = {key: value for key, value in SHOT.items() if key != "ground"}
    assert 'add "ground"' in sweep(no_ground, *options).stderr
    assert not sweep(SHOT, "--at", "impact").stderr


def test_run_ends_at_an_event_too():
    [row] = read_rows(trajsim("run", "-", "--at", "impact", "--final", stdin=SHOT).stdout)
    assert row["t"] == pytest.approx(40 / G)


def test_replay_ends_on_the_row_of_the_sweep():
    options = ["--vary", "angle=30,60", "--runs", 5, "--at", "impact", "--body", "a,b"]
    trajectory, row = rows(GUSTS, *options, "--replay", 7), rows(GUSTS, *options)[7]
    assert trajectory[0]["step"] == 0
    assert all(trajectory[-1][name] == row[name] for name in ("t", "x", "y", "vz"))


@pytest.mark.parametrize("fault", [
    {"bodies": [{"mass": "v0"}]},
    {"dt": "v0"},
    {"forces": [{"type": "force", "value": ["sqrt(v0 + 5 - t * (v0 < 0))", 0, 0]}]},
])
def test_a_failed_run_is_named_and_the_others_finish(tmp_path, fault):
    done = sweep({**SHOT, **fault}, "--vary", "v0=1,-1,2", "-o", tmp_path / "out.csv", status=3)
    assert done.stderr.count("\n") == 1 and "run 1 (v0=-1): " in done.stderr
    assert [row["run"] for row in read_rows((tmp_path / "out.csv").read_text())] == [0, 2]


def test_the_fingerprint_follows_the_options_and_the_tables(tmp_path):
    scenario = {**SHOT, "tables": {"f": {"file": "f.csv", "x": "a", "y": "b"}}}
    (tmp_path / "s.json").write_text(json.dumps(scenario))

    def fingerprint(table, *options):
        (tmp_path / "f.csv").write_text(f"a,b\n0,1\n1,{table}\n")
        return trajsim("sweep", tmp_path / "s.json", "--fingerprint", *options).stdout

    assert fingerprint(2) == fingerprint(2, "--shard", "1/2", "--threads", 1)
    assert len({fingerprint(2), fingerprint(3), fingerprint(2, "--seed", 1)}) == 3


@pytest.mark.parametrize("options, message", [
    ("--vary angle", "NAME=FROM:TO:STEP"),
    ("--vary angle=1:2", "NAME=FROM:TO:STEP"),
    ("--vary angle=1:2:0", "STEP cannot be 0"),
    ("--vary angle=2:1:1", "change its sign"),
    ("--vary angle=1,,2", "a number is missing"),
    ("--vary angle=1,x", "not a number"),
    ("--vary angle=0:1:1e-9 --vary v0=0:1:1e-9", "more than 10^15 runs"),
    ("--vary angel=1", 'did you mean "angle"'),
    ("--vary angle=1 --vary angle=2", "twice"),
    ("--shard 0/2", "I from 1 to N"),
    ("--shard 3/2", "I from 1 to N"),
    ("--runs 3 --replay 3", "from 0 to 2"),
    ("--replay 0 --stats", "leave out --stats"),
    ("--at impcat", 'did you mean "impact"'),
    ("--columns run=x", 'two columns called "run"'),
])
def test_bad_usage_is_one_line(options, message):
    done = sweep(SHOT, *options.split(), "-o", os.devnull, status=2)
    assert message in done.stderr and done.stderr.count("\n") == 1
