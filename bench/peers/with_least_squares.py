"""Fits workloads/throw.json with SciPy. Prints the seconds taken, then the method.

usage: with_least_squares.py TRACK.csv FOUND.csv
"""

import math
import sys
import time
from pathlib import Path

import numpy as np
import scipy  # type: ignore
from scipy.integrate import solve_ivp  # type: ignore
from scipy.optimize import least_squares  # type: ignore

from ensemble import Array

GRAVITY, HEIGHT = 9.80665, 1.5
GUESS, BOUNDS = [0.05, 12, 40], ([0.005, 3, 10], [0.5, 40, 80])


def rates(_: float, state: Array, drag: float) -> list[float]:
    vx, vz = state[2:]
    damping = drag * math.hypot(vx, vz)
    return [vx, vz, -damping * vx, -damping * vz - GRAVITY]


def residuals(parameters: Array, times: Array, measured: Array) -> Array:
    drag, speed, angle = parameters
    start = [0, HEIGHT, speed * math.cos(math.radians(angle)),
             speed * math.sin(math.radians(angle))]
    flight = solve_ivp(rates, (0, times[-1]), start, t_eval=times, args=(drag,), rtol=1e-9,
                       atol=1e-9)
    difference: Array = flight.y[:2] - measured
    return difference.ravel()


def main(track: str, found: str) -> None:
    columns = np.loadtxt(track, delimiter=",", skiprows=1).T
    began = time.perf_counter()
    fit = least_squares(residuals, GUESS, bounds=BOUNDS, args=(columns[0], columns[1:]))
    print(time.perf_counter() - began)
    print(f"SciPy {scipy.__version__}, least_squares over RK45")
    Path(found).write_text("c,v0,angle\n" + ",".join(map(str, fit.x.tolist())) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
