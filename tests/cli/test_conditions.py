"""When an event's condition fires: equality, the start, and the last instant."""

import math

import pytest
from pytest import approx

from program import events, refusal, run

ALL_KINDS = ["accurate", "semi_implicit_euler", "rk4"]
STEPS = [1, 0.1, "1/60"]


def times(when, *options, event=None, **scenario):
    """When a repeating event fires, by default for a body that coasts along x at 1 m/s."""
    own = {"name": "own", "when": when, "repeat": True, **(event or {})}
    scenario = {"dt": 1, "duration": 4, "gravity": 0, "bodies": [{"velocity": [1, 0, 0]}],
                **scenario}
    scenario["events"] = [*scenario.get("events", []), own]
    return [row["t"] for row in events(scenario, *options) if row["event"] == "own"]


@pytest.mark.parametrize("dt", STEPS)
@pytest.mark.parametrize("integrator", ALL_KINDS)
@pytest.mark.parametrize("when, expected", [
    ("t % 0.3 == 0", [0.3 * k for k in range(1, 14)]),
    ("t % 0.1 == 0", [0.1 * k for k in range(1, 41)]),
    ("!(t % 0.3)", [0.3 * k for k in range(1, 14)]),
    ("t % 1.5 ? 0 : 1", [1.5, 3]),
    ("x % 0.9144 == 0", [0.9144 * k for k in range(1, 5)]),
    ("(4.55 - x) % 1 == 0", [0.55, 1.55, 2.55, 3.55]),
    ("(x - 1.55) % 1 == 0", [0.55, 1.55, 2.55, 3.55]),
    ("x % 1.1 == 0.45", [0.45, 1.55, 2.65, 3.75]),
    ("floor(x / 1.25) == 2", [2.5]),
    ("2 * floor(x / 1.25) == 3", []),
    ("abs(x - 1.55) == 0", [1.55]),
    ("1 / (x - 1.55) == 0", []),
    ("atan2(1.55 - x, -1) == 0", []),
    ("atan2(1.55 - x, -1) - x == 0", []),
    ("x != 1.55", [1.55]),
    ("x % 1.55 != 0", [0, 1.55, 3.1]),
])
def test_an_equality_fires_once_at_each_arrival(when, expected, integrator, dt):
    found = times(when, dt=dt, integrator=integrator)
    if integrator == "accurate":
        assert found == approx(expected, abs=1e-9)
        return
    # Times are exact. A sum of many steps may put a position that is due on a row on the next.
    latest = (1 / 60 if dt == "1/60" else dt) + (1e-9 if "x" in when else -1e-9)
    assert len(found) == len(expected)
    assert all(-1e-9 < late - time < latest for late, time in zip(found, expected))


@pytest.mark.parametrize("dt", STEPS)
def test_a_pole_of_the_tangent_is_no_arrival(dt):
    assert times("tan(t) == 1", dt=dt) == approx([math.pi / 4, 5 * math.pi / 4])


@pytest.mark.parametrize("integrator", ALL_KINDS)
def test_an_impact_or_a_set_that_jumps_over_zero_is_no_arrival(integrator):
    bouncing = {"gravity": 10, "ground": {"restitution": 0.8}, "bodies": [{"position": [0, 0, 5]}]}
    assert times("vz == 0", dt=0.001, duration=1.9, integrator=integrator, **bouncing) == approx(
        [1.8], abs=0.003)
    turn = {"name": "turn", "when": "t >= 2", "set": {"vx": -1}}
    assert times("vx == 0", integrator=integrator, events=[turn]) == []
    assert times("vx == 0", integrator=integrator, events=[{**turn, "set": {"vx": 0}}]) == [2]


@pytest.mark.parametrize("integrator", ALL_KINDS)
@pytest.mark.parametrize("when, event, expected", [
    ("t >= 0", {}, [0]), ("0 == age", {}, [0]), ("t < 2", {}, [0]),
    ("t >= 0", {"at_start": False}, []),
    ("x >= 0", {}, []), ("x >= 0", {"at_start": True}, [0]), ("x < 0", {"at_start": True}, []),
    ("t >= 0 && x >= 0", {}, [])])
def test_a_condition_that_holds_at_the_start(when, event, expected, integrator):
    assert times(when, event=event, integrator=integrator) == expected


def test_an_emitted_body_starts_at_its_birth():
    emitters = [{"rate": 1, "from": 0.25, "until": 3}]
    assert times("age >= 0", bodies=[], emitters=emitters) == [0.25, 1.25, 2.25]
    assert times("t >= 1", bodies=[], emitters=emitters) == [1, 1.25, 2.25]


