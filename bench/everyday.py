"""Workloads that users have, for which nobody would write a baseline by hand."""

import json
from fractions import Fraction
from functools import partial

from measure import WORKLOADS, Bench, Section, figure, milliseconds, output_of, process


def final_values(bench: Bench, workload: str, options: str, column: str) -> list[float]:
    command = bench.trajsim("run", workload, f"{options} --final --columns {column}")
    return [float(cell) for cell in output_of(command).split()[1:]]


def body_steps(bench: Bench, workload: str) -> float:
    """Counted from the bodies' ages, as an emitter's bodies come and go."""
    dt = Fraction(json.loads((WORKLOADS / workload).read_text())["dt"])
    return sum(final_values(bench, workload, "", "age")) / float(dt)


def against_default(workload: str, bench: Bench) -> list[str]:
    pair = (workload, "ensemble.json")
    times = bench.medians(*(process(bench.trajsim("run", name, "--final")) for name in pair))
    rate, default_rate = (body_steps(bench, name) / time for name, time in zip(pair, times))
    return [milliseconds(times[0]), figure(rate / 1e6), figure(rate / default_rate)]


def decaying(integrator: str, bench: Bench) -> list[str]:
    options = f"--integrator {integrator}"
    speed = max(abs(vx) for vx in final_values(bench, "decay.json", options, "vx"))
    decay, drift = bench.medians(*(
        process(bench.trajsim("run", "decay.json", f"{options} --final --set drift={wind}"))
        for wind in (0, 1)))
    return [milliseconds(decay), milliseconds(drift), figure(decay / drift),
            figure(body_steps(bench, "decay.json") / decay / 1e6), f"{speed:.1e}"]


EVERYDAY = Section(
    "everyday", "Everyday workloads",
    "The default integrator, on one thread, with --final. The last column divides the rate by "
    "that of the `default` workload.",
    ["Time (ms)", "Million body-steps a second", "Ratio to `default`"],
    {name: partial(against_default, f"{name}.json")
     for name in ("emitter", "rest", "fluid", "decay")},
)

SUBNORMAL = Section(
    "subnormal", "Subnormal numbers",
    "Velocities that decay towards zero, against the same bodies settling on a wind of 1 m/s. "
    "Numbers below 2.2e-308 are subnormal, and some processors are slow on them.",
    ["To zero (ms)", "To the wind (ms)", "Times as long", "Million body-steps a second",
     "Largest final vx"],
    {
        "default-decay": partial(decaying, "accurate"),
        "euler-decay": partial(decaying, "semi_implicit_euler"),
        "rk4-decay": partial(decaying, "rk4"),
    },
)
