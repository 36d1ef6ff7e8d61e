"""Launch rails, and thrust."""

import math

import pytest
from pytest import approx

from program import events, read_rows, refusal, run, trajsim

SLOPE = {"length": 3, "elevation": 30}


def launch(thrust, body=None, **more):
    return {"dt": 0.5, "duration": 3, "gravity": 10,
            "forces": [{"type": "thrust", "value": thrust}],
            "bodies": [{"mass": 2, "rail": SLOPE, **(body or {})}], **more}


def exits(scenario, *options):
    return [row["t"] for row in events(scenario, *options) if row["event"] == "rail_exit"]


@pytest.mark.parametrize("options, within", [
    ((), 1e-9), (("--integrator", "rk4", "--dt", "0.001"), 2e-3),
    (("--integrator", "verlet", "--dt", "0.001"), 2e-3),
    (("--integrator", "euler", "--dt", "0.001"), 4e-3)])
def test_a_body_waits_until_thrust_beats_its_weight(options, within):
    # From t = 0.5 the distance is 10 (t - 0.5)^3 / 6.
    scenario = launch("20 * t", ground={})
    assert exits(scenario, *options) == [approx(0.5 + 1.8 ** (1 / 3), abs=within)]
    assert all(row["x"] == 0 for row in run(scenario, *options) if row["t"] < 0.5)


def test_a_stalled_body_stays_and_can_go_on():
    scenario = launch("t < 0.5 || t > 2 ? 16 : 0", duration=4)
    assert [row["z"] for row in run(scenario)[2:5]] == approx([0.3] * 3)
    assert exits(scenario) == [approx(2 + math.sqrt(2 * 2.4 / 3))]


def test_the_rail_takes_up_a_velocity_across_it():
    scenario = launch(0, {"velocity": [2, 5, 7], "rail": {"length": 3}})
    assert exits(scenario) == [approx(1.5)]
    assert run(launch(0, {"velocity": [-2, 0, 0], "rail": {"length": 3}}))[-1]["x"] == 0


@pytest.mark.parametrize("ground", [{}, {"height": "0.1 * abs(x)"}])
def test_surfaces_act_only_after_the_rail(ground):
    silo = {"position": [0, 0, -1], "rail": {"length": 2, "elevation": 80}}
    names = [row["event"] for row in events(launch("t < 1 ? 40 : 0", silo, ground=ground,
                                                   duration=6))]
    assert names[:3] == ["rail_exit", "apex", "impact"]
    silo["rail"]["length"] = 0.5
    assert "behind the ground" in refusal(launch(40, silo, ground=ground), status=3)


def test_each_emitted_body_has_its_own_rail():
    scenario = launch(0, bodies=[], emitters=[
        {"rate": 1, "until": 2, "velocity": [4, 0, 0], "rail": {"length": "1 + i"}}])
    assert exits(scenario) == approx([0.25, 1.5])


def test_a_sweep_varies_the_rail():
    scenario = launch(14, {"rail": {"length": "long", "elevation": 30}}, parameters={"long": 1})
    rows = read_rows(trajsim("sweep", "-", "--vary", "long=1,4", "--at", "rail_exit",
                             "--columns", "t", stdin=scenario).stdout)
    assert [row["t"] for row in rows] == approx([1, 2])


def test_a_spring_pulls_a_body_along_its_rail():
    scenario = {"dt": 1, "duration": 4, "gravity": 0,
                "bodies": [{"name": "a", "rail": {"length": 9}},
                           {"name": "b", "position": [1, 5, 0], "fixed": True}],
                "links": [{"type": "spring", "bodies": ["a", "b"], "stiffness": 1, "length": 0}]}
    last = run(scenario, "--body", "a")[-1]
    assert (last["x"], last["y"], last["vx"]) == approx((2, 0, 0))


def test_an_own_event_may_be_called_rail_exit():
    own = [{"name": "rail_exit", "when": "x > 1"},
           {"name": "next", "on": "rail_exit", "delay": 0.5}]
    scenario = {"dt": 1, "duration": 2, "bodies": [{"velocity": [1, 0, 0]}], "events": own}
    assert [row["t"] for row in events(scenario)] == approx([1, 1.5])


def test_what_a_rail_cannot_do_is_refused():
    assert "rail" in refusal(launch(1, {"fixed": True}))
    assert "rail" in refusal(launch(1, {"radius": 1, "count": 2}, collisions={}))
    move = [{"name": "move", "when": "t > 1", "set": {"x": 5}}]
    assert "on its rail" in refusal(launch(1, events=move), status=3)
    assert "rail" in trajsim("predict", "-", stdin=launch(1), status=2).stderr


def test_thrust_lifts_a_body_off_the_ground():
    scenario = launch("20 * t", bodies=[{"mass": 2}], ground={})
    assert run(scenario)[-1]["z"] == approx(10 * 2 ** 3 / 6)


def test_thrust_takes_the_wind_of_the_fluid():
    def fluid(wind, **more):
        return {"type": "fluid", "density": 0, "wind": wind, **more}

    scenario = launch(2, gravity=0, bodies=[{"name": "a", "area": 1}, {"name": "b", "area": 1}])
    scenario["forces"] += [fluid([1, 0, 0], bodies=["a"]), fluid([0, 1, 0], bodies=["b"])]
    a, b = run(scenario, "--final")
    assert (a["vx"], a["vy"], b["vx"], b["vy"]) == approx((-6, 0, 0, -6))
    scenario["forces"].append(fluid([0, 1, 0]))
    assert 'its own "wind"' in refusal(scenario)


@pytest.mark.parametrize("dt", [1, 0.13])
@pytest.mark.parametrize("gravity, velocity, end", [
    (0, [3, 0, 4], (0.375, 0.5)), (10, [0, 0, -4], (0, -0.8)), (10, [0, 0, 0], (0, 0))])
def test_a_retro_rocket_stops_a_body_and_holds_it(dt, gravity, velocity, end):
    last = run(launch(-20, dt=dt, gravity=gravity, bodies=[{"velocity": velocity}]))[-1]
    assert (last["x"], last["z"], last["vz"]) == approx((*end, 0), abs=1e-7)


@pytest.mark.parametrize("dt", [1, 0.1])
def test_a_rocket_with_no_rail_climbs_straight_from_a_round_earth(dt):
    scenario = launch(30, dt=dt, bodies=[{}], ground={}, earth={"latitude": 45, "longitude": 10})
    del scenario["gravity"]
    last = run(scenario)[-1]
    assert (last["y"], last["z"]) == approx((0, (30 - 9.8062) * 3 ** 2 / 2), abs=2e-3)


def test_thrust_starts_a_body_that_has_friction_of_its_own():
    scenario = launch(30, bodies=[{}])
    scenario["forces"].append({"type": "force", "value": [0, 0, "-2 * vz / speed"]})
    assert run(scenario)[-1]["z"] == approx(18 * 3 ** 2 / 2)