@pytest.mark.parametrize("integrator", ALL_KINDS)
@pytest.mark.parametrize("ending", [
    {}, {"bodies": [{"name": "jumper", "position": [0, 0, 300], "lifetime": 1.5}]},
    {"events": [{"name": "late", "when": "t > 1.5", "stop": True}]}])
def test_an_action_whose_condition_is_always_true_is_a_question(ending, integrator):
    scenario = {"dt": 1, "duration": 3, "integrator": integrator,
                "bodies": [{"name": "jumper", "position": [0, 0, 300]}], **ending}
    canopy = {"name": "canopy", "when": "z < 500", "set": {"vz": 0}}
    others = scenario.get("events", [])
    message = refusal({**scenario, "events": [canopy, *others]}, "--final", status=3)
    assert all(word in message for word in ('"canopy"', '"jumper"', "at_start"))
    assert run({**scenario, "events": [{**canopy, "at_start": False}, *others]})[-1]["vz"] < 0
    assert len(run({**scenario, "events": [canopy], "duration": 0})) == 1


@pytest.mark.parametrize("integrator", ALL_KINDS)
def test_a_body_that_stays_on_the_edge_of_a_condition_is_no_question(integrator):
    assert times("z <= 0", event={"stop": True}, ground={}, gravity=10, integrator=integrator) == []


def test_at_start_needs_a_condition():
    event = {"name": "own", "on": "impact", "at_start": True}
    assert "at_start" in refusal({"dt": 1, "steps": 1, "bodies": [{}], "events": [event]})


@pytest.mark.parametrize("integrator", ALL_KINDS)
@pytest.mark.parametrize("when", ["age >= 0.3", "age == 0.3", "age % 0.3 == 0"])
def test_an_event_on_the_last_instant_of_a_life_fires(when, integrator):
    emitters = [{"rate": 10, "until": 1.95, "lifetime": 0.3}]
    found = times(when, dt=0.1, bodies=[], emitters=emitters, integrator=integrator)
    assert found == approx([0.3 + k / 10 for k in range(20)])


def test_a_stop_hides_no_event_of_its_instant():
    assert times("t >= 1.5", events=[{"name": "halt", "when": "t >= 1.5", "stop": True}]) == [1.5]


@pytest.mark.parametrize("integrator", ALL_KINDS)
def test_a_body_that_goes_in_from_a_face_enters(integrator):
    scenario = {"dt": 0.25, "duration": 2, "gravity": 0, "integrator": integrator,
                "regions": {"box": {"shape": "box", "min": [0, -1, -1], "max": [1.1, 1, 1]}},
                "bodies": [{"velocity": [1, 0, 0]}, {"velocity": [-1, 0, 0]}]}
    assert [(row["body"], row["event"]) for row in events(scenario)] == [
        ("body1", "enter"), ("body1", "exit")]


@pytest.mark.parametrize("dt", [1, 0.1, 0.001])
@pytest.mark.parametrize("stiffness, drag", [(1000, 200), (30, 20), (1e5, 1e3)])
def test_a_body_that_creeps_upwards_has_no_apex(dt, stiffness, drag):
    assert not events({"dt": dt, "duration": 40, "bodies": [{"position": [0, 0, -1]}],
                       "forces": [{"type": "spring", "anchor": [0, 0, 5], "stiffness": stiffness},
                                  {"type": "linear_drag", "coefficient": drag}]})


@pytest.mark.parametrize("friction, story", [(0.1, ["apex"]), (2, ["stick"])])
def test_a_block_on_a_slope_has_an_apex_only_if_it_slides_back(friction, story):
    log = events({"dt": 1, "duration": 3, "ground": {"normal": [-1, 0, 1], "friction": friction},
                  "bodies": [{"velocity": [2, 0, 2]}]})
    assert [row["event"] for row in log] == story


@pytest.mark.parametrize("dt", [0.5, 0.1])
@pytest.mark.parametrize("when, count", [
    ("round(t) == 3", 1), ("ceil(t) == 3", 1), ("t % 0.5 == 0 && t % 0.3 == 0", 4),
    ("x == 1.11 || x == 1.12", 2), ("(10 - t) % 0.25 == 0", 24),
    ("atan2(sin(x), cos(x)) == 3.1", 1)])
def test_a_plain_step_keeps_its_arrivals_apart(when, count, dt):
    assert len(times(when, dt=dt, duration=6, integrator="rk4")) == count


WALL = {"walls": [{"point": [3, 0, 0], "normal": [-1, 0, 0], "restitution": 1}], "duration": 5.5}
ABEAM = {"bodies": [{"position": [-1, 2.3, 0], "velocity": [0, -1, 0]}]}


def thrown(speed):
    return {"gravity": 10, "duration": 3, "bodies": [{"velocity": [0, 0, speed]}]}


