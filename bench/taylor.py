"""The default integrator against heyoka's Taylor method, at equal error."""

import csv
import json
import math
import subprocess
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

from measure import (STATE, WORKLOADS, Bench, Command, Failure, Section, Skipped, cpu_time, figure,
                     met, milliseconds, output_of)
from release import FIRING_TABLE
from rivals import FOLDER

PREFIX = Path(sys.prefix)
# heyoka's headers need Boost's, and a newer compiler than Debian's.
PACKAGES = {"heyoka": "include/heyoka", "libboost-headers": "include/boost", "gxx": "bin/g++"}
REFERENCE_TOLERANCE = 1e-13
AGREEMENT = 1e-5
# A tolerance acts on heyoka's steps only through the order, ceil(1 - ln(tolerance) / 2). Here is
# one for each order, loosest first.
TOLERANCES = [math.exp(3 - 2 * order) for order in range(6, 21)]
# The form of heyoka's code and its level of optimisation. The first, its default, steps fastest,
# and the last compiles fastest.
MODES = ["unrolled 3", "compact 3", "unrolled 0", "compact 0"]

Row = dict[str, str]
States = list[list[float]]


@dataclass(frozen=True)
class Problem:
    model: str
    command: str
    options: str

    @property
    def path(self) -> Path:
        return WORKLOADS / f"{self.model}.json"

    def trajsim(self, bench: Bench, options: str = "", path: Path | None = None) -> Command:
        return bench.trajsim(self.command, path or self.path, f"{self.options} {options}")


def rows_of(command: Command) -> list[Row]:
    return list(csv.DictReader(output_of(command).splitlines()))


def launches(problem: Problem, bench: Bench) -> list[Row]:
    """Each body's row as it sets out, with the `duration` that it has."""
    duration = str(json.loads(problem.path.read_text())["duration"])
    rows = rows_of(problem.trajsim(bench, f"--duration 0 --columns body,mass,{STATE}"))
    return [{**row, "duration": duration} for row in rows]


def final_states(command: Command, starts: list[Row]) -> States:
    """In the order of `starts`, where trajsim writes them in the order of their ending."""
    rows = {(row.get("run"), row["body"]): row for row in rows_of(command)}
    return [[float(rows[start.get("run"), start["body"]][name]) for name in STATE.split(",")]
            for start in starts]


def reference_states(problem: Problem, bench: Bench, starts: list[Row]) -> States:
    path = bench.scratch / "tight.json"
    path.write_text(json.dumps({**json.loads(problem.path.read_text()),
                                "tolerance": REFERENCE_TOLERANCE}))
    return final_states(problem.trajsim(bench, path=path), starts)


def error_of(states: States, reference: States) -> float:
    """The greatest distance between final positions; infinite if any velocity is plainly wrong."""
    pairs = list(zip(states, reference, strict=True))
    if not all(math.dist(state[3:], exact[3:]) <= AGREEMENT for state, exact in pairs):
        return math.inf
    return max(math.dist(state[:3], exact[:3]) for state, exact in pairs)


def built_peer(bench: Bench) -> Path:
    """It uses the heyoka of this Python's conda prefix, and is kept in the build folder."""
    for package, part in PACKAGES.items():
        if not (PREFIX / part).exists():
            raise Skipped(f"this Python's prefix has no {package}")
    source, program = FOLDER / "with_heyoka.cpp", bench.baseline.with_name("with_heyoka")
    inputs = [source, PREFIX / "lib/libheyoka.so"]
    if not program.exists() or any(program.stat().st_mtime < path.stat().st_ctime
                                   for path in inputs):
        output_of([f"{PREFIX}/bin/g++", "-std=c++23", "-O2", f"-I{PREFIX}/include", str(source),
                   f"-L{PREFIX}/lib", f"-Wl,-rpath,{PREFIX}/lib", "-lheyoka", "-lfmt", "-lmp++",
                   "-o", str(program)])
    return program


