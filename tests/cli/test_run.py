"""The rows that `run` writes, and its options."""

import math
import os

import pytest
from pytest import approx

from program import read_rows, refusal, run, trajsim

G = 9.80665
THROW = {"dt": 0.1, "steps": 10, "bodies": [
    {"name": "a", "velocity": [1, 0, 5], "lifetime": 0.45},
    {"name": "b", "count": 2, "mass": 2, "velocity": ["i", 0, 0]}]}
CROWD = {
    "dt": "1/30", "duration": 1.5, "ground": {"restitution": 0.5},
    "forces": [{"type": "quadratic_drag", "coefficient": 0.05}],
    "bodies": [{"name": "b", "count": 1001, "lifetime": "uniform(1, 2)",
                "position": [0, 0, "uniform(0, 1)"], "velocity": ["normal(0, 3)", 0, 0]}],
    "emitters": [{"rate": 200, "lifetime": 0.5, "velocity": [0, 1, "uniform(0, 3)"]}],
}


def text(scenario, *options):
    return trajsim("run", "-", *options, stdin=scenario).stdout


def labels(rows):
    return [(row["step"], row["body"]) for row in rows]


def test_the_text_is_plain():
    scenario = {"dt": 0.1, "steps": 3, "gravity": 0, "bodies": [{"position": ["-0", 1e-7, 2]}]}
    assert text(scenario, "--every", 3) == (
        "step,t,body,x,y,z,vx,vy,vz\n0,0,body1,0,1e-07,2,0,0,0\n3,0.3,body1,0,1e-07,2,0,0,0\n")


def test_a_name_is_quoted_only_where_needed():
    scenario = {"dt": 1, "steps": 0, "bodies": [{"name": 'a,"b"', "count": 1}, {"name": "é x"}]}
    assert text(scenario, "--columns", "body") == 'body\n"a,""b"".0"\né x\n'


def test_every_keeps_each_last_row():
    assert labels(run(THROW, "--every", 4, "--body", "a", "--body", "b.1")) == [
        (0, "a"), (0, "b.1"), (4, "a"), (4, "b.1"), (5, "a"), (8, "b.1"), (10, "b.1")]


def test_final_gives_the_exact_end():
    rows = run(THROW, "--final")
    assert labels(rows) == [(5, "a"), (10, "b.0"), (10, "b.1")]
    assert (rows[0]["t"], rows[0]["z"]) == (0.45, approx(5 * 0.45 - G * 0.45**2 / 2, abs=1e-14))


def test_digits_round_only_the_text():
    assert text(THROW, "--final", "--body", "a", "--digits", 3, "--columns", "z") == "z\n1.26\n"


def test_columns_can_be_forces_and_formulas():
    scenario = {"dt": 1, "steps": 0, "bodies": [{"mass": 2, "velocity": [3, 0, 4]}],
                "forces": [{"name": "air", "type": "quadratic_drag", "coefficient": 0.1}]}
    [row] = run(scenario, "--columns", "air_fx,az,kinetic_energy,top=max(vx, vz),twice=2*top")
    assert row == approx({"air_fx": -1.5, "az": -G - 1, "kinetic_energy": 25, "top": 4, "twice": 8})


def test_a_column_that_is_not_finite_fails_after_the_earlier_rows():
    done = trajsim("run", "-", "--body", "b.0", "--columns", "t,r=1/(t-0.2)", stdin=THROW, status=3)
    assert done.stdout == "t,r\n0,-5\n0.1,-10\n"
    assert '"b.0" at t=0.2: the column "r"' in done.stderr


@pytest.mark.parametrize("integrator", ["accurate", "rk4"])
def test_threads_company_and_events_change_no_byte(integrator, tmp_path):
    scenario = {**CROWD, "integrator": integrator}
    whole = text(scenario, "--threads", 1)
    logs = set()
    for threads in (2, 5):
        assert text(scenario, "--threads", threads, "--events", tmp_path / "log") == whole
        logs.add((tmp_path / "log").read_text())
    [log] = logs
    times = [row["t"] for row in read_rows(log)]
    assert times == sorted(times) and len(times) > 3000
    alone = {**scenario, "emitters": [], "bodies": [{**CROWD["bodies"][0], "count": 1}]}
    assert text(alone).splitlines()[1:] == [row for row in whole.splitlines() if ",b.0," in row]


def test_more_bodies_than_a_window_holds_stay_in_order():
    scenario = {"dt": 1, "steps": 3, "bodies": [{"count": 40000, "lifetime": "1 + i % 3"}]}
    rows = run(scenario, "--every", 2, "--columns", "step,i")
    assert [(row["step"], row["i"]) for row in rows] == [
        (step, i) for step, ages in enumerate([(0, 1, 2), (0,), (1, 2), (2,)])
        for i in range(40000) if i % 3 in ages]


