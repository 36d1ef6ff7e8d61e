"""The bodies of workloads/ensemble.json, for the peers written in Python."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

COUNT = 20000
DT = 0.001
GRAVITY = 9.80665


def start() -> tuple[Array, Array]:
    """The rows x, y, z, vx, vy, vz with a column a body, and each body's drag over its mass."""
    share = np.arange(COUNT) / COUNT
    state = np.zeros((6, COUNT))
    state[2], state[3], state[4], state[5] = 1, 30 + 10 * share, 5, 40 - 10 * share
    return state, 0.01 / (1 + share)


def save(path: str, state: Array) -> None:
    np.savetxt(path, state.T, fmt="%.17g", delimiter=",", header="x,y,z,vx,vy,vz", comments="")
