"""Limits that hold: caps and bounces written as events, and friction written as -v / speed."""

import math

import pytest
from pytest import approx

from program import events, refusal, run

INTEGRATORS = ["accurate", "semi_implicit_euler", "euler", "verlet", "rk4"]
STEPS = [1, 0.1, "1/60"]


def pushed(push, when, changes, **more):
    return {"dt": 0.1, "duration": 6, "gravity": 0, "bodies": [{}],
            "forces": [{"type": "acceleration", "value": push}],
            "events": [{"name": "limit", "when": when, "repeat": True, "set": changes}], **more}


def end(scenario, *names):
    last = run(scenario)[-1]
    return [last[name] for name in names]


@pytest.mark.parametrize("dt", STEPS)
@pytest.mark.parametrize("when, changes", [
    ("vx > 5", {"vx": 5}), ("vx >= 5", {"vx": 5}), ("vx == 5", {"vx": 5}),
    ("vx > 5", {"vx": "min(vx, 5)"}), ("abs(vx) > 5", {"vx": "5 * sign(vx)"}),
    ("speed > 5", {"vx": "vx * 5 / speed"}), ("vx > 5 && t < 9", {"vx": 5})])
def test_a_cap_holds_until_the_forces_take_the_body_away(when, changes, dt):
    scenario = pushed(["t < 4 ? 2 : -1", 0, 0], when, changes, dt=dt)
    assert end(scenario, "x", "vx") == approx([6.25 + 7.5 + 8, 3], rel=1e-9)
    assert [row["t"] for row in events(scenario)] == approx([2.5])


def test_a_cap_ends_with_its_condition():
    assert end(pushed([2, 0, 0], "vx > 5 && t < 4", {"vx": 5}), "vx") == approx([9])


def test_a_cap_follows_a_limit_that_moves():
    scenario = pushed([2, 0, 0], "vx > 3 + t / 2", {"vx": "3 + t / 2"})
    assert end(scenario, "x", "vx") == approx([24, 6])


@pytest.mark.parametrize("dt", STEPS)
def test_a_capped_speed_turns_towards_the_push(dt):
    # At the speed c, the angle from the push obeys tan(angle / 2) = exp(-push * t / c).
    scenario = pushed([2, 0, 0], "speed > 4", {"vx": "vx * 4 / speed", "vy": "vy * 4 / speed"},
                      dt=dt, bodies=[{"velocity": [0, 4, 0]}])
    assert end(scenario, "vx", "vy", "x") == approx(
        [4 * math.tanh(3), 4 / math.cosh(3), 8 * math.log(math.cosh(3))], rel=1e-8)


@pytest.mark.parametrize("integrator", INTEGRATORS)
@pytest.mark.parametrize("when", ["speed > 4", "speed >= 4"])
def test_no_integrator_escapes_a_cap(integrator, when):
    scenario = pushed([0.3, 0.2, 0], when, {"vx": "vx * 4 / speed", "vy": "vy * 4 / speed"},
                      dt=1, duration=200, integrator=integrator, bodies=[{"velocity": [1, -2, 0]}])
    speeds = [row["speed"] for row in run(scenario, "--columns", "speed")]
    assert (max(speeds), speeds[-1]) == approx((4, 4), rel=1e-12)


@pytest.mark.parametrize("integrator", INTEGRATORS)
@pytest.mark.parametrize("when", ["x > 10", "x >= 10", "x > 10 && vx > 0"])
def test_a_stop_at_a_line_holds_and_lets_go(integrator, when):
    rows = run(pushed(["t < 5 ? 2 : -2", 1, 0], when, {"vx": 0}, integrator=integrator))
    assert [(row["x"], row["vx"]) for row in rows[35:49]] == [approx((10, 0), abs=1e-12)] * 14
    assert (rows[-1]["vx"], rows[-1]["vy"]) == approx((-2, 6), abs=0.21)


@pytest.mark.parametrize("integrator", INTEGRATORS)
@pytest.mark.parametrize("when, rebound", [
    ("z < 0", "-0.5 * vz"), ("z <= 0", "0.5 * abs(vz)"), ("z < 0 && vz < 0", "-0.5 * vz"),
    ("z == 0", "-0.5 * vz")])
def test_a_bounce_that_dies_away_ends_at_rest(integrator, when, rebound):
    scenario = pushed([0, 0, -10], when, {"vz": rebound}, dt=0.01, integrator=integrator,
                      bodies=[{"position": [0, 0, 5], "velocity": [1, 0, 0]}])
    assert end(scenario, "x", "z", "vz") == approx([6, 0, 0], abs=1e-9)


