"""A workload of gravitation in REBOUND. Prints the seconds taken, then the method.

usage: with_rebound.py leapfrog|ias15 G DT STEPS START.csv FINAL.csv
  leapfrog  takes the steps of semi-implicit Euler
  ias15     reaches the same time in steps of its own choice, at its default precision
START.csv has the columns mass, x, y, z, vx, vy and vz.
"""

import sys
import time

import numpy as np
import rebound  # type: ignore

from ensemble import save


def main(method: str, constant: str, step: str, steps: str, start: str, final: str) -> None:
    dt = float(step)
    # Leapfrog drifts half a step, kicks, and drifts again. Euler kicks and drifts a whole step.
    # So they are one recurrence, with leapfrog's positions half a drift behind.
    lag = dt / 2 if method == "leapfrog" else 0
    bodies = np.loadtxt(start, delimiter=",", skiprows=1)
    bodies[:, 1:4] -= lag * bodies[:, 4:]

    simulation = rebound.Simulation()
    simulation.G, simulation.integrator = float(constant), method
    for body in bodies:
        simulation.add(**dict(zip(("m", "x", "y", "z", "vx", "vy", "vz"), body)))

    began = time.perf_counter()
    if method == "leapfrog":
        simulation.dt = dt
        simulation.steps(int(steps))
    else:
        simulation.integrate(int(steps) * dt)
    print(time.perf_counter() - began)
    print(f"REBOUND {rebound.__version__}, {method}")

    state = np.array([[*particle.xyz, *particle.vxyz] for particle in simulation.particles]).T
    state[:3] += lag * state[3:]
    save(final, state)


if __name__ == "__main__":
    main(*sys.argv[1:])
