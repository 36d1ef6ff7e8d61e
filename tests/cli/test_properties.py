"""What must hold for any scenario."""

import math
import os

import pytest

from program import SEEDS, events, read_rows, run, trajsim
from random_scenarios import Builder
from units import in_units

STATE = ["x", "y", "z", "vx", "vy", "vz"]
PLAIN = ["semi_implicit_euler", "euler", "verlet", "rk4"]


def whole_seconds(scenario, rows_a_second, *options, metre=1, second=1):
    """Each body's state at every whole second, and at its end, in SI units."""
    rows = run(scenario, "--dt", f"{second}/{rows_a_second}", "--every", rows_a_second, *options)
    rows.sort(key=lambda row: (row["body"], row["t"]))
    sizes = [second] + [metre] * 3 + [metre / second] * 3
    return [[row[name] / size for name, size in zip(["t", *STATE], sizes)] for row in rows]


def distance(first, second):
    if len(first) != len(second):
        return math.inf
    return max(abs(a - b) / max(1, abs(a)) for rows in zip(first, second) for a, b in zip(*rows))


def require_agreement(scenario_of, variants):
    """Each seed's variants agree with its run at dt 1/60, unless a nudge changes that as much: a
    motion that magnifies a nudge a hundredfold does the same to each substep's error."""
    excused, failed = [], {}
    for seed in SEEDS:
        scenario = scenario_of(seed)
        fine = whole_seconds(scenario, 60)
        apart = max(distance(fine, other) for other in variants(scenario, seed))
        if apart > 1e-6:
            nudged = [whole_seconds(scenario, 60, "--set", f"nudge={size}")
                      for size in (1e-8, -1e-8)]
            if max(distance(fine, other) for other in nudged) > 1e-6:
                excused.append(seed)
            else:
                failed[seed] = apart
    print("sensitive to a nudge:", excused)
    assert not failed, str(failed)
    assert len(excused) <= 1 + len(SEEDS) // 200, excused


def test_the_result_does_not_depend_on_dt():
    require_agreement(lambda seed: Builder(seed).scenario,
                      lambda scenario, seed: [whole_seconds(scenario, rate) for rate in (10, 1)])


def test_the_result_does_not_depend_on_the_units():
    units = [(1e-9, 1), (1e9, 1), (1, 1e-9), (1, 1e9), (1e-9, 1e9), (1e9, 1e-9)]

    def variants(scenario, seed):
        metre, second = units[seed % len(units)]
        return [whole_seconds(in_units(scenario, metre, second), 60, metre=metre, second=second)]

    require_agreement(lambda seed: in_units(Builder(seed).scenario, 1, 1), variants)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_passive_system_never_gains_energy(seed):
    built = Builder(seed, passive=True)
    dt = ["1/60", 0.1, 1][seed % 3]
    lowest = {}
    for row in run(built.scenario, "--dt", dt, "--columns", f"t,body,energy={built.energy}"):
        before = lowest.setdefault(row["body"], row["energy"])
        assert row["energy"] <= before + 1e-6 * max(1, abs(before)), row
        lowest[row["body"]] = min(before, row["energy"])


@pytest.mark.parametrize("seed", SEEDS)
def test_no_body_passes_a_surface(seed):
    built = Builder(seed)
    for integrator in ["accurate", PLAIN[seed % 4]]:
        # A plain step may blow up under strong drag; the rows before that still count.
        done = trajsim("run", "-", "--dt", "1/60", "--integrator", integrator,
                       stdin=built.scenario, status=0 if integrator == "accurate" else None)
        assert done.returncode in (0, 3), done.stderr
        for row in read_rows(done.stdout):
            position = [row[axis] for axis in "xyz"]
            for point, normal in built.surfaces:
                gap = sum((p - q) * n for p, q, n in zip(position, point, normal))
                size = max(1, *(abs(row[name]) for name in STATE))
                assert gap >= -1e-12 * size, (integrator, row)


@pytest.mark.parametrize("seed", SEEDS)
def test_company_and_output_change_no_byte(seed):
    scenario = {**Builder(seed).scenario, "dt": 0.1}
    alone = trajsim("run", "-", "--body", "body1", stdin=scenario).stdout.splitlines()
    others = {**Builder(seed + 1).body(), "name": "other", "count": 3, "position": [0, 0, 1.4]}
    first = {**scenario["bodies"][0], "name": "body1"}
    crowded = {**scenario, "bodies": [others, first], "emitters": []}
    done = trajsim("run", "-", "--body", "body1", "--every", 7, "--events", os.devnull,
                   stdin=crowded)
    sampled = done.stdout.splitlines()
    assert sampled == [alone[0], *alone[1:-1:7], alone[-1]]


@pytest.mark.parametrize("seed", SEEDS)
def test_equalities_and_periodic_events_fire_as_often_at_any_dt(seed):
    built = Builder(seed)
    period, level = built.number(0.05, 1.5) or 0.3, built.number(-0.9, 0.9)
    rate, height, speed = built.number(1, 9), built.number(-9, 99), built.number(-40, 40) + 0.013
    # Each condition, and how often it holds in 0 < t <= 3 for a body at x = height + speed * t.
    passed = sorted([height / period, (height + 3 * speed) / period])
    turns = [math.asin(level), math.pi - math.asin(level)]
    counts = {
        f"t % {period} == 0": math.floor(3 / period + 1e-9),
        f"age % {period} == {period} / 3": math.floor(3 / period + 2 / 3 + 1e-9),
        f"(x + 0.0007) % {period} == 0":
            math.floor(passed[1] + 0.0007 / period) - math.floor(passed[0] + 0.0007 / period),
        f"sin({rate} * t) == {level}":
            sum(0 < turn + 2 * math.pi * k <= 3 * rate for turn in turns for k in range(6)),
        f"atan2(sin({rate} * t), cos({rate} * t)) == 1": math.floor((3 * rate - 1) / math.tau) + 1,
    }
    effect = built.pick({}, {"set": {"vy": "vy + 1"}})
    scenario = {"duration": 3, "bodies": [{"position": [height, 0, 0], "velocity": [speed, 0, 0]}],
                "events": [{"name": when, "when": when, "repeat": True, **effect}
                           for when in counts]}
    for dt in (1, 0.1, "1/60"):
        fired = [row["event"] for row in events({**scenario, "dt": dt})]
        assert {when: fired.count(when) for when in counts} == counts, dt
