"""`converge`, against errors that are known exactly."""

import math
import re

import pytest
from program import run, trajsim

DRAG = {"dt": 0.05, "duration": 2, "gravity": 0, "bodies": [{"velocity": [10, 0, 0]}],
        "forces": [{"type": "linear_drag", "coefficient": 2}]}
ORDERS = {"euler": 1, "semi_implicit_euler": 1, "verlet": 2, "rk4": 4}


def converge(scenario, *options):
    return trajsim("converge", "-", *options, stdin=scenario).stdout


def figure(report, before):
    return float(re.search(before + r" ([-+.\de]+)", report)[1])


def estimate(report):
    return figure(report, r"estimated error at dt \S+:")


def true_error(*options):
    return max(abs(row["x"] + 5 * math.expm1(-2 * row["t"])) for row in run(DRAG, *options))


@pytest.mark.parametrize("integrator", ORDERS)
def test_order_and_error(integrator):
    report = converge(DRAG, "--integrator", integrator)
    assert figure(report, "observed order:") == pytest.approx(ORDERS[integrator], abs=0.05)
    assert estimate(report) == pytest.approx(true_error("--integrator", integrator), rel=0.01)


@pytest.mark.parametrize("integrator, goal", [("euler", 1e-3), ("verlet", 1e-3), ("rk4", 1e-10)])
def test_advised_step_meets_the_goal_without_waste(integrator, goal):
    dt = figure(converge(DRAG, "--integrator", integrator, "--tolerance", goal), "use dt")
    assert goal / 3 < true_error("--integrator", integrator, "--dt", dt) <= goal


def test_goal_below_rounding_is_not_promised():
    assert "no dt will do" in converge(DRAG, "--integrator", "euler", "--tolerance", 1e-14)


def test_exact_method_shows_no_order():
    report = converge({**DRAG, "forces": [], "gravity": 9.81}, "--integrator", "verlet")
    assert "observed order: none; the positions agree to rounding" in report
    assert "dt 0.05 will do" in report


def test_accurate_needs_no_finer_dt_for_a_narrow_pulse():
    pulse = {"type": "force", "value": ["1000 * exp(-((t - 0.255) / 0.0005)^2)", 0, 0]}
    scenario = {"dt": 0.1, "duration": 1, "gravity": 0, "forces": [pulse], "bodies": [{}]}
    assert "dt 0.1 will do" in converge(scenario)
    assert run(scenario)[-1]["vx"] == pytest.approx(math.sqrt(math.pi) / 2)


def test_accurate_owns_up_to_a_loose_tolerance():
    scenario = {**DRAG, "dt": 0.5, "tolerance": 1e-4}
    actual = max(abs(row["x"] + 5 * math.expm1(-2 * row["t"])) for row in run(scenario))
    report = converge(scenario)
    assert "at the level of its tolerance" in report
    assert estimate(report) == pytest.approx(actual, rel=0.01)


def test_last_rows_between_steps_are_compared():
    bodies = [{"name": "long"}, {"name": "brief", "lifetime": 0.6, "velocity": [9, 0, 0]}]
    scenario = {**DRAG, "dt": 1, "tolerance": 1e-3, "bodies": bodies}
    assert 'for body "brief" at t = 0.6' in converge(scenario)


def test_impacts_lower_the_order():
    ball = {"dt": 0.01, "duration": 2, "ground": {"restitution": 0.9},
            "bodies": [{"position": [0, 0, 1]}]}
    assert "the order is low" in converge(ball, "--integrator", "rk4")


@pytest.mark.parametrize("options, status, cause", [
    (["--tolerance", 0], 2, "more than 0"),
    (["--levels", 2], 2, "--levels"),
    (["--integrator", "euler", "--dt", 10, "--duration", 1e4], 3, "finite"),
])
def test_failures(options, status, cause):
    done = trajsim("converge", "-", *options, stdin=DRAG, status=status)
    assert cause in done.stderr and not done.stdout


def thin_region(**keys):
    """A body passes through it between t = 3.0125 and t = 3.025."""
    return {"dt": 1, "duration": 10, "gravity": 0, "bodies": [{"velocity": [80, 0, 0]}],
            "regions": {"net": {"shape": "box", "min": [241, -1, -1], "max": [242, 1, 1]}}, **keys}


@pytest.mark.parametrize("integrator", ORDERS)
def test_what_every_level_steps_over_is_found_by_accurate(integrator):
    scenario = thin_region(forces=[{"type": "linear_drag", "coefficient": 40, "region": "net"}])
    report = converge(scenario, "--integrator", integrator)
    assert "no dt tried will do, as accurate differs" in report
    # The net takes 40 m/s off, in ln(2) / 40 s.
    reached = 242 + 40 * (10 - 241 / 80 - math.log(2) / 40)
    assert estimate(report) == pytest.approx(800 - reached, rel=0.01)
    assert "dt 1 will do" in converge(scenario, "--integrator", integrator, "--tolerance", 300)


def test_a_missed_stop_is_not_approved():
    scenario = thin_region(events=[{"name": "caught", "when": "x > 241 && x < 242", "stop": True}])
    for goal, cause in ((1, "accurate differs"), (100, "a body ends at another time")):
        report = converge(scenario, "--integrator", "rk4", "--tolerance", goal)
        assert "no dt tried will do" in report and cause in report


def test_levels_that_stop_equally_late_are_not_approved():
    scenario = {"dt": 1, "duration": 9, "gravity": 0, "bodies": [{"velocity": [1, 0, 0]}],
                "events": [{"name": "there", "when": "x > 2.99", "stop": True}]}
    report = converge(scenario, "--integrator", "verlet")
    assert estimate(report) == pytest.approx(0.01) and "no dt tried will do" in report


def test_no_approval_where_accurate_fails():
    hole = {"type": "force", "value": ["t > 0.3001 && t < 0.3002 ? sqrt(-t) : 0", 0, 0]}
    report = converge({**DRAG, "forces": [hole]}, "--integrator", "verlet")
    assert "no dt can be named, as accurate cannot confirm" in report


def test_the_fringe_of_a_pulse_bars_approval():
    pulse = {"type": "force", "value": ["1e4 * exp(-((t - 5.126) / 1e-4)^2)", 0, 0]}
    scenario = {"dt": 1, "duration": 10, "gravity": 0, "forces": [pulse], "bodies": [{}]}
    assert "error within 1e-06: no dt" in converge(scenario, "--integrator", "euler")


@pytest.mark.parametrize("integrator", ["verlet", "accurate"])
def test_a_duration_between_rows_is_no_error(integrator):
    scenario = {**DRAG, "dt": 0.3, "forces": [], "gravity": 10}
    assert "dt 0.3 will do" in converge(scenario, "--integrator", integrator)
