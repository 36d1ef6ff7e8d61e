"""Bodies that act on one another: against REBOUND and LAMMPS, on two threads, and in a sweep."""

import csv
import json
import math
from functools import partial
from pathlib import Path

from measure import (EULER, STATE, TOLERANCE, WORKLOADS, Bench, Command, Section, figure, met,
                     milliseconds, process)
from rivals import Peer, require_lammps, require_module, run_lammps, run_python

FINAL_STATE = f"--final --columns {STATE}"
# A thousand years of error at the workload's tolerance, in astronomical units.
PLANETS_TOLERANCE = 2e-5
# Errors within the default tolerance add up over a few orbits.
ORBITS_TOLERANCE = 1e-7


def positions(path: Path) -> list[list[float]]:
    with path.open(newline="") as file:
        return [[float(row[axis]) for axis in "xyz"] for row in csv.DictReader(file)]


def checked_gap(bench: Bench, ours: Command, theirs: Path, tolerance: float) -> str:
    """Requires the same final state, and gives the farthest that a body ends from its twin."""
    final = bench.save("ours.csv", ours)
    bench.require_agreement(theirs, final, tolerance, STATE)
    return f"{max(map(math.dist, positions(final), positions(theirs))):.2g}"


def times_as_fast(our_time: float, their_time: float, target: float) -> list[str]:
    ratio = their_time / our_time
    return [milliseconds(our_time), milliseconds(their_time), f"{figure(ratio)} times as fast",
            f"at least {figure(target)}", met(ratio >= target)]


def against_peer(bench: Bench, workload: str, peer: Peer, tolerance: float,
                 target: float) -> list[str]:
    ours, final = bench.trajsim("run", workload, FINAL_STATE), bench.scratch / "peer.csv"
    _, name = peer(final)
    gap = checked_gap(bench, ours, final, tolerance)
    our_time, their_time = bench.medians(process(ours), lambda: peer(final)[0])
    return [name, gap, *times_as_fast(our_time, their_time, target)]


def against_rebound(workload: str, method: str, tolerance: float, target: float,
                    bench: Bench) -> list[str]:
    require_module("rebound")
    scenario = json.loads((WORKLOADS / workload).read_text())
    [gravitation] = scenario["forces"]
    start = bench.save("start.csv",
                       bench.trajsim("run", workload, f"--duration 0 --columns mass,{STATE}"))
    arguments = [method, gravitation["constant"], scenario["dt"], scenario["steps"], start]
    return against_peer(bench, workload, partial(run_python, "rebound", arguments), tolerance,
                        target)


def against_lammps(target: float, bench: Bench) -> list[str]:
    require_lammps()
    return against_peer(bench, "lattice.json", partial(run_lammps, "lattice.lammps"), TOLERANCE,
                        target)


def on_two_threads(target: float, bench: Bench) -> list[str]:
    one, two = (bench.trajsim("run", "cluster.json", FINAL_STATE, threads) for threads in (1, 2))
    gap = checked_gap(bench, two, bench.save("one.csv", one), tolerance=0)
    two_time, one_time = bench.medians(process(two), process(one))
    return ["one thread", gap, *times_as_fast(two_time, one_time, target)]


def against_lone_bodies(options: str, tolerance: float, limit: float, bench: Bench) -> list[str]:
    sweep = bench.trajsim("sweep", "binary.json", f"--vary k=0:9999:1 --columns {STATE} {options}")
    run = bench.trajsim("run", "orbits.json", f"{FINAL_STATE} {options}")
    gap = checked_gap(bench, sweep, bench.save("run.csv", run), tolerance)
    sweep_time, run_time = bench.medians(process(sweep), process(run))
    ratio = sweep_time / run_time
    return ["20,000 lone bodies", gap, milliseconds(sweep_time), milliseconds(run_time),
            f"{figure(ratio)} times as long", f"at most {figure(limit)}",
            met(ratio <= limit)]


INTERACTION = Section(
    "interaction", "Bodies that interact",
    "A cluster of 1,000 stars, a lattice of 4,096 Lennard-Jones atoms, 1,000 years of the outer "
    "planets, and a sweep of 10,000 binaries against lone bodies on the same orbits round an "
    "attractor. All run on one thread but `cluster-threads`, which has two. trajsim's time is its "
    "whole process, and a peer's is its stepping alone. The targets are for AVX2. \"Apart\" is the "
    "farthest that a body ends from its twin; for the planets it is in astronomical units, and "
    f"IAS15 is by far the more exact. The final states agree within {TOLERANCE} under the plain "
    f"integrators; under the default, within {PLANETS_TOLERANCE} for the planets and "
    f"{ORBITS_TOLERANCE} for the binaries. `bench/run.py --help` says how to install the peers.",
    ["Against", "Apart", "trajsim (ms)", "The other (ms)", "Ratio", "Target", "Met"],
    {
        "cluster": partial(against_rebound, "cluster.json", "leapfrog", TOLERANCE, 2.5),
        "lattice": partial(against_lammps, 0.5),
        "planets": partial(against_rebound, "planets.json", "ias15", PLANETS_TOLERANCE, 0.5),
        "cluster-threads": partial(on_two_threads, 1.7),
        "binaries": partial(against_lone_bodies, "", ORBITS_TOLERANCE, 4),
        "binaries-euler": partial(against_lone_bodies, EULER, TOLERANCE, 4),
    },
)
