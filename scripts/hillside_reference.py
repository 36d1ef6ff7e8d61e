"""A point on a chain of straight slopes, from the closed form of each flight, impact and slide."""

from collections.abc import Iterator, Sequence
from math import inf, sqrt

G = 9.80665
SLOWEST = 1e-5  # A slower rebound is a slide.

# A point or a velocity is the complex number x + i z. Dividing by a slope's direction turns it
# into the parts along that slope and across it.
Happening = tuple[str, float, complex, complex]


def landing(points: Sequence[complex], p: complex, v: complex) -> tuple[float, int]:
    """After how long a flight comes down, and on which slope."""
    found = (inf, -1)
    for index, (start, end) in enumerate(zip(points, points[1:])):
        along = (end - start) / abs(end - start)
        gap, rate, pull = ((p - start) / along).imag, (v / along).imag, G * along.real
        time = (rate + sqrt(max(rate**2 + 2 * pull * gap, 0))) / pull
        is_on_it = start.real - 1e-12 <= (p + v * time).real <= end.real + 1e-12
        if is_on_it and time > 1e-9 and rate**2 + 2 * pull * gap >= 0:
            found = min(found, (time, index))
    return found


def strike(v: complex, along: complex, friction: float, restitution: float) -> complex:
    own = v / along
    loss = min(abs(own.real), friction * (1 + restitution) * -own.imag)
    return complex(own.real - loss * (1 if own.real > 0 else -1), -restitution * own.imag) * along


def descend(points: Sequence[complex], p: complex, v: complex, friction: float,
            restitution: float) -> Iterator[Happening]:
    """Each impact and lift-off, with the state before it, until the point turns back."""
    slopes = [(end - start) / abs(end - start) for start, end in zip(points, points[1:])]
    t = 0.0
    while v.real > 0:
        time, index = landing(points, p, v)
        t, p, v = t + time, p + v * time - 0.5j * G * time**2, v - 1j * G * time
        yield "impact", t, p, v
        rebounds = -restitution * (v / slopes[index]).imag > SLOWEST
        v = strike(v, slopes[index], friction, restitution * rebounds)
        if rebounds:
            continue
        gain = -G * (slopes[index].imag + friction * slopes[index].real)
        speed = sqrt(abs(v)**2 + 2 * gain * abs(points[index + 1] - p))
        t, p, v = t + (speed - abs(v)) / gain, points[index + 1], speed * slopes[index]
        if (v / slopes[index + 1]).imag < 0:
            yield "impact", t, p, v
            v = strike(v, slopes[index + 1], friction, restitution)
        yield "lift_off", t, p, v
