#!/usr/bin/python3
"""Work out the expected figures of those examples that have no closed form.

Each function restates one file of scenarios/ as equations and solves them with SciPy, without
trajsim. The output is one line a figure: the scenario, what the figure is, and its value.
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from math import cos, exp, inf, pi, radians, sin, sqrt
from typing import Any

import numpy as np
from flight_reference import (rifle_range_table, rocket_from_motor_file, satellite_decay,
                              sounding_balloon)
from hillside_reference import descend
from noise_reference import swirl
from numpy.typing import NDArray
from scipy.integrate import solve_ivp  # type: ignore
from scipy.optimize import brentq, nnls  # type: ignore
from scipy.special import ellipj, ellipk  # type: ignore

Vector = NDArray[np.float64]
Acceleration = Callable[[float, Vector, Vector], Vector]
Figures = dict[str, float]

G = 9.80665
GRAVITY: Vector = np.array([0, 0, -G])
AIR_DENSITY, AIR_VISCOSITY, WATER_DENSITY = 1.225, 1.7894e-5, 998.2
Z, VZ = 2, 5


def length(vector: Vector) -> float:
    return float(np.linalg.norm(vector))


def launch(height: float, speed: float, elevation: float) -> list[float]:
    return [0, 0, height, speed * cos(radians(elevation)), 0, speed * sin(radians(elevation))]


def fly(acceleration: Acceleration, state: Sequence[float] | Vector, span: tuple[float, float],
        until_zero: int | None = None) -> tuple[float, Vector]:
    """The time and state at the end of `span`, or when a component falls through zero."""
    def slope(t: float, y: Vector) -> Vector:
        return np.append(y[3:], acceleration(t, y[:3], y[3:]))

    event: Any = None
    if until_zero is not None:
        event = (lambda _, y: y[until_zero])
        event.terminal, event.direction = True, -1
    path = solve_ivp(slope, span, state, "DOP853", events=event, rtol=1e-13, atol=1e-13)
    return path.t[-1], path.y[:, -1]


def projectile() -> Figures:
    def acceleration(_t: float, _p: Vector, v: Vector) -> Vector:
        return GRAVITY - 0.005 * length(v) * v

    _, apex = fly(acceleration, launch(0, 40, 45), (0, 20), VZ)
    t, end = fly(acceleration, launch(0, 40, 45), (0, 20), Z)
    return {"apex z": apex[Z], "landing t": t, "landing x": end[0]}


def movers_in_liquid() -> Figures:
    """The frame loop of a game, up to frame 120, when no mover has reached the floor."""
    figures: Figures = {}
    for index in (0, 4):
        y = speed = 0.0
        for _ in range(120):
            speed += 0.1 - (0.1 * speed**2 / (1 + index / 2) if y > 180 else 0)
            y += speed
        figures |= {f"mover.{index} y": y, f"mover.{index} vy": speed}
    return figures


def logs_in_a_pond() -> Figures:
    radius, volume = 0.2, 4 / 3 * pi * 0.2**3

    def submerged(z: float) -> float:
        cap = min(max(radius - z, 0), 2 * radius)
        return pi * cap**2 * (3 * radius - cap) / 3 / volume

    def log(density: float) -> Acceleration:
        def acceleration(_t: float, p: Vector, v: Vector) -> Vector:
            water = WATER_DENSITY * submerged(p[Z])
            force = (density - water) * volume * GRAVITY
            force = force - water / 2 * pi * radius**2 * length(v) * v
            return force / ((density + water / 2) * volume)
        return acceleration

    _, pine = fly(log(500), launch(0.5, 0, 0), (0, 6))
    _, ironwood = fly(log(1200), launch(0.5, 0, 0), (0, 2))
    return {"pine z at 6 s": pine[Z], "ironwood z at 2 s": ironwood[Z]}


def raindrops() -> Figures:
    """The speed at which Clift and Gauvin's drag carries the weight, less the buoyancy."""
    def excess_drag(speed: float, diameter: float) -> float:
        re = AIR_DENSITY * speed * diameter / AIR_VISCOSITY
        drag = 24 / re * (1 + 0.15 * re**0.687) + 0.42 / (1 + 42500 * re**-1.16)
        weight = (WATER_DENSITY - AIR_DENSITY) * G * pi * diameter**3 / 6
        return float(AIR_DENSITY / 2 * drag * pi * diameter**2 / 4 * speed**2 - weight)

    return {f"speed of {mm} mm": brentq(excess_drag, 0.01, 20, (mm / 1000,), xtol=1e-14)
            for mm in (0.3, 1, 2)}


