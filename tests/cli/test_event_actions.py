"""Events that wait, follow one another, move a body or read a column."""

import math

import pytest
from pytest import approx

from program import events, refusal, run

both_kinds = pytest.mark.parametrize("options, within", [
    ((), 1e-8), (("--integrator", "rk4", "--dt", "0.001"), 2.1e-3)])


def world(*own, body=None, **more):
    return {"dt": 1, "duration": 4, "gravity": 0, "bodies": [body or {"velocity": [1, 0, 0]}],
            "events": list(own), **more}


def times(scenario, name, *options):
    return [row["t"] for row in events(scenario, *options) if row["event"] == name]


@both_kinds
def test_every_firing_waits_its_own_turn(options, within):
    scenario = world({"name": "echo", "when": "x % 0.5 > 0.25", "repeat": True, "delay": 2.1})
    assert times(scenario, "echo", *options) == approx([2.35, 2.85, 3.35, 3.85], abs=within)


def test_a_later_firing_may_be_due_first():
    scenario = world({"name": "e", "when": "x % 1 > 0.5", "repeat": True, "delay": "3 / (1 + 4 * "
                      "floor(x))"})
    assert times(scenario, "e") == approx([2.1, 2.5 + 1 / 3, 3.5, 3.5 + 3 / 13])


def test_too_many_waiting_is_no_silent_loss():
    scenario = world({"name": "e", "when": "x % 0.01 > 0.005", "repeat": True, "delay": 3})
    assert "more than 128" in refusal(scenario, status=3)


@both_kinds
def test_a_delay_wakes_a_body_at_rest(options, within):
    scenario = world({"name": "hop", "on": "stick", "delay": 2.25, "set": {"vz": 5}},
                     body={"position": [0, 0, 1.25]}, gravity=10, ground={})
    assert times(scenario, "impact", *options) == approx([0.5, 3.75], abs=2 * within)


def test_a_delay_that_ends_with_the_run_fires():
    scenario = world({"name": "e", "when": "t >= 0.1", "delay": 0.2}, dt=0.1, duration=0.3)
    assert times(scenario, "e") == times(scenario, "e", "--integrator", "rk4") == approx([0.3])


def test_events_follow_one_another():
    scenario = world({"name": "end", "on": "mark", "stop": True},
                     {"name": "mark", "when": "x > 2.5"})
    assert [row["event"] for row in events(scenario)] == ["mark", "end"]
    assert run(scenario)[-1]["t"] == approx(2.5)
    assert '"mark"' in refusal(world({"name": "mark", "when": "x > 1"},
                                     {"name": "e", "on": "mrak"}))
    assert "0 or more" in refusal(world({"name": "e", "when": "x > 1", "delay": -1}))


def test_a_circle_of_events_needs_a_delay():
    first, again = {"name": "tick", "when": "x > 1"}, {"name": "tick", "on": "tick", "repeat": True}
    assert "without end" in refusal(world(first, again), status=3)
    assert times(world(first, {**again, "delay": 1.25}), "tick") == approx([1, 2.25, 3.5])


@both_kinds
@pytest.mark.parametrize("ground", [{}, {"height": "0.1 * abs(x - 2) - 0.2"}])
def test_regions_and_supports_follow_a_jump(options, within, ground):
    scenario = world({"name": "up", "when": "t >= 1", "set": {"x": 4, "z": 5}}, body={"mass": 1},
                     gravity=10, ground=ground,
                     regions={"far": {"shape": "sphere", "center": [4, 0, 0], "radius": 1.8}})
    assert times(scenario, "lift_off", *options)[0] == approx(1)
    assert times(scenario, "enter", *options) == approx([1.8], abs=within)
    assert times(scenario, "impact", *options)[0] == approx(2, abs=within)
    scenario["events"][0]["set"]["z"] = -1
    assert "behind the ground" in refusal(scenario, *options, status=3)


@pytest.mark.parametrize("options", [(), ("--integrator", "verlet", "--dt", "0.01")])
def test_a_jump_must_be_within_reach_of_a_rigid_link(options):
    def hung(kind, to):
        return world({"name": "e", "when": "t >= 1", "set": to}, gravity=10, duration=1.2,
                     body={"name": "bob", "position": [0, 0, -1]},
                     links=[{"type": kind, "anchor": [0, 0, 0], "bodies": ["bob"]}])

    assert "cannot reach" in refusal(hung("rod", {"z": -0.5}), *options, status=3)
    assert "cannot reach" in refusal(hung("rope", {"z": -2}), *options, status=3)
    assert run(hung("rope", {"z": -0.5}), *options)[-1]["z"] == approx(-0.7)
    assert run(hung("rod", {"x": 1, "z": 0}), *options)[-1]["z"] == approx(-0.2, abs=0.01)


@pytest.mark.parametrize("more", [{}, {"collisions": {}}, {"ground": {"height": "0.001 * x^2"}},
                                  {"integrator": "rk4"}])
def test_a_swelling_ball_is_lifted(more):
    scenario = world({"name": "e", "when": "t >= 1", "set": {"radius": 1}}, gravity=10, ground={},
                     body={"position": [0, 0, 0.5], "radius": 0.5, "solid": True})
    last = run({**scenario, **more})[-1]
    assert (last["z"], last["vz"]) == approx((1, 0))


@both_kinds
@pytest.mark.parametrize("when", ["az > -5", "az == -5", "drag_fz > 10", "load > 0.5",
                                  "kinetic_energy > 25", "potential_energy < 100 - 200 * log(2)"])
def test_a_condition_reads_columns(options, within, when):
    scenario = world({"name": "e", "when": when}, body={"mass": 2}, gravity=10,
                     forces=[{"type": "linear_drag", "name": "drag", "coefficient": 1}],
                     output={"columns": ["t", "felt=az + 10", "load=felt / 10"]})
    assert times(scenario, "e", *options) == approx([math.log(2)], abs=within)


@both_kinds
def test_a_condition_reads_the_forces_of_contact(options, within):
    scenario = world({"name": "light", "when": "normal_force < 4", "at_start": True},
                     {"name": "pressed", "when": "normal_force > 1"},
                     {"name": "rubbed", "when": "friction_force > 0.25"},
                     body={"mass": 1}, gravity=10, ground={},
                     forces=[{"type": "force", "value": ["t / 10", 0, "2 * t"]}])
    assert times(scenario, "light", *options) == approx([3], abs=within)
    assert times(scenario, "rubbed", *options) == approx([2.5], abs=within)
    assert times(scenario, "pressed", *options) == []


def test_a_set_reads_a_column_and_a_limit_still_holds():
    scenario = world({"name": "cap", "when": "vx > 2", "set": {"vx": 2}, "repeat": True},
                     {"name": "e", "when": "az > 3", "set": {"y": "az"}},
                     forces=[{"type": "acceleration", "value": [1, 0, "t"]}])
    last = run(scenario)[-1]
    assert (last["vx"], last["y"]) == approx((2, 3))


def test_a_joined_body_s_acceleration_includes_its_rod():
    scenario = world({"name": "e", "when": "az > 0"}, gravity=10, duration=0.5,
                     body={"name": "bob", "position": [1, 0, 0]},
                     links=[{"type": "rod", "anchor": [0, 0, 0], "bodies": ["bob"]}])
    assert events(scenario)[0]["z"] == approx(-math.sqrt(1 / 3))  # The tension is 3 g |z|.


@pytest.mark.parametrize("when", ["total(mass) > 1", "total_energy > 1"])
def test_sums_over_bodies_are_refused(when):
    assert "sums over all bodies" in refusal(world({"name": "e", "when": when}))