def test_a_bounce_that_also_slows_the_body_holds_it_against_a_push():
    rows = run(pushed([0.3, 0, -10], "z < 0", {"vz": "-0.5 * vz", "vx": "0.9 * vx"},
                      bodies=[{"position": [0, 0, 5], "velocity": [1, 0, 0]}]))
    assert (rows[-1]["x"], rows[-1]["vx"], rows[-1]["z"]) == approx((rows[31]["x"], 0, 0), abs=1e-9)


def test_a_bounce_inside_a_bowl_ends_as_a_pendulum():
    radial = "(vx * x + vz * z)"
    scenario = pushed([0, 0, -10], "hypot(x, z) > 1",
                      {"vx": f"vx - {radial} * x", "vz": f"vz - {radial} * z"},
                      bodies=[{"position": [0.6, 0, -0.8]}])
    for row in run(scenario):
        assert math.hypot(row["x"], row["z"]) == approx(1, abs=1e-12)
        assert (row["vx"] ** 2 + row["vz"] ** 2) / 2 + 10 * row["z"] == approx(-8, rel=1e-8)


@pytest.mark.parametrize("when, changes", [
    ("z < 0", {"vz": "-0.5 * vz", "vx": "vx + 1"}), ("z < t / 10", {"vz": "-0.5 * vz"})])
def test_where_there_is_no_limit_the_body_does_not_sail_on(when, changes):
    scenario = pushed([0, 0, -10], when, changes, bodies=[{"position": [0, 0, 5]}])
    assert "events[0].when" in refusal(scenario, "--final", status=3)


@pytest.mark.parametrize("integrator", ["accurate", "rk4"])
@pytest.mark.parametrize("when, changes", [
    ("x > 1", {"vx": "vx / 2"}), ("x > 1", {"vx": 1}), ("vx > 5", {"vy": 1}), ("x > 1", {"vy": 0})])
def test_an_event_that_does_not_turn_the_body_back_is_no_limit(integrator, when, changes):
    scenario = pushed([2, 0, 0], when, changes, integrator=integrator)
    assert len(events(scenario)) == 1 and end(scenario, "vx")[0] > 10


def rubbed(size="speed", push=0, velocity=(3, 4, 0), u="vx", **more):
    friction = [f"{push} - 2 * {u} / {size}", f"-2 * vy / {size}", 0]
    return {"dt": 0.1, "duration": 6, "gravity": 0, "bodies": [{"velocity": list(velocity)}],
            "forces": [{"type": "acceleration", "value": friction}], **more}


@pytest.mark.parametrize("dt", STEPS)
@pytest.mark.parametrize("size", ["speed", "hypot(vx, vy)", "sqrt(vx^2 + vy^2)", "(mass * speed)"])
def test_friction_written_with_the_speed_stops_the_body(size, dt):
    assert end(rubbed(size, dt=dt), "x", "y", "vx", "vy") == approx([3.75, 5, 0, 0], abs=1e-8)


@pytest.mark.parametrize("dt", STEPS)
def test_that_friction_holds_against_a_weaker_push_and_gives_way_to_a_stronger(dt):
    rows = run(rubbed(push="t / 2", velocity=(0, 0, 0), dt=dt), "--columns", "t,x,vx")
    assert [row["x"] for row in rows if row["t"] == 3] == approx([0], abs=1e-8)
    assert (rows[-1]["x"], rows[-1]["vx"]) == approx((2 / 3, 1), abs=1e-7)


@pytest.mark.parametrize("dt", STEPS)
def test_that_friction_stops_a_slide_across_a_weaker_push(dt):
    # With the push a along x, speed * mu + a * vx falls at the constant rate mu^2 - a^2.
    rows = run(rubbed(push=1, velocity=(0, 3, 0), dt=dt))
    assert (rows[-1]["x"], rows[-1]["y"]) == approx((9 / 12, 2 * 9 / 15 * 2), abs=1e-7)
    assert math.hypot(rows[-1]["vx"], rows[-1]["vy"]) < 1e-8


@pytest.mark.parametrize("dt", STEPS)
def test_that_friction_takes_a_body_along_on_a_belt(dt):
    scenario = rubbed("hypot(vx - 1, vy)", u="(vx - 1)", velocity=(4, 4, 0), dt=dt)
    assert end(scenario, "x", "y", "vx") == approx([9.75, 5, 1], abs=1e-7)


