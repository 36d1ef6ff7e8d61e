#!/usr/bin/env python3
"""Print the table of errors in docs/integrators.md. usage: measure-integrators.py [PROGRAM]"""

import json
import math
import shutil
import subprocess
import sys
from typing import NamedTuple

INTEGRATORS = ["accurate", "semi_implicit_euler", "euler", "verlet", "rk4"]
G = 9.80665


class Problem(NamedTuple):
    title: str
    scenario: dict[str, object]
    column: str
    exact: float


def bounce_height(time: float, height: float) -> float:
    fall = math.sqrt(2 * height / G)
    return height - G * ((time + fall) % (2 * fall) - fall) ** 2 / 2


PROBLEMS = [
    Problem("Free fall for 1 s", {"duration": 1, "bodies": [{}]}, "z", -G / 2),
    Problem("Spring at 5 rad/s, 10 s",
            {"duration": 10, "gravity": 0, "forces": [{"type": "spring", "stiffness": 25}],
             "bodies": [{"position": [1, 0, 0]}]},
            "x", math.cos(50)),
    Problem("Block sliding to a stop",
            {"duration": 3, "ground": {"friction": 0.3}, "bodies": [{"velocity": [5, 0, 0]}]},
            "x", 25 / (2 * 0.3 * G)),
    Problem("Elastic ball from 2 m, 10 s",
            {"duration": 10, "ground": {"restitution": 1}, "bodies": [{"position": [0, 0, 2]}]},
            "z", bounce_height(10, 2)),
    Problem("Into thick liquid at 10 m/s",
            {"duration": 1, "gravity": 0, "bodies": [{"velocity": [10, 0, 0]}],
             "forces": [{"type": "quadratic_drag", "coefficient": 18}]},
            "x", math.log(181) / 18),
    Problem("Through a 1 cm sheet at 100 m/s",
            {"duration": 1, "gravity": 0, "bodies": [{"velocity": [100, 0, 0]}],
             "regions": {"sheet": {"shape": "box", "min": [7, -1, -1], "max": [7.01, 1, 1]}},
             "forces": [{"type": "linear_drag", "coefficient": 5000, "region": "sheet"}]},
            "x", 7.01 + 50 * (1 - 0.07 - math.log(2) / 5000)),
    Problem("Orbit of eccentricity 0.6, 100 turns",
            {"duration": 600, "gravity": 0,
             "forces": [{"type": "attractor", "strength": "(pi / 3)^2"}],
             "bodies": [{"position": [0.4, 0, 0], "velocity": [0, "2 * pi / 3", 0]}]},
            "y", 0),
]


def error_of(program: str, problem: Problem, integrator: str, dt: str) -> str:
    done = subprocess.run(
        [program, "run", "-", "--final", "--integrator", integrator, "--columns", problem.column],
        input=json.dumps({"dt": dt, **problem.scenario}), text=True, capture_output=True,
        check=False)
    if done.returncode == 3:
        return "blows up"
    done.check_returncode()
    error = abs(float(done.stdout.split()[1]) - problem.exact)
    return "< 1e-12" if error < 1e-12 else f"{float(f'{error:.1g}'):g}".replace("e-0", "e-")


def main() -> None:
    program = sys.argv[1] if len(sys.argv) > 1 else shutil.which("build/trajsim") or "trajsim"
    print("| Problem | `accurate`, dt 1 | " + " | ".join(f"`{x}`" for x in INTEGRATORS) + " |")
    print("|---" * (len(INTEGRATORS) + 2) + "|")
    for problem in PROBLEMS:
        errors = [error_of(program, problem, "accurate", "1")]
        errors += [error_of(program, problem, name, "1/60") for name in INTEGRATORS]
        print(f"| {problem.title} | " + " | ".join(errors) + " |")


if __name__ == "__main__":
    main()
