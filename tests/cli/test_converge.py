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


def test_accurate_reveals_a_missed_pulse():
    pulse = {"type": "force", "value": ["1000 * exp(-((t - 0.255) / 0.0005)^2)", 0, 0]}
    scenario = {"dt": 0.1, "duration": 1, "gravity": 0, "forces": [pulse], "bodies": [{}]}
    report = converge(scenario)
    impulse = math.sqrt(math.pi) / 2
    assert "narrow pulse" in report
    assert estimate(report) == pytest.approx(0.745 * impulse, rel=0.01)
    assert run(scenario, "--dt", figure(report, "use dt"))[-1]["vx"] == pytest.approx(impulse)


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
