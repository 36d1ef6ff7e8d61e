"""Seeded scenarios of one body on a random ground, among random walls."""

import math
import random
import re
from pathlib import Path
from typing import Any, Callable

Scenario = dict[str, Any]
GRAVITY = 10


def _number(rng: random.Random, low: float, high: float) -> float:
    return round(rng.uniform(low, high), 3)


def _plane(rng: random.Random) -> str:
    return f"{_number(rng, -1, 1)} * x + {_number(rng, -1, 1)} * y + {_number(rng, -1, 1)}"


def _waves(rng: random.Random, _: Scenario) -> str:
    return (f"{_number(rng, 0.1, 1)} * sin({_number(rng, 0.3, 2)} * x) * "
            f"cos({_number(rng, 0.3, 2)} * y) + 0.05 * (x^2 + y^2)")


def _planes(rng: random.Random, _: Scenario) -> str:
    return "max(" + ", ".join(_plane(rng) for _ in range(rng.randint(2, 6))) + ")"


def _folds(rng: random.Random, _: Scenario) -> str:
    return " + ".join(f"{_number(rng, -0.4, 1)} * abs({_plane(rng)})"
                      for _ in range(rng.randint(1, 3)))


def _bent_crease(rng: random.Random, _: Scenario) -> str:
    return (f"{_number(rng, 0.3, 1.5)} * abs(y - sin({_number(rng, 0.2, 1)} * x)) + "
            f"{_number(rng, 0, 0.1)} * x^2")


def _profile(rng: random.Random, scenario: Scenario) -> str:
    knots = sorted(rng.sample(range(-12, 13), rng.randint(3, 12)))
    points = [[knot / 2, _number(rng, -0.7, 0.7) + abs(knot) / 5] for knot in knots]
    scenario["tables"] = {"land": {"points": points}}
    return rng.choice(["land(x)", "land(x) + 0.2 * y", "land(x) + land(y)",
                       "land(hypot(x, y) - 5)"])


def _grid(rng: random.Random, scenario: Scenario) -> str:
    cells = range(-6, 7, 2)
    rows = [f"{x},{y},{_number(rng, -0.6, 0.6) + (x * x + y * y) / 20}\n"
            for x in cells for y in cells]
    Path(scenario["tables"]["land"]["file"]).write_text("x,y,z\n" + "".join(rows))
    return "land(x, y)"


def _noise(rng: random.Random, _: Scenario) -> str:
    return f"{_number(rng, 0.3, 1.5)} * noise(x / 3, y / 3)"


HEIGHTS: list[Callable[[random.Random, Scenario], str]] = [
    _waves, _planes, _folds, _bent_crease, _profile, _grid, _noise]


def _coefficients(rng: random.Random, is_rough: bool) -> Scenario:
    return {"friction": _number(rng, 0.05, 0.6) if is_rough else 0,
            "restitution": rng.choice([0, 0, 0.3, 0.7])}


def _wall(rng: random.Random, is_rough: bool) -> Scenario:
    """It leans at most a little, and leaves room for the start."""
    angle, distance = rng.uniform(0, 2 * math.pi), rng.uniform(4, 6)
    return {"point": [-distance * math.cos(angle), -distance * math.sin(angle), 0],
            "normal": [math.cos(angle), math.sin(angle), _number(rng, 0, 0.1)],
            **_coefficients(rng, is_rough and rng.random() < 0.5)}


def random_terrain(seed: int, folder: Path) -> Scenario:
    """Its columns are the position, the height above the ground, and the energy."""
    rng = random.Random(seed)
    scenario: Scenario = {"dt": 0.05, "duration": 8, "gravity": GRAVITY}
    shape = HEIGHTS[seed % len(HEIGHTS)]
    if shape is _grid:
        scenario["tables"] = {
            "land": {"file": str(folder / f"land{seed}.csv"), "x": ["x", "y"], "y": "z"}}
    height = shape(rng, scenario)
    is_rough, radius = rng.random() < 0.6, rng.choice([0, 0, 0.2])
    x, y = _number(rng, -2, 2), _number(rng, -2, 2)
    beneath = re.sub(r"\b[xy]\b", lambda name: f"({x if name[0] == 'x' else y})", height)
    lift = rng.choice([0, 1]) + 5 * radius
    scenario |= {
        "ground": {"height": height, **_coefficients(rng, is_rough)},
        "walls": [_wall(rng, is_rough) for _ in range(rng.choice([0, 0, 1, 3]))],
        "bodies": [{"position": [x, y, f"{beneath} + {lift}"], "solid": radius > 0,
                    "radius": radius,
                    "velocity": [rng.choice([0, _number(rng, -4, 4)]) for _ in "xy"] + [0]}],
        "output": {"columns": ["t", "x", "y", "z", f"above=z - ({height})",
                               f"energy=speed^2 / 2 + {GRAVITY} * z"]},
    }
    return scenario