@pytest.mark.parametrize("dt", [*STEPS, 0.05])
@pytest.mark.parametrize("when, scenario, expected", [
    ("x >= 3", WALL, [3]),
    ("x % 1 == 0", WALL, [1, 2, 3, 4, 5]),
    ("z <= -5", {"gravity": 10, "ground": {"point": [0, 0, -5], "restitution": 0}}, [1]),
    ("t % 0.2 == 0 && t % 0.3 == 0", {}, [0.6 * k for k in range(1, 7)]),
    ("t % 0.2 == 0 || t % 0.3 == 0", {"duration": 0.65}, [0.2, 0.3, 0.4, 0.6]),
    ("t % 0.1 == 0 && t <= 0.3", {}, [0.1, 0.2, 0.3]),
    ("t % 0.1 == 0 && t > 0.3", {"duration": 0.65}, [0.4, 0.5, 0.6]),
    ("z == 20", thrown(20), [2]),
    ("speed == 0", thrown(17), [1.7]),
    ("x == 0.2", {"gravity": 10, "ground": {"friction": 0.25}}, [0.4]),
    ("sin(2 * pi * t) == 1", {}, [0.25, 1.25, 2.25, 3.25]),
    ("hypot(x - 3.3, y) == 0", {}, [3.3]),
    ("(x - 3.3)^2 == 0", {}, [3.3]),
    ("sqrt(abs(x - 3)) == 0", {}, [3]),
    ("tan(7 * t) == 0", {}, [math.pi * k / 7 for k in range(1, 9)]),
    ("atan2(y, x) == pi", ABEAM, [2.3]),
    ("atan2(y, x) > 3.14", ABEAM, [2.3 + math.tan(3.14)]),
    ("atan2(y, x) % (pi / 2) == 0", {"bodies": [{"path": ["cos(2 * t)", "sin(2 * t)", 0]}]},
     [math.pi * k / 4 for k in range(1, 6)])])
def test_a_touch_or_a_coincidence_fires_once(when, scenario, expected, dt):
    assert times(when, **scenario, dt=dt) == approx(expected, abs=1e-6)


@pytest.mark.parametrize("dt", [1, 0.1, 0.01, "1/60"])
def test_a_periodic_event_that_acts_skips_nothing_late_in_a_run(dt):
    assert len(times("t % 0.2 == 0", event={"set": {"vy": "vy + 1"}}, dt=dt, duration=60)) == 300


@pytest.mark.parametrize("when, expected", [
    ("exp(400 - 800 * t) < 1", 0.5), ("((x - 0.55) / 0.0005)^8 < 1", 0.5495),
    ("(100 * x - 55)^6 < 1", 0.54)])
def test_a_condition_that_falls_by_many_orders_is_located(when, expected):
    assert times(when, duration=1) == approx([expected], abs=1e-12)


def test_the_tip_of_a_v_is_found_wherever_it_falls():
    for tip in [0.003 + k / 97 for k in range(97)]:
        assert times(f"hypot(x - {tip}, y) < 1e-7", duration=1) == approx([tip], abs=2e-7)


@pytest.mark.parametrize("dt", STEPS)
@pytest.mark.parametrize("rate", [5, 500])
@pytest.mark.parametrize("wind, when", [(3, "vx > 3"), (0, "vx < 0")])
def test_a_velocity_never_passes_the_wind_that_it_settles_on(wind, when, rate, dt):
    drag = {"type": "linear_drag", "coefficient": rate, "wind": [wind, 0, 0]}
    assert times(when, dt=dt, duration=100, forces=[drag]) == []


@pytest.mark.parametrize("dt", STEPS)
def test_a_condition_follows_the_velocity_of_a_fast_path(dt):
    bodies = [{"path": ["sin(20 * t)", 0, 0]}]
    assert len(times("vx < -19", dt=dt, duration=10, bodies=bodies)) == 32


def test_a_condition_reads_a_force_as_blended_on_a_boundary():
    scenario = {"dt": 1, "duration": 3, "gravity": 10, "bodies": [{"velocity": [0, 0, 5]}],
                "forces": [{"type": "force", "name": "lift", "value": [0, 0, "vz < 0 ? 30 : 0"]}],
                "events": [{"name": "held", "when": "t > 2 && abs(lift_fz - 10) < 1e-6"}]}
    assert [row["t"] for row in events(scenario) if row["event"] == "held"] == [approx(2)]
    assert run(scenario, "--columns", "lift_fz")[-1]["lift_fz"] == approx(10)
    scenario["forces"][0]["value"][2] = "vz < 0 ? 30 - 8 * t : 0"  # It lets go at t = 2.5.
    assert run(scenario)[-1]["vz"] == approx(-1)
