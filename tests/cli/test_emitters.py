"""When emitted bodies are born, what they are called, and how they start and end."""

import math
from fractions import Fraction

import pytest
from program import events, refusal, run
from pytest import approx
from scipy.stats import kstest

G = 9.80665
PLAIN = ["semi_implicit_euler", "euler", "verlet", "rk4"]
SPRAY = {"name": "jet", "rate": 7, "from": 0.13, "until": 2, "lifetime": "uniform(0.2, 0.9)",
         "velocity": {"speed": "normal(9, 1)", "elevation": 60, "spread": 20}}


def scenario(*emitters, **keys):
    return {"dt": 0.1, "duration": 3, "emitters": list(emitters), **keys}


def logged(case, kind, *options):
    return [row for row in events(case, *options) if row["event"] == kind]


def birth_times(emitter, **keys):
    births = logged(scenario({"name": "jet", **emitter}, **keys), "birth")
    assert [row["body"] for row in births] == [f"jet.{index}" for index in range(len(births))]
    return [row["t"] for row in births]


@pytest.mark.parametrize("dt", ["1/60", 0.07, 1, 3])
def test_births_follow_the_rate_at_any_step(dt):
    assert birth_times(SPRAY, dt=dt) == approx([0.13 + k / 7 for k in range(14)], abs=1e-14)


@pytest.mark.parametrize("dt", ["1/60", 1, 3])
def test_whole_lives_are_the_same_at_any_step(dt):
    def lives(step):
        rows = run(scenario(SPRAY, dt=step), "--final", "--columns", "body,t,age,x,y,z,vz")
        return {row.pop("body"): row for row in rows}

    assert lives(dt) == {name: approx(row, abs=1e-11) for name, row in lives(0.1).items()}


@pytest.mark.parametrize("start, until, count", [(0, 1, 10), (0.1, 0.8, 7), (0.7, 0.8, 1)])
def test_no_birth_falls_on_until(start, until, count):
    assert len(birth_times({"rate": 10, "from": start, "until": until})) == count


def test_bursts_and_the_rate_share_one_numbering_in_order_of_birth():
    bursts = [{"time": 1, "count": 2}, {"time": 0.25, "count": 1}, {"time": 0.3, "count": 0},
              {"time": 2.5, "count": 1}, {"time": 9, "count": 5}]
    assert birth_times({"rate": 2, "until": 1.6, "bursts": bursts}) == [
        0, 0.25, 0.5, 1, 1, 1, 1.5, 2.5]


def test_a_body_flies_from_its_exact_birth_to_its_exact_end():
    jet = {"name": "jet", "rate": 3, "until": 2, "lifetime": 0.45, "velocity": ["i", 0, 5]}
    rows = run(scenario(jet))
    for index in range(6):
        own = [row for row in rows if row["body"] == f"jet.{index}"]
        assert own[0]["step"] == math.ceil(index * 10 / 3)
        assert own[-1]["t"] == approx(index / 3 + 0.45, abs=1e-14)
        for row in own:
            age = row["t"] - index / 3
            assert [row["x"], row["z"]] == approx([index * age, 5 * age - G * age**2 / 2])


def test_a_life_within_one_step_gives_one_row():
    jet = {"bursts": [{"time": 0.12, "count": 1}], "lifetime": 0.05, "velocity": [2, 0, 0]}
    assert run(scenario(jet), "--columns", "step,t,x") == [approx({"step": 2, "t": 0.17, "x": 0.1})]


def test_a_lifetime_that_ends_on_a_row_ends_there():
    jet = {"rate": 10, "until": 2, "lifetime": 0.7}
    steps = [row["step"] for row in run(scenario(jet), "--final")]
    assert steps == [index + 7 for index in range(20)]


@pytest.mark.parametrize("integrator", PLAIN)
def test_plain_integrators_start_a_body_on_the_next_row(integrator):
    case = scenario({"name": "jet", "rate": 4, "until": 1.1, "velocity": [1, 0, 0]},
                    integrator=integrator)
    firsts = {row["body"]: row for row in reversed(run(case))}
    assert [firsts[f"jet.{index}"]["step"] for index in range(5)] == [0, 3, 5, 8, 10]
    assert all(row["x"] == 0 and row["vz"] == 0 for row in firsts.values())


