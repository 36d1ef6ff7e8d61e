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
