"""Motions that have closed forms, pieced together in 40-digit arithmetic."""

from collections.abc import Callable, Sequence
from typing import Any

from mpmath import (atan, cos, cosh, exp, findroot, log, mp, mpf, sin, sinh, sqrt,  # type: ignore
                    tan, tanh)

mp.dps = 40

Real = Any  # mpmath has no types.
State = list[Real]
Law = Callable[[State, Real], State]  # From a state and a time, the state that much later.

X, Y, Z, VX, VY, VZ = range(6)


def exact(number: Real) -> Real:
    """The decimal that was written, and not the double nearest to it."""
    return mpf(repr(number)) if isinstance(number, float) else mpf(number)


G = exact(9.80665)
GRAVITY = (0, 0, -G)


def root(function: Callable[[Real], Real], low: Real, high: Real) -> Real:
    return findroot(function, (exact(low), exact(high)), solver="bisect", maxsteps=200)


def pushed(acceleration: Sequence[Real], jerk: Sequence[Real] = (0, 0, 0)) -> Law:
    """v' = acceleration + jerk t"""
    def law(state: State, t: Real) -> State:
        axes = list(zip(state[:3], state[3:], map(exact, acceleration), map(exact, jerk)))
        return ([x + v * t + a * t**2 / 2 + j * t**3 / 6 for x, v, a, j in axes]
                + [v + a * t + j * t**2 / 2 for _, v, a, j in axes])
    return law


FALLING, COASTING = pushed(GRAVITY), pushed((0, 0, 0))


def resting(state: State, _: Real) -> State:
    return state[:3] + [mpf(0)] * 3


def linear_drag(rate: Real, wind: Sequence[Real] = (0, 0, 0)) -> Law:
    """v' = gravity - rate (v - wind)"""
    def law(state: State, t: Real) -> State:
        terminal = [exact(w) + exact(g) / rate for w, g in zip(wind, GRAVITY)]
        axes, left = list(zip(state[:3], state[3:], terminal)), exp(-rate * t)
        return ([x + u * t + (v - u) * (1 - left) / rate for x, v, u in axes]
                + [u + (v - u) * left for _, v, u in axes])
    return law


def quadratic_fall(drag: Real) -> Law:
    """vz' = -G + drag vz^2, straight down."""
    def law(state: State, t: Real) -> State:
        terminal, phase = sqrt(G / drag), sqrt(G * drag) * t
        share = -state[VZ] / terminal
        z = state[Z] - log(cosh(phase) + share * sinh(phase)) / drag
        return [0, 0, z, 0, 0, -terminal * (share + tanh(phase)) / (1 + share * tanh(phase))]
    return law


def quadratic_braking(axis: int, braking: Real, drag: Real) -> Law:
    """v' = -braking - drag v^2, forwards along one axis."""
    def law(state: State, t: Real) -> State:
        scale, later = sqrt(braking / drag), list(state)
        start = atan(state[VX + axis] / scale)
        phase = start - sqrt(braking * drag) * t
        later[axis] += log(cos(phase) / cos(start)) / drag
        later[VX + axis] = scale * tan(phase)
        return later
    return law


def swinging(frequency: Real, centre: Real) -> Law:
    """vx' = -frequency^2 (x - centre), from rest."""
    def law(state: State, t: Real) -> State:
        reach = state[X] - centre
        return [centre + reach * cos(frequency * t), 0, 0,
                -reach * frequency * sin(frequency * t), 0, 0]
    return law


class Motion:
    """One body's path, as legs that each follow one law. The last leg goes on for ever."""

    def __init__(self, position: Sequence[Real], velocity: Sequence[Real], law: Law) -> None:
        self.legs = [(mpf(0), [exact(part) for part in (*position, *velocity)], law)]
        self.events: dict[str, list[Real]] = {}
        self.end: Real | None = None  # Set if it ends before the scenario does.

    def at(self, t: Real) -> State:
        start, state, law = next(leg for leg in reversed(self.legs) if leg[0] <= t)
        return law(state, t - start)

    def reaches(self, part: int, value: Real, latest: Real, earliest: Real = 0) -> Real:
        """When, in the last leg, a part of the state has this value. It must do so just once."""
        earliest = max(exact(earliest), self.legs[-1][0])
        return root(lambda t: self.at(t)[part] - exact(value), earliest, latest)

    def note(self, event: str, t: Real) -> None:
        self.events.setdefault(event, []).append(t)

    def change(self, t: Real, law: Law, event: str = "") -> State:
        """Starts a new leg. Returns its first state, for an impact to alter."""
        t = exact(t)
        state = self.at(t)
        self.legs.append((t, state, law))
        if event:
            self.note(event, t)
        return state

    def slide_to_rest(self, t: Real, braking: Real) -> None:
        """From t on, a body that moves along +x slows at a constant rate."""
        state = self.change(t, pushed((-braking, 0, 0)))
        self.change(t + state[VX] / braking, resting, "stick")

    def bounce(self, t: Real, restitution: Real, friction: Real = 0) -> Real:
        """Bounces on the ground, from an impact at t, until the rebounds are too slow to show in a
        double. Friction's impulse slows vx. Returns the time then."""
        while (approach := -self.at(t)[VZ]) > 1e-30:
            state = self.change(t, FALLING, "impact")
            state[VZ] = restitution * approach
            state[VX] -= min(state[VX], friction * (1 + restitution) * approach)
            t += 2 * state[VZ] / G
        return t
