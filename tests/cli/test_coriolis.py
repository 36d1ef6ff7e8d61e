"""The Coriolis force against the classic deflections."""

import math

import pytest
from program import refusal, run
from pytest import approx

G, ROTATION = 9.80665, 7.292115e-5


def scenario(force, body, **keys):
    return {"dt": 1, "duration": 10, "forces": [{"type": "coriolis", **force}], "bodies": [body],
            **keys}


@pytest.mark.parametrize("latitude", [-60, 0, 45, 90])
def test_a_dropped_stone_lands_to_the_east(latitude):
    turn = 2 * ROTATION * 10
    east = G * math.cos(math.radians(latitude)) * (turn - math.sin(turn)) / (2 * ROTATION)**2
    assert run(scenario({"latitude": latitude}, {}))[-1]["x"] == approx(east, rel=1e-7, abs=1e-12)


@pytest.mark.parametrize("latitude, side", [(30, 1), (-30, -1)])
def test_a_puck_circles_to_the_right_in_the_north(latitude, side):
    case = scenario({"latitude": latitude, "rotation": 0.5}, {"mass": 7, "velocity": [0, 1, 0]},
                    ground={"friction": 0})
    for row in run(case):
        angle = row["t"] / 2
        assert [row["x"], row["y"]] == approx(
            [side * 2 * (1 - math.cos(angle)), 2 * math.sin(angle)], abs=1e-7)


def test_a_train_going_east_weighs_less():
    case = scenario({"latitude": 0}, {"velocity": [100, 0, 0]}, ground={"friction": 0})
    weight = run(case, "--columns", "normal_force")[-1]["normal_force"]
    assert weight == approx(G - 200 * ROTATION, rel=1e-13)


def test_east_is_still_x_when_y_is_up():
    """East, north and up stay right-handed, so north is -z."""
    force = {"latitude": 40, "rotation": 0.1}
    usual = run(scenario(force, {"velocity": [1, 2, 3]}))[-1]
    turned = run(scenario(force, {"velocity": [1, 3, -2]}, gravity=[0, -G, 0]))[-1]
    assert [turned["x"], -turned["z"], turned["y"]] == approx([usual[axis] for axis in "xyz"])


def test_a_latitude_beyond_the_pole_is_refused():
    assert "latitude" in refusal(scenario({"latitude": 91}, {}))
