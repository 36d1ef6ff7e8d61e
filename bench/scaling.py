"""How time and memory grow with the number of bodies."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measure import STATE, Bench, Section, figure, milliseconds, output_of, process

STEPS = 100
OPTIONS = f"--final --columns {STATE}"

Bodies = list[dict[str, object]]


def counted(count: int) -> Bodies:
    share = f"(i/{count})"
    return [{"count": count, "mass": f"1 + {share}",
             "velocity": [f"30 + 10 * {share}", 5, f"40 - 10 * {share}"]}]


def listed(count: int) -> Bodies:
    """Rounding drops only binary noise, and keeps a million bodies under the 64 MiB limit."""
    return [{"mass": round(1 + i / count, 9),
             "velocity": [round(30 + 10 * i / count, 9), 5, round(40 - 10 * i / count, 9)]}
            for i in range(count)]


def write_scenario(path: Path, bodies: Bodies) -> Path:
    scenario = {"dt": 0.001, "steps": STEPS, "bodies": bodies,
                "forces": [{"type": "quadratic_drag", "coefficient": 0.01}]}
    path.write_text(json.dumps(scenario, separators=(",", ":")))
    return path


def peak_bytes(bench: Bench, scenario: Path) -> int:
    """By GNU time, because a child of this process would be charged with Python's memory."""
    report = bench.scratch / "peak.txt"
    output_of(["time", "-f", "%M", "-o", str(report),
               *bench.trajsim("run", scenario, f"{OPTIONS} -o /dev/null")])
    return int(report.read_text()) * 1024


def scale(bodies: Callable[[int], Bodies], count: int, bench: Bench) -> list[str]:
    scenario = write_scenario(bench.scratch / "many.json", bodies(count))
    command = bench.trajsim("run", scenario, OPTIONS)
    if bodies is listed:
        twin = write_scenario(bench.scratch / "twin.json", counted(count))
        bench.require_same_result(bench.trajsim("run", twin, OPTIONS), command)
    [seconds] = bench.medians(process(command))
    peak = peak_bytes(bench, scenario)
    floor = peak_bytes(bench, write_scenario(bench.scratch / "one.json", bodies(1)))
    return [milliseconds(seconds), figure(seconds / count * 1e6), figure(peak / 2**20),
            figure((peak - floor) / count)]


SCALING = Section(
    "scaling", "Many bodies",
    f"Projectiles for {STEPS} steps of the default integrator, on one thread, made by `count` or "
    "listed one by one. Bytes a body are the peak resident memory less that of a one-body run.",
    ["Time (ms)", "Microseconds a body", "Peak memory (MiB)", "Bytes a body"],
    {f"{bodies.__name__}-1e{power}": partial(scale, bodies, 10**power)
     for bodies in (counted, listed) for power in (4, 5, 6)},
)
