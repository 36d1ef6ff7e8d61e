"""noise() and turbulence, as a second implementation of the equations in docs/theory.md.

It sums over corners where the program nests, differentiates by complex steps, turns by SciPy's
rotations, and finds the mean square by integrating polynomials.
"""

import itertools
import math
import struct
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation  # type: ignore

TURN = Rotation.from_quat([0.31, 0.23, 0.43, 1]).as_matrix()
STEP = 1e-30


def mix(stream: int, value: int) -> int:
    """SplitMix64."""
    bits = (stream + (value + 1) * 0x9E3779B97F4A7C15) % 2**64
    for shift, factor in [(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)]:
        bits = (bits ^ bits >> shift) * factor % 2**64
    return bits ^ bits >> 31


@cache
def drawn(key: float, *numbers: int) -> float:
    """Between -1 and 1."""
    for number in numbers:
        first, second = struct.unpack("2Q", struct.pack("2d", key, number))
        key = (mix(mix(first, 0), second) >> 12) / 2**51 - 1
    return key


def blend(seed: int, family: int, field: int, place: Sequence[complex]) -> complex:
    shifted = [part + (axis + 1) * 0.6180339887498949 for axis, part in enumerate(place)]
    first, total = field * (len(place) + 1), 0j
    for corner in itertools.product(*[(math.floor(part.real), math.floor(part.real) + 1)
                                      for part in shifted]):
        plane, weight = complex(drawn(seed, family, *corner, first)), 1 + 0j
        for axis, (part, whole) in enumerate(zip(shifted, corner)):
            offset = part - whole
            plane += 2 * drawn(seed, family, *corner, first + 1 + axis) * offset
            near = 1 - offset if whole <= part.real else 1 + offset
            weight *= 10 * near**3 - 15 * near**4 + 6 * near**5
        total += weight * plane
    return total


def noise(seed: int, *arguments: float) -> float:
    value = blend(seed, len(arguments), 0, arguments).real
    return value / math.hypot(1, value)


@cache
def mean_square_curl() -> float:
    weight: Any = Polynomial([0, 0, 0, 10, -15, 6])
    tilted = weight * Polynomial([-2, 2])
    flat, flat_rate, tilt, tilt_rate = (
        2 * (part.deriv(order)**2).integ()(1) for part in (weight, tilted) for order in (0, 1))
    return float(6 / 3 * flat * (flat * (flat_rate + tilt_rate) + 2 * flat_rate * tilt))


def swirl(seed: int, place: NDArray[np.float64]) -> NDArray[np.float64]:
    """Turbulence of amplitude 1 and scale 1."""
    def slope(field: int, axis: int) -> float:
        nudged = TURN @ place + 1j * STEP * np.eye(3)[axis]
        return blend(seed, 0, field, nudged.tolist()).imag / STEP

    curl = [slope(2, 1) - slope(1, 2), slope(0, 2) - slope(2, 0), slope(1, 0) - slope(0, 1)]
    return np.asarray(TURN.T @ curl / math.sqrt(mean_square_curl()), dtype=np.float64)