def ball_in_air(mass: float, radius: float, force: Acceleration) -> Acceleration:
    """Add weight, buoyancy and added mass to an aerodynamic force."""
    displaced = AIR_DENSITY * 4 / 3 * pi * radius**3
    return lambda t, p, v: (force(t, p, v) + (mass - displaced) * GRAVITY) / (mass + displaced / 2)


def baseball_in_wind() -> Figures:
    def landing(wind: list[float]) -> Vector:
        def drag(_t: float, _p: Vector, v: Vector) -> Vector:
            u: Vector = v - np.array(wind)
            return -AIR_DENSITY / 2 * 0.35 * pi * 0.0366**2 * length(u) * u
        return fly(ball_in_air(0.145, 0.0366, drag), launch(1, 45, 30), (0, 20), Z)[1]

    return {"calm x": landing([0, 0, 0])[0], "tailwind x": landing([5, 0, 0])[0],
            "headwind x": landing([-5, 0, 0])[0], "crosswind y": landing([0, 5, 0])[1]}


def golf_drive() -> Figures:
    radius = 0.02135

    def with_spin(spin: float) -> Acceleration:
        def force(t: float, _p: Vector, v: Vector) -> Vector:
            ratio = radius * spin * exp(-t / 25) / length(v)
            drag, lift = 0.21 + 0.25 * ratio, 1.8 * ratio / (1 + 2.5 * ratio)
            upward: Vector = np.array([-v[2], 0, v[0]])
            return AIR_DENSITY / 2 * pi * radius**2 * length(v) * (lift * upward - drag * v)
        return ball_in_air(0.04593, radius, force)

    _, apex = fly(with_spin(280), launch(0, 74, 11), (0, 20), VZ)
    _, spinning = fly(with_spin(280), launch(0, 74, 11), (0, 20), Z)
    _, plain = fly(with_spin(0), launch(0, 74, 11), (0, 20), Z)
    return {"backspin apex z": apex[Z], "backspin x": spinning[0], "no_spin x": plain[0]}


def rocket_with_parachute() -> Figures:
    knots, thrusts = [0, 0.1, 0.3, 1.5, 1.7], [0, 60, 35, 30, 0]

    def rocket(area: float, drag: float) -> Acceleration:
        def acceleration(t: float, p: Vector, v: Vector) -> Vector:
            geopotential = 6356766 * p[Z] / (6356766 + p[Z])
            temperature = 288.15 - 0.0065 * geopotential
            pressure = 101325 * (temperature / 288.15)**(G * 28.9644 / 8314.32 / 0.0065)
            density: float = pressure * 28.9644 / 8314.32 / temperature
            thrust: Vector = np.array([0, 0, np.interp(t, knots, thrusts)])
            u: Vector = v - np.array([3, 0, 0]) * (area > 0.01)
            mass = 0.5 + 0.06 * max(0, 1 - t / 1.7)
            return GRAVITY + (thrust - density / 2 * drag * area * length(u) * u) / mass
        return acceleration

    t = lift_off = brentq(lambda t: 600 * t - (0.56 - 0.06 * t / 1.7) * G, 0, 0.1, xtol=1e-15)
    state = np.zeros(6)
    for knot in knots[1:]:
        t, state = fly(rocket(0.002, 0.5), state, (t, knot))
    t, apex = fly(rocket(0.002, 0.5), state, (t, 60), VZ)
    t, end = fly(rocket(0.1, 1.4), apex, (t, 200), Z)
    return {"lift_off t": lift_off, "apex z": apex[Z], "landing t": t, "landing x": end[0]}


