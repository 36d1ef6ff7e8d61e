"""Collisions: a pile that settles, and how the time for a gas grows with its size."""

import csv
import math
from functools import partial
from itertools import combinations

from measure import (EULER, STATE, TOLERANCE, Bench, Command, Failure, Section, figure,
                     milliseconds, output_of, user_time)

SETTLED_SPEED = 1e-3
PILE_WIDTH = 0.375
# A contact that only a later pass finds does not rebound, so a plain step loses some energy.
PLAIN_LOSS = 0.02
GAS_SIZES = ("--set side=10 --set layers=10", "--set side=20 --set layers=25")


def rows_of(command: Command) -> list[dict[str, float]]:
    return [{name: float(text) for name, text in row.items()}
            for row in csv.DictReader(output_of(command).splitlines())]


def require_settled(balls: list[dict[str, float]]) -> None:
    radius = balls[0]["radius"]
    centres = [(ball["x"], ball["y"], ball["z"]) for ball in balls]
    nearest = min(*(math.dist(a, b) / 2 for a, b in combinations(centres, 2)),
                  *(min(x, y, z, PILE_WIDTH - x, PILE_WIDTH - y) for x, y, z in centres))
    if nearest < radius * (1 - TOLERANCE):
        raise Failure(f"a ball of the pile overlaps by {1 - nearest / radius:.2g} of its radius")
    fastest = max(ball["speed"] for ball in balls)
    if fastest >= SETTLED_SPEED:
        raise Failure(f"a ball of the pile still moves at {fastest:.2g}")


def pile(bench: Bench) -> list[str]:
    command = bench.trajsim("run", "pile.json", "--final --columns x,y,z,radius,speed")
    require_settled(rows_of(command))
    [seconds] = bench.medians(user_time(command))
    return [milliseconds(seconds)]


def require_elastic_collisions(bench: Bench, size: str, options: str, loss: float) -> None:
    log = bench.scratch / "events.csv"
    start, end = (
        sum(row["kinetic_energy"] for row in rows_of(
            bench.trajsim("run", "gas.json", f"{size} {run} --final --columns kinetic_energy")))
        for run in ("--duration 0", f"{options} --events {log}"))
    if ",collide," not in log.read_text():
        raise Failure("no spheres of the gas collide")
    if not math.isclose(start, end, rel_tol=loss):
        raise Failure(f"the energy of the gas goes from {start} to {end}")


def gas(options: str, loss: float, limit: float | None, bench: Bench) -> list[str]:
    for size in GAS_SIZES:
        require_elastic_collisions(bench, size, options, loss)
    small, large = bench.medians(*(
        user_time(bench.trajsim("run", "gas.json", f"{size} {options} --final --columns {STATE}"))
        for size in GAS_SIZES))
    return [milliseconds(small), milliseconds(large), figure(large / small),
            figure(limit) if limit else ""]


COLLISIONS = Section(
    "collisions", "Collisions",
    "User CPU time of whole processes, on one thread. The pile is 27 balls that settle in a box "
    "for 10 s under the default integrator. It ends with no overlap, and with every speed under "
    f"{SETTLED_SPEED}. The gas is 1,000 elastic spheres, and then 10,000 at the same density: for "
    "500 steps of `semi_implicit_euler`, or 10 of the default. It keeps its energy, within "
    f"{PLAIN_LOSS:.0%} and {TOLERANCE}.",
    ["Time (ms)", "Ten times the spheres (ms)", "Times as long", "At most"],
    {
        "pile": pile,
        "gas-euler": partial(gas, EULER, PLAIN_LOSS, 15),
        "gas-default": partial(gas, "--duration 0.1", TOLERANCE, None),
    },
)
