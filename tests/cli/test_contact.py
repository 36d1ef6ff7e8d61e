"""The ground and the walls, under every integrator."""

import math

import pytest
from pytest import approx

from program import run

INTEGRATORS = ["accurate", "semi_implicit_euler", "euler", "verlet", "rk4"]
GROOVE = [{"normal": [0.6, 0, 0.8], "restitution": 0.3},
          {"normal": [-0.6, 0, 0.8], "restitution": 0}]


@pytest.fixture(params=INTEGRATORS)
def rows(request):
    def simulate(**scenario):
        columns = "x,y,z,vx,vy,vz,speed,normal_force,friction_force"
        return run({"dt": "1/60", "duration": 10, "gravity": 10, **scenario},
                   "--integrator", request.param, "--columns", columns)
    return simulate


def test_a_bounce_that_loses_energy_ends_in_rest(rows):
    for restitution in (0.3, 0.5, 0.8):
        last = rows(duration=30, ground={"restitution": restitution},
                    bodies=[{"position": [0, 0, 2]}])[-1]
        assert (last["z"], last["speed"], last["normal_force"]) == (0, 0, 10)


def test_a_slope_at_the_limit_of_friction_holds(rows):
    result = rows(ground={"normal": [-0.6, 0, 0.8], "friction": 0.75},
                  bodies=[{"position": [4, 0, 3]}])
    assert result[-1] == result[0]
    assert (result[0]["normal_force"], result[0]["friction_force"]) == approx((8, 6))


def test_a_body_rests_in_a_corner(rows):
    walls = [{"point": [1, 0, 0], "normal": [-1, 0, 0], "restitution": 0.5},
             {"point": [0, 2, 0], "normal": [0, -1, 0], "restitution": 0.5}]
    last = rows(ground={"friction": 0.1}, walls=walls, bodies=[{"position": [0, 0, 1]}],
                forces=[{"type": "force", "value": [5, 4, 0]}])[-1]
    assert [last[name] for name in ("x", "y", "z", "speed")] == [1, 2, 0, 0]


def test_an_overhang_adds_to_the_normal_force_of_a_slide_along_it(rows):
    # The wall's reaction is 10 N along its normal, 8 N of it downwards.
    result = rows(duration=1, ground={"friction": 0.1}, walls=[{"normal": [-0.6, 0, -0.8]}],
                  forces=[{"type": "force", "value": [6, 0, 0]}], bodies=[{"velocity": [0, 5, 0]}])
    # So the ground pushes with 18 N, and both together with [-6, 0, 10].
    assert (result[-1]["normal_force"], result[-1]["vy"]) == approx((math.hypot(6, 10), 3.2))
    assert (result[-1]["x"], result[-1]["z"]) == approx((0, 0), abs=1e-15)


def test_a_body_settles_into_a_groove_and_slides_along_it(rows):
    last = rows(walls=GROOVE, bodies=[{"position": [1, 0, 2], "velocity": [0, 1, 0]}])[-1]
    assert (last["y"], last["vy"]) == approx((10, 1))
    assert (last["x"], last["z"]) == approx((0, 0), abs=2e-3)


def test_a_narrow_wedge_stops_a_fall(rows):
    walls = [{"normal": [side, 0, 0.01], "restitution": 0} for side in (1, -1)]
    last = rows(walls=walls, bodies=[{"position": [0.001, 0, 1]}])[-1]
    assert (last["x"], last["z"], last["speed"]) == approx((0, 0, 0), abs=1e-9)


def test_a_slanting_slide_stops_when_theory_says():
    scenario = {"dt": 1, "steps": 1, "gravity": 10, "ground": {"friction": 0.6},
                "bodies": [{"velocity": [0.1, -1.2, 0]}],
                "events": [{"name": "done", "on": "stick", "stop": True}]}
    assert run(scenario)[-1]["t"] == approx(math.hypot(0.1, 1.2) / 6, abs=1e-10)


def test_an_elastic_bounce_that_drag_wears_down_ends_in_rest():
    scenario = {"dt": 1, "steps": 40, "ground": {"restitution": 1},
                "forces": [{"type": "linear_drag", "coefficient": 1}],
                "bodies": [{"position": [0, 0, 1]}]}
    assert [run(scenario)[-1][name] for name in ("z", "vz")] == [0, 0]


def test_a_brief_peak_of_load_moves_a_stuck_block():
    scenario = {"dt": 1, "steps": 1, "gravity": 10,
                "ground": {"friction": 0.3, "static_friction": 0.5},
                "forces": [{"type": "force", "value": ["5.0005 * sin(4 * t)^2", 0, 0],
                            "until": 0.7}],
                "bodies": [{}]}
    assert run(scenario)[-1]["x"] > 0.01


@pytest.mark.parametrize("surface", [{"ground": {"restitution": 0.5}},
                                     {"walls": [{"normal": [0, 0, 1], "restitution": 0.5}]}])
def test_a_plain_step_that_ends_exactly_on_a_surface_strikes_it_in_the_next(surface):
    scenario = {"dt": 1, "steps": 5, "gravity": 1, "integrator": "semi_implicit_euler",
                "bodies": [{"position": [0, 0, 10]}], **surface}
    assert [(row["z"], row["vz"]) for row in run(scenario)[3:]] == [(4, -3), (0, -4), (0, 2.5)]


def test_semi_implicit_euler_keeps_the_impact_rule_for_a_bounce_that_is_driven_higher():
    push = {"type": "acceleration", "value": [0, 0, "1.5 * sin(0.7 * t)"]}
    rows = run({"dt": 1, "steps": 300, "gravity": 1, "integrator": "semi_implicit_euler",
                "ground": {"restitution": 0.9}, "forces": [push],
                "bodies": [{"position": [0, 0, 3]}]})
    for before, after in zip(rows, rows[1:]):
        gain = 1.5 * math.sin(0.7 * before["t"]) - 1
        height, velocity = before["z"] + before["vz"] + gain, before["vz"] + gain
        if height < 0:
            height, velocity = 0, -0.9 * velocity if -velocity > abs(gain) + 1e-12 else 0
        assert (after["z"], after["vz"]) == approx((height, velocity))


def test_friction_that_grows_within_a_step_never_reverses_a_body(rows):
    path = rows(duration=1, ground={"friction": "t > 0.005 ? 0.9 : 0"},
                bodies=[{"count": 30, "velocity": ["0.005 * (i + 1)", 0, 0]}])
    assert min(row["vx"] for row in path) == 0 == path[-1]["speed"]


def test_a_kinematic_body_that_ends_on_impact_is_on_the_ground(rows):
    last = rows(ground={}, events=[{"name": "lands", "on": "impact", "stop": True}],
                bodies=[{"position": [0, 0, 1], "path": ["t", 0, "3 * t^3"]}])[-1]
    assert 0 <= last["z"] < 1e-12 and last["vz"] < -2