@pytest.mark.parametrize("integrator", PLAIN)
def test_a_birth_every_frame_lives_a_whole_number_of_frames(integrator):
    case = scenario({"rate": 60, "until": 2, "lifetime": 0.5}, integrator=integrator, dt="1/60")
    assert [row["step"] for row in run(case, "--final")] == [index + 30 for index in range(120)]


def test_forces_see_the_age_and_the_clock():
    case = scenario({"bursts": [{"time": 0.55, "count": 1}]},
                    forces=[{"type": "acceleration", "value": ["age", "t", 0]}])
    last = run(case)[-1]
    assert [last["vx"], last["vy"]] == approx([2.45**2 / 2, (9 - 0.55**2) / 2])


def test_the_run_waits_for_a_late_burst_and_ends_with_it():
    jet = {"bursts": [{"time": 0, "count": 1}, {"time": 500, "count": 1}], "lifetime": 1}
    rows = run(scenario(jet, dt=1, duration=1e9))
    assert [row["t"] for row in rows] == [0, 1, 500, 501]


def test_emitted_bodies_come_after_listed_ones_in_each_step():
    case = scenario({"name": "a", "rate": 4, "from": 0.1}, {"name": "b", "rate": 4}, dt=0.5,
                    duration=0.5, bodies=[{"name": "rock"}])
    assert [row["body"] for row in run(case) if row["step"] == 1] == [
        "rock", "b.0", "a.0", "b.1", "a.1", "b.2"]


def test_many_emitters_give_birth_in_order_of_time_and_then_as_listed():
    rates = [3, 10, 1, 5, 10, 2, 7, 30, 6, 15, 4]
    emitters = [{"name": f"e{number}", "rate": rate, "from": 0.1, "until": 2.1}
                for number, rate in enumerate(rates)]
    births = sorted((Fraction(index, rate), number, index)
                    for number, rate in enumerate(rates) for index in range(2 * rate))
    assert ([row["body"] for row in run(scenario(*emitters), "--final")]
            == [f"e{number}.{index}" for _, number, index in births])


def test_other_emitters_and_threads_change_nothing_of_a_body():
    crowd = scenario({**SPRAY, "name": "mist", "rate": 900}, SPRAY, bodies=[{"name": "rock"}])
    assert run(crowd, "--body", "jet", "--threads", 3) == run(scenario(SPRAY), "--threads", 1)


def test_one_emitted_body_can_be_chosen_by_a_force():
    case = scenario({"name": "jet", "rate": 1, "until": 3},
                    forces=[{"type": "acceleration", "value": [1, 0, 0], "bodies": ["jet.1"]}])
    assert [row["vx"] for row in run(case, "--final")] == approx([0, 2, 0])


@pytest.mark.parametrize("axis, across", [([0, 0, 1], [1, 0, 0]), ([-1, 0, 0], [0, 1, 0]),
                                          ([2 / 3, 1 / 3, -2 / 3], [1 / 3, 2 / 3, 2 / 3])])
@pytest.mark.parametrize("spread", [5, 180])
def test_a_cone_is_filled_evenly(axis, across, spread):
    """Archimedes: on a sphere, equal steps of height hold equal areas."""
    jet = {"bursts": [{"time": 0, "count": 3000}],
           "velocity": {"speed": 1, "direction": axis, "spread": spread}}
    third = [axis[k - 2] * across[k - 1] - axis[k - 1] * across[k - 2] for k in range(3)]
    rows = run(scenario(jet, gravity=0, duration=0.1), "--final", "--columns", "vx,vy,vz")
    parts = [[sum(a * b for a, b in zip(row.values(), unit)) for unit in (axis, across, third)]
             for row in rows]
    assert all(math.hypot(*part) == approx(1) for part in parts)
    heights = [(1 - part[0]) / (1 - math.cos(math.radians(spread))) for part in parts]
    turns = [math.atan2(part[1], part[2]) / math.tau % 1 for part in parts]
    assert max(heights) <= 1
    # The difference, wrapped round, would be uneven if the two draws were one.
    for sample in (heights, turns, [(a - b) % 1 for a, b in zip(heights, turns)]):
        assert kstest(sample, "uniform").pvalue > 0.001


def test_an_emitter_needs_a_rate_or_bursts():
    assert '"rate" or "bursts"' in refusal(scenario({"name": "jet"}))
