"""The ensemble as a hand-tiled numba kernel. Prints the seconds taken, then how it was compiled.

usage: with_numba.py euler|rk4 STEPS FINAL.csv
"""

import re
import sys
import time
from collections.abc import Callable

import numba  # type: ignore
import numpy as np

from ensemble import COUNT, DT, GRAVITY, Array, save, start

# A tile takes all its steps while it is in the first-level cache. With its rows a constant
# distance apart in one array, the compiler can see that they do not overlap.
TILE = 160
X, Y, Z, VX, VY, VZ, DRAG = range(0, 7 * TILE, TILE)
assert COUNT % TILE == 0

compiled = numba.njit(fastmath=True, error_model="numpy")
inlined = numba.njit(fastmath=True, error_model="numpy", inline="always")


def drag_and_weight(drag: float, vx: float, vy: float, vz: float) -> tuple[float, float, float]:
    rate = -drag * np.sqrt(vx * vx + vy * vy + vz * vz)
    return rate * vx, rate * vy, rate * vz - GRAVITY


acceleration = inlined(drag_and_weight)


def euler(tile: Array, steps: int) -> None:
    for _ in range(steps):
        for i in range(TILE):
            vx, vy, vz = tile[VX + i], tile[VY + i], tile[VZ + i]
            ax, ay, az = acceleration(tile[DRAG + i], vx, vy, vz)
            vx, vy, vz = vx + DT * ax, vy + DT * ay, vz + DT * az
            tile[VX + i], tile[VY + i], tile[VZ + i] = vx, vy, vz
            tile[X + i] += DT * vx
            tile[Y + i] += DT * vy
            tile[Z + i] += DT * vz


def rk4(tile: Array, steps: int) -> None:
    half, sixth = DT / 2, DT / 6
    for _ in range(steps):
        for i in range(TILE):
            vx, vy, vz, drag = tile[VX + i], tile[VY + i], tile[VZ + i], tile[DRAG + i]
            ax, ay, az = acceleration(drag, vx, vy, vz)
            bx, by, bz = acceleration(drag, vx + half * ax, vy + half * ay, vz + half * az)
            cx, cy, cz = acceleration(drag, vx + half * bx, vy + half * by, vz + half * bz)
            dx, dy, dz = acceleration(drag, vx + DT * cx, vy + DT * cy, vz + DT * cz)
            tile[X + i] += DT * (vx + sixth * (ax + bx + cx))
            tile[Y + i] += DT * (vy + sixth * (ay + by + cy))
            tile[Z + i] += DT * (vz + sixth * (az + bz + cz))
            tile[VX + i] = vx + sixth * (ax + 2 * (bx + cx) + dx)
            tile[VY + i] = vy + sixth * (ay + 2 * (by + cy) + dy)
            tile[VZ + i] = vz + sixth * (az + 2 * (bz + cz) + dz)


def advance(kernel: Callable[[Array, int], None], bodies: Array, steps: int) -> None:
    # A vector that straddles two cache lines loads at half the speed.
    space = np.empty(7 * TILE + 8)
    tile = space[-space.ctypes.data % 64 // 8:][:7 * TILE]
    for first in range(0, COUNT, TILE):
        tile.reshape(7, TILE)[:] = bodies[:, first:first + TILE]
        kernel(tile, steps)
        bodies[:, first:first + TILE] = tile.reshape(7, TILE)


def vector_width(assembly: str) -> str:
    """Judged by the square root, which bounds the speed."""
    for register, bits in (("zmm", 512), ("ymm", 256), ("xmm", 128)):
        if re.search(rf"sqrtpd.*%{register}", assembly):
            return f"{bits}-bit vectors"
    return "no x86 vectors"


def main(method: str, steps: str, path: str) -> None:
    kernel = compiled({"euler": euler, "rk4": rk4}[method])
    bodies = np.vstack(start())
    advance(kernel, bodies, 0)
    began = time.perf_counter()
    advance(kernel, bodies, int(steps))
    print(time.perf_counter() - began)
    print(f"numba {numba.__version__}, {vector_width(kernel.inspect_asm(kernel.signatures[0]))}")
    save(path, bodies[:6])


if __name__ == "__main__":
    main(*sys.argv[1:])
