"""Events, and the guards that locate them."""

import math

import pytest
from pytest import approx

from program import events, refusal, run

G = 9.80665


def coasting(*own, **more):
    return {"dt": 1, "duration": 4, "gravity": 0, "bodies": [{"velocity": [1, 0, 0]}],
            "events": list(own), **more}


def story(scenario, *options):
    return [(row["event"], approx(row["t"], abs=1e-9)) for row in events(scenario, *options)]


def test_the_life_of_a_block():
    scenario = {"dt": 1, "duration": 9, "gravity": 10, "ground": {"friction": 0.5},
                "forces": [{"type": "force", "value": ["t - 1", 0, 0], "from": 1},
                           {"type": "force", "value": [0, 0, 11], "from": 7.25}],
                "bodies": [{"position": [0, 0, 1.25]}]}
    assert story(scenario) == [("impact", 0.5), ("stick", 0.5), ("slip", 6), ("lift_off", 7.25)]


def test_the_starting_state_is_no_event():
    scenario = {"dt": 0.1, "steps": 2, "bodies": [{}],
                "regions": {"low": {"shape": "half_space", "point": [0, 0, 1]}},
                "events": [{"name": "level", "when": "z == 0"}, {"name": "low", "when": "z < 1"}]}
    assert story(scenario) == []


@pytest.mark.parametrize("condition", ["t >= 2", "t > 2", "t == 2", "x >= 2 && vx > 0"])
def test_a_stop_on_a_row_belongs_to_that_row(condition):
    last = run(coasting({"name": "halt", "when": condition, "stop": True}), "--dt", 0.5)[-1]
    assert (last["step"], last["t"]) == (4, approx(2, abs=1e-15))


def test_an_event_fires_once_unless_it_repeats():
    tick = {"name": "tick", "when": "sin(10 * x) > 0.999"}
    first = math.asin(0.999) / 10
    assert story(coasting(tick)) == [("tick", first)]
    assert story(coasting({**tick, "repeat": True})) == [
        ("tick", first + k * math.pi / 5) for k in range(7)]


def test_set_reads_the_state_before_the_event():
    scenario = coasting({"name": "turn", "when": "x > 1.5", "set": {"vx": "-vy", "vy": "vx"}})
    last = run(scenario)[-1]
    assert (last["x"], last["y"]) == approx((1.5, 2.5))


def test_set_on_an_impact_overrules_the_rebound():
    scenario = {"dt": 1, "steps": 1, "gravity": 8, "ground": {},
                "bodies": [{"position": [0, 0, 1]}],
                "events": [{"name": "kick", "on": "impact", "set": {"vz": "-2 * vz"}}]}
    assert run(scenario)[-1]["vz"] == approx(4)


def test_a_detail_picks_one_wall():
    walls = [{"name": "east", "point": [1, 0, 0], "normal": [-1, 0, 0]},
             {"name": "west", "point": [-1, 0, 0], "normal": [1, 0, 0]}]
    scenario = coasting({"name": "home", "on": "impact", "detail": "west", "stop": True},
                        walls=walls)
    assert story(scenario) == [("impact", 1), ("impact", 3), ("home", 3)]
    assert run(scenario)[-1]["vx"] == -1


def test_a_plain_integrator_tests_events_after_each_step():
    scenario = coasting({"name": "mark", "when": "x == 1.5"}, integrator="rk4")
    assert story(scenario) == [("mark", 2)]


def test_two_crossings_in_one_step_come_in_order():
    scenario = coasting({"name": "late", "when": "t >= 1", "set": {"mass": 2}},
                        {"name": "early", "when": "x >= 0.999", "set": {"mass": 3}})
    assert story(scenario) == [("early", 0.999), ("late", 1)]


def test_a_path_has_events_too():
    scenario = {"dt": 1, "steps": 4, "gravity": 0, "ground": {},
                "bodies": [{"path": [0, 0, "0.5 + sin(2 * t)"]}]}
    assert story(scenario) == [("impact", 7 * math.pi / 12), ("lift_off", 11 * math.pi / 12)]


@pytest.mark.parametrize("pulse, impulse", [
    ("abs(x - 2.3) < 0.005", 0.01), ("t % 1 < 0.001", 0.004), ("floor(t * 1000) == 2500", 0.001),
    ("max(0, 0.01 - abs(t - 1.5))", 1e-4), ("x > 3 ? 1.5 * sqrt(x - 3) : 0", 1)])
def test_no_jump_or_kink_in_a_formula_is_stepped_over(pulse, impulse):
    scenario = coasting(forces=[{"type": "force", "value": [0, pulse, 0]}])
    assert run(scenario)[-1]["vy"] == approx(impulse, rel=1e-7)


