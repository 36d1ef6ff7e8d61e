"""`accurate` steps over nothing: no pulse, wave or close pass."""

import math
import random

import pytest
from pytest import approx

from program import SEEDS, events, run

# Each is a formula of u, and its integral over all u.
PULSES = [
    ("exp(-u^2)", math.sqrt(math.pi)), ("exp(-u^8)", 2 * math.gamma(1 + 1 / 8)),
    ("1 / cosh(u)^2", 2), ("1 - tanh(u)^2", 2), ("tanh(u + 3) - tanh(u - 3)", 12),
    ("1 / (1 + u^8)", math.pi / 4 / math.sin(math.pi / 8)),
    ("2^(-u * u)", math.sqrt(math.pi / math.log(2))),
    ("exp(-u^2) * cos(3 * u)", math.sqrt(math.pi) * math.exp(-9 / 4)),
]


def sideways(push, **more):
    return {"dt": 1, "duration": 4, "gravity": 0, "bodies": [{"velocity": [10, 0, 0]}],
            "forces": [{"type": "acceleration", "value": [0, push, 0]}], **more}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_pulse_gives_its_integral(seed):
    draw = random.Random(seed)
    shape, area = draw.choice(PULSES)
    width, middle = 10 ** draw.uniform(-4, -1.7), draw.uniform(1.2, 2.8)
    u = draw.choice([f"((t - {middle}) / {width})", f"((x - {10 * middle}) / {10 * width})"])
    pulse = f"({shape.replace('u', u)}) / {width}"
    scenario = sideways(pulse, dt=draw.choice([4, 1, 0.1, "1/60"]))
    if "x" not in u and draw.random() < 0.5:
        scenario["bodies"] = [{}]
    assert run(scenario)[-1]["vy"] == approx(area, rel=1e-7)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_wave_gives_its_integral(seed):
    draw = random.Random(seed)
    # Multiples of 90 turns a step look constant at every stage.
    rate = 2 * math.pi * draw.choice([90, 180, draw.uniform(1, 200)])
    phase = draw.uniform(0, 6)
    angle = f"{rate} * {draw.choice(['t', 'x / 10'])} + {phase}"
    last = run(sideways(f"cos({angle})", duration=1))[-1]
    assert (last["vy"], last["y"]) == approx(
        ((math.sin(rate + phase) - math.sin(phase)) / rate,
         (math.cos(phase) - math.cos(rate + phase)) / rate**2 - math.sin(phase) / rate), abs=1e-7)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_pulse_sets_off_a_condition_and_moves_a_resting_block(seed):
    draw = random.Random(seed)
    width, middle = 10 ** draw.uniform(-4, -1.7), draw.uniform(1.2, 2.8)
    pulse = f"20 * exp(-((t - {middle}) / {width})^2)"
    log = events(sideways(pulse, gravity=10, ground={"friction": 0.5}, bodies=[{}],
                          events=[{"name": "high", "when": f"{pulse} > 10", "repeat": True}]))
    assert [row["event"] for row in log] == ["slip", "high", "stick"]
    assert [row["t"] for row in log[:2]] == approx(
        [middle - width * math.sqrt(math.log(ratio)) for ratio in (4, 2)], abs=1e-9 * width + 1e-14)


@pytest.mark.parametrize("miss", [1e-2, 1e-4])
def test_a_close_pass_by_the_anchor_of_a_spring_is_felt(miss):
    # The damping c v cos^2 drops out near the anchor, which saves the speed c * pi * miss.
    spring = {"type": "spring", "stiffness": 0, "damping": 1e-3}
    passes = [run({"dt": 1, "steps": 1, "gravity": 0, "forces": [spring], "tolerance": 1e-13,
                   "bodies": [{"position": [-555, y, 0], "velocity": [1000, 0, 0]}]})[-1]["vx"]
              for y in (0, miss)]
    assert passes[1] - passes[0] == approx(1e-3 * math.pi * miss, rel=1e-2)


def test_a_pulse_is_felt_by_a_body_that_is_pinned():
    lift = {"type": "acceleration",
            "value": [0, "z < 0 ? 100 * exp(-((t - 2.55) / 0.01)^2) : 0", "z < 0 ? 20 : 0"]}
    scenario = {"dt": 1, "duration": 4, "gravity": 10, "forces": [lift], "bodies": [{}]}
    assert run(scenario)[-1]["vy"] == approx(
        math.sqrt(math.pi) / 2)