def test_the_earliest_failure_is_reported_on_any_thread_count():
    scenario = {"dt": 0.1, "steps": 50, "integrator": "euler",
                "forces": [{"type": "force", "value": ["sqrt(limit - t)", 0, 0]}],
                "bodies": [{"count": 900,
                            "properties": {"limit": "i == 700 || i == 800 ? 1 : 3"}}]}
    for threads in (1, 4):
        message = refusal(scenario, "--threads", threads, "-o", os.devnull, status=3)
        assert '"body1.700" at t=1.1: forces[0] (force) is not a finite number' in message


def test_overshoot_gives_one_warning_with_a_safe_dt():
    scenario = {"dt": 0.1, "steps": 9, "integrator": "semi_implicit_euler",
                "forces": [{"type": "linear_drag", "coefficient": "5 * i"}],
                "bodies": [{"count": 300}]}
    warning = trajsim("run", "-", "--final", stdin=scenario).stderr
    assert warning.count("\n") == 1
    assert 'forces[0] (linear_drag) overshoots for body "body1.2"' in warning and "0.05" in warning
    assert trajsim("run", "-", "--final", "--integrator", "accurate", stdin=scenario).stderr == ""


def test_a_draw_depends_only_on_its_owner_and_the_seed():
    ball = {"name": "ball", "position": ["uniform(0, 1)", "uniform(0, 1)", 0]}
    scenario = {"dt": 1, "steps": 0, "bodies": [ball]}
    [row] = run(scenario)
    assert row["x"] != row["y"]
    assert run({**scenario, "bodies": [{**ball, "name": "new"}, ball]})[1] == row
    assert run(scenario, "--seed", 1)[0]["x"] != row["x"]


def test_draws_have_the_stated_distributions():
    body = {"count": 20000, "position": ["uniform(2, 4)", "normal(5, 3)", 0]}
    rows = run({"dt": 1, "steps": 0, "bodies": [body]}, "--columns", "x,y")
    for name, mean, deviation in [("x", 3, 1 / math.sqrt(3)), ("y", 5, 3)]:
        values = [(row[name] - mean) / deviation for row in rows]
        assert sum(values) / len(values) == approx(0, abs=0.03)
        assert sum(value**2 for value in values) / len(values) == approx(1, abs=0.04)


@pytest.mark.parametrize("gravity, up", [([0, -9, 0], "vy"), ([0, 9, 0], "-vy"), (9, "vz")])
def test_up_is_against_gravity(gravity, up):
    scenario = {"dt": 1, "steps": 1, "gravity": gravity, "ground": {},
                "bodies": [{"velocity": {"speed": 2, "elevation": 90}}]}
    first, last = run(scenario, "--columns", f"up={up},speed,normal_force")
    assert first == {"up": 2, "speed": 2, "normal_force": 0}
    assert last == {"up": 0, "speed": 0, "normal_force": 9}


def test_a_path_that_reads_its_position_moves_row_by_row():
    scenario = {"dt": 0.5, "steps": 3, "gravity": 0, "bodies": [{"path": ["x + t", 0, 0]}]}
    for integrator in ("accurate", "euler"):
        rows = run(scenario, "--integrator", integrator)
        assert [(row["x"], row["vx"]) for row in rows] == [(0, 0), (0.5, 1), (1.5, 2), (3, 3)]


def test_what_acts_on_one_body_changes_no_byte_of_another():
    drag = {"type": "quadratic_drag", "coefficient": 0.1}
    bodies = [{"name": "a", "velocity": [9, 0, 3]}, {"name": "b", "velocity": [7, 0, 0]}]
    plain = {"dt": 0.1, "steps": 20, "forces": [drag], "bodies": bodies}
    busy = {**plain, "bodies": [bodies[0], {**bodies[1], "mass": "1 + abs(t - 0.55)"}],
            "forces": [drag, {"type": "fluid", "density": "1 + x % 1", "added_mass": 0,
                              "bodies": ["b"], "from": 0.25}],
            "events": [{"name": "end", "when": "x == 5", "stop": True, "bodies": ["b"]}]}
    busy["bodies"][1]["area"] = 0.1
    assert text(busy, "--body", "a") == text(plain, "--body", "a")


def test_options_follow_operands_whatever_the_environment(tmp_path):
    (tmp_path / "-a.json").write_text('{"dt": 1, "steps": 3, "bodies": [{}]}')
    options = {"cwd": tmp_path, "env": {**os.environ, "POSIXLY_CORRECT": "1"}}
    assert trajsim("run", "./-a.json", "--final", "--columns", "t", **options).stdout == "t\n3\n"
    assert trajsim("run", "--final", "--columns=t", "--", "-a.json", **options).stdout == "t\n3\n"