def test_a_body_at_the_top_of_an_updraft_stays_there_until_it_fails():
    scenario = {"dt": 0.1, "duration": 21, "regions": {"low": {"shape": "half_space"}},
                "forces": [{"type": "acceleration", "value": [0, 0, "t < 20 ? 25 : 0"],
                            "region": "low"},
                           {"type": "linear_drag", "coefficient": 2}],
                "bodies": [{"position": [0, 0, 1], "velocity": [4, 0, 0]}]}
    rows = run(scenario)
    assert (rows[199]["x"], rows[199]["z"], rows[199]["vz"]) == approx((2, 0, 0), abs=1e-9)
    assert rows[-1]["vz"] == approx(-G / 2 * (1 - math.exp(-2)), abs=1e-8)


def test_friction_written_as_a_formula_stops_on_each_axis():
    scenario = {"dt": 1, "steps": 5, "gravity": 0, "bodies": [{"velocity": [2, -3, 0]}],
                "forces": [{"type": "force", "value": ["1 - 2 * sign(vx)", "-sign(vy)", 0]}]}
    last = run(scenario)[-1]
    assert [last[name] for name in ("x", "y", "vx", "vy")] == approx([2, -4.5, 0, 0], abs=1e-12)


def test_chatter_while_sliding_is_resolved():
    # Pushed towards x = 0 from both sides, the block slides along that line as if it were free.
    scenario = {"dt": 0.5, "steps": 2, "gravity": 10, "ground": {"friction": 0.2},
                "forces": [{"type": "force", "value": ["x > 0 ? -5 : 7", 0, 0]}],
                "bodies": [{"velocity": [1e-4, 3, 0]}]}
    last = run(scenario)[-1]
    assert (last["x"], last["y"], last["vy"]) == approx((0, 2, 1), abs=1e-7)


def test_events_that_set_one_another_off_end_with_a_message():
    scenario = coasting(
        {"name": "back", "when": "t > 1 && vx > 0", "set": {"vx": -1}, "repeat": True},
        {"name": "forth", "when": "vx < 0", "set": {"vx": 1}, "repeat": True})
    assert 'body "body1" at t=1: it chatters' in refusal(scenario, "--final", status=3)


def test_a_fall_into_a_singularity_is_not_guessed_at():
    scenario = {"dt": 0.1, "duration": 2, "gravity": 0, "bodies": [{"position": [1, 0, 0]}],
                "forces": [{"type": "attractor", "strength": 1}]}
    message = refusal(scenario, "--final", status=3)
    assert "t=1.1107207" in message and "forces[0] (attractor)" in message


def test_a_damped_body_settles_on_an_attractor():
    scenario = {"dt": 0.1, "duration": 8, "gravity": 0, "bodies": [{"position": [1, 0, 0]}],
                "forces": [{"type": "attractor", "strength": 5, "min_distance": 0.5},
                           {"type": "linear_drag", "coefficient": 8}]}
    assert run(scenario)[-1]["x"] == approx(0, abs=1e-9)


def test_a_stiff_spring_that_starts_on_its_anchor():
    scenario = {"dt": 1, "steps": 1, "gravity": 0, "bodies": [{"velocity": [3, 4, 0]}],
                "forces": [{"type": "spring", "stiffness": 6, "damping": 7}]}
    assert run(scenario)[-1]["y"] == approx(0.8 * (math.exp(-1) - math.exp(-6)), rel=1e-8)


@pytest.mark.parametrize("integrator", ["accurate", "euler"])
@pytest.mark.parametrize("more", [{}, {"ground": {}}])
def test_the_first_row_of_a_kinematic_body_is_on_its_path(integrator, more):
    body = {"position": [1, 0, 0], "path": ["cos(t)", "sin(3*t)", 0]}
    first = run(coasting(bodies=[body], integrator=integrator, **more))[0]
    assert (first["x"], first["vy"]) == (2, 3)


@pytest.mark.parametrize("rate", [57, 200, 395, 200 * math.pi])
def test_a_switch_on_a_wave_far_faster_than_dt_is_never_missed(rate):
    wave, start = f"sin({rate} * t)", math.asin(0.9)
    rises = [time for turn in range(500) if (time := (start + 2 * math.pi * turn) / rate) < 4]
    expected = [("peak", time) for time in rises]
    assert story(coasting({"name": "peak", "when": f"{wave} > 0.9", "repeat": True})) == expected
    assert story(coasting({"name": "peak", "when": "x > 0.9", "repeat": True},
                          bodies=[{"path": [wave, 0, 0]}])) == expected
    pushed = coasting(forces=[{"type": "force", "value": [0, f"sin({rate} * x) > 0.9", 0]}])
    pushing = sum(min((math.pi - 2 * start) / rate, 4 - time) for time in rises)
    assert run(pushed)[-1]["vy"] == approx(pushing, abs=1e-9)


