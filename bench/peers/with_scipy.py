"""The ensemble as one system for SciPy's solve_ivp. Prints the seconds taken, then the method.

usage: with_scipy.py grid|free STEPS FINAL.csv
  grid  RK45, held to steps of dt: the work that trajsim's default integrator does
  free  DOP853, SciPy's best at this tolerance, with steps of its own choice
"""

import sys
import time

import numpy as np
import scipy  # type: ignore
from scipy.integrate import solve_ivp  # type: ignore

from ensemble import COUNT, DT, GRAVITY, Array, save, start

METHODS: dict[str, dict[str, object]] = {
    "grid": {"method": "RK45", "first_step": DT, "max_step": DT},
    "free": {"method": "DOP853"},
}


def main(method: str, steps: str, path: str) -> None:
    state, drag = start()

    def rates(_: float, flat: Array) -> Array:
        velocity, result = flat.reshape(6, COUNT)[3:], np.empty((6, COUNT))
        result[:3] = velocity
        speed = np.sqrt(np.einsum("ij,ij->j", velocity, velocity))
        np.multiply(velocity, -drag * speed, out=result[3:])
        result[5] -= GRAVITY
        return result.ravel()

    end = int(steps) * DT
    began = time.perf_counter()
    solution = solve_ivp(rates, (0, end), state.ravel(), t_eval=[end], rtol=1e-9, atol=1e-9,
                         **METHODS[method])
    print(time.perf_counter() - began)
    print(f"SciPy {scipy.__version__}, {METHODS[method]['method']}")
    save(path, solution.y.reshape(6, COUNT))


if __name__ == "__main__":
    main(*sys.argv[1:])
