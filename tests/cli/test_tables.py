"""Tables as functions in formulas, with their knots located inside a step."""

import math

import pytest
from program import refusal, run
from pytest import approx


def pushed(table, push, body=None, **keys):
    return {"dt": 1, "duration": 2, "gravity": 0, "tables": {"curve": table},
            "bodies": [body or {}], "forces": [{"type": "force", "value": [push, 0, 0]}], **keys}


def test_a_table_interpolates_and_holds_its_ends():
    case = pushed({"points": [[1, 10], [2, 30], [4, -10]]}, 0, dt=0.5, duration=5)
    assert [row["f"] for row in run(case, "--columns", "f=curve(t)")] == [
        10, 10, 10, 20, 30, 20, 10, 0, -10, -10, -10]


@pytest.mark.parametrize("dt", [0.01, 0.1, 2])
def test_a_narrow_spike_in_time_gives_its_whole_impulse(dt):
    spike = {"points": [[0, 0], [0.613, 0], [0.614, 500], [0.615, 0], [9, 0]]}
    last = run(pushed(spike, "curve(t)", dt=dt))[-1]
    assert [last["vx"], last["x"]] == approx([0.5, 0.5 * (2 - 0.614)], rel=1e-9)


@pytest.mark.parametrize("dt", [0.01, 2])
@pytest.mark.parametrize("side", [1, -1])
def test_a_narrow_spike_in_space_does_its_whole_work(dt, side):
    spike = {"points": [[-0.001, 0], [0, 4500], [0.001, 0]]}
    body = {"position": [-3.3 * side, 0, 0], "velocity": [5 * side, 0, 0]}
    last = run(pushed(spike, "curve(x)", body, dt=dt))[-1]
    assert last["vx"] == approx(side * math.sqrt(25 + 9 * side), rel=1e-8)


def test_a_knot_that_is_passed_and_repassed_within_a_step_is_found():
    """The body pokes 0.01 beyond the knot, for 0.2 s."""
    case = pushed({"points": [[0.99, 0], [1.99, 1]]}, -2, {"velocity": [2, 0, 0]}, dt=7, duration=7)
    case["forces"].append({"type": "force", "value": [0, "curve(x)", 0]})
    assert run(case)[-1]["vy"] == approx(2 / 3 * 0.2 * 0.01, rel=1e-7)


def test_a_thousand_knots_in_one_step():
    points = [[k / 1000, k * k % 7] for k in range(1001)]
    impulse = sum((a[1] + b[1]) / 2000 for a, b in zip(points, points[1:]))
    last = run(pushed({"points": points}, "curve(t)", duration=1))[-1]
    assert last["vx"] == approx(impulse, rel=1e-10)


def test_one_table_serves_two_arguments():
    last = run(pushed({"points": [[0.3, 0], [0.31, 1], [0.32, 0]]}, "curve(t) + curve(t / 3)"))[-1]
    assert last["vx"] == approx(0.04, rel=1e-9)


def test_a_table_can_give_the_mass():
    case = pushed({"points": [[0.25, 3], [0.75, 1]]}, 1, {"mass": "curve(t)"})
    assert run(case)[-1]["vx"] == approx(0.25 / 3 + math.log(3) / 4 + 1.25, rel=1e-8)


def test_a_spreadsheets_file_gives_the_same_table(tmp_path):
    path = tmp_path / "thrust.csv"
    path.write_bytes("\ufeffMotor\r\n\r\nTime;Thrust\r\n0;0\r\n0,5;7,25\r\n1,5;0\r\n".encode())
    from_file = pushed({"file": str(path), "x": "time", "y": "thrust"}, "curve(t)")
    assert run(from_file) == run(pushed({"points": [[0, 0], [0.5, 7.25], [1.5, 0]]}, "curve(t)"))


@pytest.mark.parametrize("points", [[], [[0, 1], [2, 2], [1, 3]], [[0, 1, 2]]])
def test_points_that_make_no_function_are_refused(points):
    assert "tables.curve" in refusal(pushed({"points": points}, "curve(t)"))