def test_a_body_falls_from_the_anchor_of_a_stiff_spring_with_a_rest_length():
    spring = {"type": "spring", "stiffness": 1e5, "rest_length": 1, "damping": 100}
    last = run({"dt": 1, "steps": 1, "forces": [spring], "bodies": [{}]})[-1]
    assert abs(abs(last["z"]) - 1) == approx(G / 1e5, abs=1e-9)


@pytest.mark.parametrize("dt", [1, 0.1, "1/60", 0.01])
def test_an_equality_that_turns_the_body_back_fires_once_each_time(dt):
    bounce = {"name": "bounce", "when": "z == 0", "repeat": True, "set": {"vz": "-0.9 * vz"}}
    log = events({"dt": dt, "duration": 7, "bodies": [{"position": [0, 0, 1]}], "events": [bounce]})
    fall = math.sqrt(2 / G)
    assert [row["t"] for row in log if row["event"] == "bounce"] == approx(
        [fall * (19 - 18 * 0.9**n) for n in range(16)])


@pytest.mark.parametrize("dt", [1, 0.1, 0.01])
def test_a_body_that_has_settled_on_a_spring_has_no_more_apexes(dt):
    spring = {"type": "spring", "stiffness": 1e4, "damping": 100}
    log = events({"dt": dt, "duration": 20, "forces": [spring], "bodies": [{}]})
    assert log[0]["t"] == approx(2 * math.pi / math.sqrt(7500))
    assert log[-1]["t"] < 1


@pytest.mark.parametrize("dt", [1, 0.1, 0.01])
@pytest.mark.parametrize("ending", [
    {"ground": {"friction": 0}},
    {"events": [{"name": "lands", "when": "z <= 0", "stop": True}]}])
def test_a_force_needs_no_value_beyond_where_a_body_can_go(dt, ending):
    last = run({"dt": dt, "duration": 2, "forces": [{"type": "force", "value": ["sqrt(z)", 0, 0]}],
                "bodies": [{"position": [0, 0, 2]}], **ending})[-1]
    assert (last["z"], last["vx"]) == approx((0, math.pi / 4 * math.sqrt(8 / G)), abs=1e-8)


def test_a_ball_bounces_to_rest_under_a_power_law_wind():
    air = {"type": "fluid", "medium": "air", "wind": ["5 * (z / 10)^(1/7)", 0, 0]}
    scenario = {"duration": 4, "ground": {"restitution": 0.8}, "forces": [air],
                "bodies": [{"radius": 0.01, "density": 50, "position": [0, 0, 1]}]}
    coarse, fine = (run({**scenario, "dt": dt})[-1] for dt in (1, 0.01))
    assert (coarse["z"], coarse["vx"], coarse["vz"]) == (0, 0, 0)
    assert coarse["x"] == approx(fine["x"]) and coarse["x"] > 0.5


@pytest.mark.parametrize("dt", [0.1, 1])
def test_a_body_pinned_to_a_sphere_goes_round_it(dt):
    # Pushed out from inside and in from outside, it circles at the speed that it started with.
    push = "(hypot(x, y) < 2 ? 50 : -50)"
    scenario = {"dt": dt, "duration": 3, "gravity": 0,
                "forces": [{"type": "force", "value": [f"{push} * x", f"{push} * y", 0]}],
                "bodies": [{"position": [2, 0, 0], "velocity": [0, 4, 0]}]}
    last = run(scenario)[-1]
    assert (last["x"], last["y"]) == approx((2 * math.cos(6), 2 * math.sin(6)), abs=1e-7)


@pytest.mark.parametrize("dt", [1, 0.1, 0.3])
def test_an_equality_fires_once_at_an_impact_that_falls_on_a_row(dt):
    scenario = {"dt": dt, "duration": 3.6, "gravity": 10, "ground": {"restitution": 1},
                "bodies": [{"position": [0, 0, 5]}],
                "events": [{"name": "lands", "when": "z == 0", "repeat": True}]}
    assert [time for name, time in story(scenario) if name == "lands"] == [1, 3]


@pytest.mark.parametrize("integrator", ["euler", "verlet", "rk4"])
def test_a_plain_step_strikes_the_convex_side_of_a_hill(integrator):
    scenario = {"dt": 0.002, "duration": 0.6, "ground": {"height": "0.3 * sin(x)"},
                "bodies": [{"position": [53.5, 0, 1.32], "velocity": [18.35, 0, 0]}]}
    exact, plain = (events(scenario, "--integrator", name) for name in ("accurate", integrator))
    assert plain[0]["event"] == exact[0]["event"] == "impact"
    assert plain[0]["t"] == approx(exact[0]["t"], abs=0.003)