@dataclass(frozen=True)
class Solution:
    version: str
    compiling: float
    stepping: float
    error: float


def solve(peer: Command, starts: list[Row], reference: States) -> Solution:
    """Each is a new process, so heyoka finds nothing in its cache of compiled code."""
    names = ["duration", "mass", *STATE.split(",")]
    text = "\n".join(" ".join(start[name] for name in names) for start in starts)
    done = subprocess.run(peer, input=text, stdout=subprocess.PIPE, text=True, check=True)
    (version, compiling, stepping), *lines = (line.split() for line in done.stdout.splitlines())
    return Solution(version, float(compiling), float(stepping),
                    error_of([[float(word) for word in line] for line in lines], reference))


def against_heyoka(problem: Problem, target: float | None, bench: Bench) -> list[str]:
    program, starts = built_peer(bench), launches(problem, bench)
    reference, ours = reference_states(problem, bench, starts), problem.trajsim(bench)
    our_error = error_of(final_states(ours, starts), reference)

    def heyoka(tolerance: float, mode: str) -> Solution:
        lanes = "4" if bench.without_avx512 else "0"
        return solve([str(program), problem.model, str(tolerance), lanes, *mode.split()],
                     starts, reference)

    loosest = next((t for t in TOLERANCES if heyoka(t, MODES[-1]).error <= our_error), None)
    if loosest is None or math.isinf(our_error):
        raise Failure(f"heyoka and trajsim reach no equal error; trajsim's is {our_error:.1e} m")
    tolerance: float = loosest
    runs: dict[str, list[Solution]] = {mode: [] for mode in MODES}

    def whole_time(mode: str) -> float:
        runs[mode].append(run := heyoka(tolerance, mode))
        if run.error > our_error:
            raise Failure(f"heyoka's error is {run.error:.1e} m, and trajsim's {our_error:.1e} m")
        return run.compiling + run.stepping

    our_time, *wholes = bench.medians(cpu_time(ours), *(partial(whole_time, m) for m in MODES))
    stepping = min(median(run.stepping for run in runs[mode]) for mode in MODES)
    sample, ratio = runs[MODES[0]][0], wholes[0] / our_time
    return [f"{sample.version}, {tolerance:.1e}", f"{our_error:.1e}", f"{sample.error:.1e}",
            *map(milliseconds, [our_time, stepping, wholes[0], min(wholes)]),
            figure(stepping / our_time), figure(min(wholes) / our_time), figure(ratio),
            *([figure(target), met(ratio >= target)] if target else [])]


HEYOKA = Section(
    "heyoka", "Against heyoka",
    "CPU time on one thread. trajsim's is its whole process, at its default tolerance. heyoka's "
    "leaves out start-up, input and output; it runs in batch mode from C++. Its stepping and "
    "its time with compiling are each the best of four modes: unrolled or compact, and optimised "
    "or not. Its default is unrolled and optimised. An error is the greatest distance of a final "
    f"position from that of trajsim at a tolerance of {REFERENCE_TOLERANCE}. heyoka has the "
    "loosest tolerance at which its error is no greater than trajsim's. The target is for the "
    "time with compiling in its default mode. The landings have a `dt` of 1.",
    ["heyoka, tolerance", "trajsim's error (m)", "heyoka's error (m)", "trajsim (ms)",
     "heyoka stepping (ms)", "With compiling, default mode (ms)", "With compiling, best mode (ms)",
     "Times as fast as stepping", "As the best mode", "As the default mode", "Target", "Met"],
    {
        "heyoka-landing": partial(against_heyoka,
                                  Problem("landing", "run", "--final --dt 1"), None),
        "heyoka-fountain": partial(against_heyoka, Problem("fountain", "run", "--final"), 1.2),
        "heyoka-shells": partial(against_heyoka, Problem("shell", "sweep", FIRING_TABLE), 6),
    },
)