@pytest.mark.parametrize("dt", [1, 0.01])
@pytest.mark.parametrize("push, speed", [("sqrt(t)", 16 / 3), ("t^8", 4**9 / 9),
                                         ("t > 1 ? (t - 1)^0.25 : 0", 3**1.25 / 1.25),
                                         ("t > 0 ? sin(t) / t : 1", 1.7582031389490531),
                                         ("t < 2 ? sin(t - 2) / (t - 2) : 0", 1.6054129768026949)])
def test_a_push_from_rest_need_not_be_smooth_where_it_starts(push, speed, dt):
    assert run(sideways(push, dt=dt, bodies=[{}]))[-1]["vy"] == approx(speed, rel=1e-8)


def last_row(push, **more):
    scenario = {"dt": 1, "duration": 4, "gravity": 0, "bodies": [{}],
                "forces": [{"type": "acceleration", "value": [push, 0, 0]}], **more}
    return run(scenario, "--final")[-1]


@pytest.mark.parametrize("power", [4, 6, 8])
@pytest.mark.parametrize("width", [1e-3, 1e-5])
def test_a_pulse_cut_from_a_power_gives_its_integral(power, width):
    pulse = f"max(0, 1 - ((t - 2.345) / {width})^{power}) / {width}"
    assert last_row(pulse)["vx"] == approx(2 * power / (power + 1))


def test_powers_of_powers_make_a_pulse():
    order = 8**6
    pulse = "(" * 6 + "(1 - (t - 0.55)^2)" + "^8)" * 6
    area = math.sqrt(math.pi) * math.exp(math.lgamma(order + 1) - math.lgamma(order + 1.5))
    assert last_row(pulse, duration=1)["vx"] == approx(area)


def test_a_switch_on_a_tail_that_underflows_is_quiet():
    assert last_row("abs(exp(-((t - 0.55) / 0.01)^2))")["vx"] == approx(0.01 * math.sqrt(math.pi))


def test_a_table_may_be_read_backwards_from_a_knot():
    tables = {"f": {"points": [[280, 0], [300, 1], [320, 3]]}}
    row = last_row("f(300 - 0.001 * t)", tables=tables, dt=0.001, duration=0.01)
    assert row["vx"] == approx(0.01 - 0.001 / 20 * 0.01**2 / 2, rel=1e-12)


@pytest.mark.parametrize("dt, tolerance, launch", [(1, 1e-3, 100), (1e7, 1e-9, 0)])
def test_dust_goes_on_settling(dt, tolerance, launch):
    row = last_row(0, dt=dt, duration=1000 * dt, gravity=10, tolerance=tolerance,
                   forces=[{"type": "linear_drag", "coefficient": 1e5}],
                   bodies=[{"velocity": [launch, 0, 0]}])
    assert row["z"] == approx(-1e-4 * 1000 * dt, rel=1e-5)


@pytest.mark.parametrize("dt", [0.1, 1e6])
def test_a_bounce_does_not_depend_on_a_huge_dt(dt):
    row = last_row(0, dt=dt, duration=1.5, gravity=10, ground={"restitution": 0.5},
                   bodies=[{"position": [0, 0, 5]}])
    assert row["z"] == approx(1.25)


def test_a_ball_comes_to_rest_in_a_wind_that_has_no_value_underground():
    drag = {"type": "quadratic_drag", "coefficient": 0.05, "wind": ["5 * (z / 10)^(1/7)", 0, 0]}
    ends = [last_row(0, dt=dt, gravity=10, forces=[drag],
                     ground={"friction": 0.3, "restitution": 0.5},
                     bodies=[{"position": [0, 0, 1], "velocity": [10, 0, 0]}])
            for dt in (1, 0.1, "1/60")]
    assert [(row["x"], row["vx"]) for row in ends] == [approx((ends[0]["x"], 0))] * 3


def test_friction_ends_a_slide_into_an_attractor():
    row = last_row(0, dt=0.1, duration=10, gravity=10, ground={"friction": 0.3},
                   forces=[{"type": "attractor", "strength": 10, "min_distance": 0.5}],
                   bodies=[{"position": [1, 0, 0], "velocity": [0, 1, 0]}])
    assert (row["x"], row["y"], row["vx"]) == approx((0, 0, 0), abs=5e-7)


def test_a_small_swing_far_from_the_origin_keeps_what_digits_it_has():
    row = last_row(0, forces=[{"type": "spring", "stiffness": 4, "anchor": [1e6, 0, 0]}],
                   bodies=[{"position": [1e6, 0, 0], "velocity": [2e-6, 0, 0]}])
    assert row["vx"] == approx(2e-6 * math.cos(8), abs=4e-9)


def test_a_slide_that_friction_all_but_holds_goes_on():
    row = last_row(1, dt="1/60", gravity=10, ground={"friction": 0.0999})
    assert row["vx"] == approx(0.004)