@pytest.mark.parametrize("dt", STEPS)
@pytest.mark.parametrize("when, changes, x, vx", [
    ("t > 3 && vx > 2", {"vx": 2}, 15, 2), ("x > 9 && vx > 2", {"vx": 2}, 15, 2),
    ("vx > (t < 5 ? 4 : 100)", {"vx": "t < 5 ? 4 : 100"}, 21, 6),
    ("vx > (t < 5 ? 4 : 1)", {"vx": "t < 5 ? 4 : 1"}, 17, 1)])
def test_a_cap_that_opens_or_jumps(when, changes, x, vx, dt):
    assert end(pushed([2, 0, 0], when, changes, dt=dt), "x", "vx") == approx([x, vx])


@pytest.mark.parametrize("integrator", INTEGRATORS)
@pytest.mark.parametrize("when", ["vx > 4 || vy > 3", "vx >= 4 || vy >= 3"])
def test_one_event_holds_two_caps(when, integrator):
    scenario = pushed([2, 1, 0], when, {"vx": "min(vx, 4)", "vy": "min(vy, 3)"},
                      integrator=integrator)
    assert end(scenario, "vx", "vy") == approx([4, 3])


def test_one_event_is_a_floor_and_two_sides():
    changes = {"vz": "z <= 0 ? -0.5 * vz : vz", "vx": "abs(x) >= 10 ? -vx : vx"}
    scenario = pushed([0, 0, -10], "z < 0 || abs(x) > 10", changes, duration=20,
                      bodies=[{"position": [0, 0, 1], "velocity": [3, 0, 0]}])
    assert end(scenario, "x", "z") == approx([0, 0], abs=1e-9)


@pytest.mark.parametrize("floor, z, vz", [("x < 5 ? 0 : -100", -5, -10),
                                          ("min(0, 5 - x)", -0.8, -2.5)])
def test_a_body_flies_off_a_floor_that_falls_away(floor, z, vz):
    # On the ramp it lands at t = 5.2 and leaves with vz = 1, then lands at 5.6 and leaves with 1.5.
    scenario = pushed([0, 0, -10], f"z < ({floor})", {"vz": "-0.5 * vz"},
                      bodies=[{"position": [0, 0, 1], "velocity": [1, 0, 0]}])
    assert end(scenario, "z", "vz") == approx([z, vz])


@pytest.mark.parametrize("dt", STEPS)
def test_a_stop_on_rough_ground_is_like_a_wall(dt):
    stop = pushed([5, 1, 0], "x > 6", {"vx": 0}, dt=dt, gravity=10, ground={"friction": 0.2})
    wall = {**stop, "events": [],
            "walls": [{"point": [6, 0, 0], "normal": [-1, 0, 0], "restitution": 0}]}
    assert end(stop, "x", "y", "vy") == approx(end(wall, "x", "y", "vy"))


def test_an_elastic_bounce_that_drag_wears_down_ends():
    scenario = pushed([0, 0, "-10 - vz"], "z < 0", {"vz": "-vz"}, duration=60,
                      bodies=[{"position": [0, 0, 5]}])
    assert end(scenario, "z", "vz") == approx([0, 0], abs=1e-12)


@pytest.mark.parametrize("size", ["(vx^2 + vy^2)^0.5", "1 * speed^-1", "1 * (vx^2 + vy^2)^-0.5"])
def test_that_friction_may_be_written_with_powers_and_watched(size):
    scenario = rubbed(size, events=[{"name": "slow", "when": f"2 * vx / {size} < 1"}])
    assert end(scenario, "x", "y") == approx([3.75, 5], abs=1e-8)


@pytest.mark.parametrize("push", ["1 / speed", "20 * vx / speed - 1"])
def test_a_thrust_that_has_no_value_at_rest_is_refused(push):
    scenario = {**pushed([push, 0, 0], "t < 0", {}), "events": []}
    assert "at t=0" in refusal(scenario, "--final", status=3)


def test_a_cap_holds_on_a_tilted_plane():
    scenario = {"dt": 0.5, "duration": 3, "bodies": [{}],
                "ground": {"normal": [0.2, 0.3, 1], "friction": 0},
                "events": [{"name": "cap", "when": "vy > 1", "set": {"vy": 1}, "repeat": True}]}
    assert [row["vy"] for row in run(scenario)[1:]] == approx([1] * 6, abs=1e-9)