def attraction(positions: Vector, pulls: Vector, least: float, most: float) -> Vector:
    """Each body's acceleration, when body j pulls by pulls[j] / distance^2, within a clamp."""
    offsets = positions[np.newaxis] - positions[:, np.newaxis]
    distances = np.linalg.norm(offsets, axis=2) + np.eye(len(pulls))  # No body is 0 from itself.
    sizes = pulls / np.clip(distances, least, most)**2
    accelerations: Vector = np.einsum("ij,ijk->ik", sizes / distances, offsets)
    return accelerations


def mutual_attraction() -> Figures:
    """The frame loop of a game, which finds every acceleration before it moves any body."""
    angles = np.radians(72) * np.arange(5)
    p = np.column_stack([320 + 120 * np.cos(angles), 180 + 120 * np.sin(angles)])
    v = 0.4 * np.column_stack([-np.sin(angles), np.cos(angles)])
    for _ in range(300):
        v += attraction(p, 2 * (1 + np.arange(5) / 2), 5, 25)
        p += v
    return {f"mover.{i} {name}": p[i, axis] for i in (0, 4) for axis, name in enumerate("xy")}


def figure_eight() -> Figures:
    def slope(_t: float, y: Vector) -> Vector:
        return np.append(y[6:], attraction(y[:6].reshape(3, 2), np.ones(3), 0, np.inf))

    p, v = np.array([0.97000436, -0.24308753]), np.array([-0.93240737, -0.86473146])
    start = np.concatenate([p, -p, [0, 0], -v / 2, -v / 2, v])
    end = solve_ivp(slope, (0, 6.32591398), start, "DOP853", rtol=1e-13, atol=1e-13).y[:, -1]
    return {"a x": end[0], "a y": end[1]}


def rock_on_a_hillside() -> Figures:
    hill = [40j, 4 + 30j, 24 + 16j, 34 + 14j, 46 + 4j, 58, 62 - 2j, 65 + 1j, 80 + 1j]
    happenings = list(descend(hill, 1 + 40j, 2, 0.35, 0.35))
    lift_offs = [happening for happening in happenings if happening[0] == "lift_off"]
    chosen = {"first impact": happenings[0], "off the bench": lift_offs[1],
              "into the ditch": lift_offs[2]}
    figures: Figures = {}
    for label, (_, t, p, v) in chosen.items():
        figures |= {f"{label} t": t, f"{label} x": p.real, f"{label} vx": v.real}
    return figures


def turbulent_plume() -> Figures:
    wind: Vector = np.array([3, 0, 0])

    def acceleration(t: float, p: Vector, v: Vector) -> Vector:
        eddies = 1.5 * swirl(3, (p - wind * t) / 8) + swirl(3, (p - wind * t) / 2.5)
        buoyancy: Vector = np.array([0, 0, 1.5 * exp(-(t - birth) / 4)])
        return eddies + buoyancy - 1.5 * (v - wind)

    figures: Figures = {}
    for number, birth in [(0, 0), (60, 6)]:
        _, end = fly(acceleration, [0, 0, 20, 0, 0, 4], (birth, 12))
        figures |= {f"smoke.{number} {name}": end[axis] for axis, name in enumerate("xyz")}
    return figures


def pendulum() -> Figures:
    """sin(angle / 2) = k sn(K - t sqrt(g / length)), with the modulus k = sin(start / 2)."""
    k, rate = sin(radians(75)), sqrt(G / 1.5)
    quarter = ellipk(k**2)
    angle = 2 * np.arcsin(k * ellipj(quarter / 2, k**2)[0])
    return {"period": 4 * quarter / rate, "x after an eighth of it": 1.5 * sin(angle)}


def double_pendulum() -> Figures:
    """Lagrange's equations in the two angles from the vertical, which need no tensions."""
    upper, lower, elbow, tip = 1, 0.7, 2, 1

    def slope(_t: float, y: Vector) -> Vector:
        a, b, a_rate, b_rate = y
        inertia = [[(elbow + tip) * upper, tip * lower * cos(a - b)], [upper * cos(a - b), lower]]
        torques = [-tip * lower * b_rate**2 * sin(a - b) - (elbow + tip) * G * sin(a),
                   upper * a_rate**2 * sin(a - b) - G * sin(b)]
        return np.append(y[2:], np.linalg.solve(inertia, torques))

    start = [radians(120), radians(170), 0, 0]
    a, b = solve_ivp(slope, (0, 4), start, "DOP853", rtol=1e-13, atol=1e-13).y[:2, -1]
    return {"tip x": upper * sin(a) + lower * sin(b), "tip z": -upper * cos(a) - lower * cos(b)}


def newtons_cradle() -> Figures:
    return {"period": 4 * ellipk(sin(radians(20))**2) * sqrt(0.15 / G)}


def strike_in_rounds(p: Vector, v: Vector, diameter: float, restitution: float) -> None:
    """The least impulses that stop the closing pairs are a non-negative least-squares problem."""
    rows = []
    for a, b in combinations(range(len(p)), 2):
        if length(p[b] - p[a]) < diameter * (1 + 1e-9):
            row = np.zeros_like(p)
            row[a], row[b] = (p[a] - p[b]) / diameter, (p[b] - p[a]) / diameter
            rows.append(row.ravel())
    while closing := [row for row in rows if row @ v.ravel() < -1e-12]:
        pushes = np.transpose(closing)
        v += (1 + restitution) * (pushes @ nnls(pushes, -v.ravel())[0]).reshape(v.shape)


def time_to_touch(offset: Vector, velocity: Vector, diameter: float) -> float:
    approach, room = float(-offset @ velocity), length(offset)**2 - diameter**2
    discriminant = approach**2 - length(velocity)**2 * room
    return room / (approach + sqrt(discriminant)) if approach > 1e-12 and discriminant > 0 else inf


def billiard_break() -> Figures:
    """Under one linear drag k, balls move uniformly in the time s = (1 - exp(-k t)) / k."""
    radius, drag = 0.028575, 0.8
    rack = [[0.635 + sqrt(3) * radius * row, radius * (2 * place - row)]
            for row in range(5) for place in range(row + 1)]
    p, v = np.array([[-0.635, 0.01], *rack]), np.zeros((16, 2))
    v[0, 0], left = 6, (1 - exp(-drag * 2)) / drag
    while left > 0:
        with np.errstate(divide="ignore"):
            to_cushions = (np.array([1.27, 0.635]) - radius - np.sign(v) * p) / abs(v)
        step = min(left, to_cushions.min(), *(time_to_touch(p[b] - p[a], v[b] - v[a], 2 * radius)
                                              for a, b in combinations(range(16), 2)))
        p, left = p + step * v, left - step
        v[to_cushions == step] *= -0.75
        strike_in_rounds(p, v, 2 * radius, 0.95)
    return {f"{name} {letter}": p[index, axis] for axis, letter in enumerate("xy")
            for name, index in [("cue", 0), ("ball.0", 1), ("ball.10", 11), ("ball.14", 15)]}


EXAMPLES = [baseball_in_wind, billiard_break, double_pendulum, figure_eight, golf_drive,
            logs_in_a_pond, movers_in_liquid, mutual_attraction, newtons_cradle, pendulum,
            projectile, raindrops, rifle_range_table, rock_on_a_hillside, rocket_from_motor_file,
            rocket_with_parachute, satellite_decay, sounding_balloon, turbulent_plume]

if __name__ == "__main__":
    for example in EXAMPLES:
        for label, value in example().items():
            print(f"{example.__name__}\t{label}\t{value:.9g}")
