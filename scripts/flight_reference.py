"""The four flights of docs/flights.md as equations for SciPy, for reference-values.py.

The rocket is also the benchmark's peer, so it is written in plain floats, which are quickest.
"""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from math import atan2, cos, degrees, exp, hypot, pi, radians, sin, sqrt
from pathlib import Path
from typing import Any

import numpy as np
from scipy.integrate import solve_ivp  # type: ignore
from scipy.interpolate import CubicSpline  # type: ignore

State = Sequence[float]
Figures = dict[str, float]

SCENARIOS = Path(__file__).resolve().parent.parent / "scenarios"
G, GAS = 9.80665, 8314.32 / 28.9644
EQUATOR, FLATTENING, GM, J2, SPIN = 6378137, 1 / 298.257223563, 3.986004418e14, 1.08262982e-3, \
    7.292115e-5
E2 = FLATTENING * (2 - FLATTENING)
INCH = 0.0254


class Curve:
    """Straight between its points, and level beyond them."""

    def __init__(self, points: Sequence[Sequence[float]]) -> None:
        self.x, self.y = ([float(point[axis]) for point in points] for axis in (0, 1))

    def __call__(self, x: float) -> float:
        k = bisect_right(self.x, x)
        if k in (0, len(self.x)):
            return self.y[max(k - 1, 0)]
        share = (x - self.x[k - 1]) / (self.x[k] - self.x[k - 1])
        return self.y[k - 1] + share * (self.y[k] - self.y[k - 1])


def until(slope: Callable[[float, Any], Any], t: float, state: State,
          margin: Callable[[float, State], float] | None, tolerance: float,
          end: float = 1e7) -> tuple[float, State]:
    """The time and state at which `margin` falls through zero, or at `end`."""
    event: Any = margin
    if event:
        event.terminal, event.direction = True, -1
    path = solve_ivp(slope, (t, end), state, "LSODA", events=event, rtol=tolerance, atol=tolerance)
    return path.t[-1], path.y[:, -1].tolist()


def standard_air(height: float) -> tuple[float, float]:
    """The temperature and pressure of the US Standard Atmosphere 1976, up to 47 km."""
    left = 6356766 * height / (6356766 + height)
    temperature, pressure = 288.15, 101325.0
    for depth, lapse in (11e3, -0.0065), (9e3, 0), (12e3, 0.001), (15e3, 0.0028):
        rise = min(left, depth)
        top = temperature + lapse * rise
        pressure *= ((temperature / top)**(G / GAS / lapse) if lapse
                     else exp(-G * rise / GAS / top))
        temperature, left = top, left - rise
        if left <= 0:
            break
    return temperature, pressure


def moist_density(temperature: float, pressure: float, humidity: float) -> float:
    c = temperature - 273.15
    vapour = humidity * 611.21 * exp((18.678 - c / 234.5) * c / (257.14 + c))
    return ((pressure - vapour) / 287.05287 + vapour / 461.495) / temperature


class Rocket:
    """rocket_from_motor_file.json, with the motor and the drag curve in `folder`."""

    def __init__(self, folder: Path) -> None:
        lines = (folder / "rocket_motor.eng").read_text().splitlines()
        rows = [row for line in lines if (row := line.split(";")[0].split())]
        self.motor = Curve([[0, 0], *([float(cell) for cell in row] for row in rows[1:])])
        means = np.add(self.motor.y[1:], self.motor.y[:-1]) / 2
        self.impulse = float(np.diff(self.motor.x) @ means)
        self.drag = Curve(np.loadtxt(folder / "rocket_drag.csv", delimiter=",").tolist())

    def fly(self, given: Mapping[str, float], tolerance: float) -> Figures:
        """The seventh part of the state is the share of the propellant that is burnt."""
        area, tilt = pi * given["diameter"]**2 / 4, radians(given["tilt"])
        north, up, on_rail, canopy = sin(tilt), cos(tilt), True, 0.0

        def slope(t: float, state: Any) -> State:
            _, _, z, vx, vy, vz, burnt = state.tolist()
            ux, uy = vx - given["wind_east"], vy - given["wind_north"]
            airspeed, thrust = hypot(ux, uy, vz), self.motor(t)
            temperature, pressure = standard_air(600 + z)
            drag_area = self.drag(airspeed / sqrt(1.4 * GAS * temperature)) * area + canopy
            mass = given["empty_mass"] + given["propellant"] * (1 - burnt)
            push = given["strength"] * thrust / mass
            drag = pressure / GAS / temperature / 2 * drag_area * airspeed / mass
            if on_rail:
                along = max(0, push - drag * (uy * north + vz * up) - G * up)
                return vx, vy, vz, 0, along * north, along * up, thrust / self.impulse
            gain = push / airspeed - drag
            return vx, vy, vz, gain * ux, gain * uy, gain * vz - G, thrust / self.impulse

        t, off = until(slope, 0, [0] * 7, lambda _, s: 3 * up - s[2], tolerance, self.motor.x[-1])
        on_rail = False
        t, apex = until(slope, t, off, lambda _, s: s[5], tolerance)
        t, state = until(slope, t, apex, None, tolerance, t + 1)
        canopy += 0.22
        t, state = until(slope, t, state, lambda _, s: s[2] - 250, tolerance)
        canopy += 3.5
        t, state = until(slope, t, state, lambda _, s: s[2], tolerance)
        return {"rail_exit speed": hypot(*off[3:6]), "apex z": apex[2], "landing t": t,
                "landing x": state[0], "landing y": state[1]}


def rocket_from_motor_file() -> Figures:
    return Rocket(SCENARIOS).fly({"empty_mass": 7.5, "propellant": 1.05, "diameter": 0.102,
                                  "strength": 1, "tilt": 4, "wind_east": 4, "wind_north": 0}, 1e-12)


def geodetic(state: State) -> tuple[float, float, float]:
    """The latitude and longitude in radians, and the altitude, of a position from the centre."""
    x, y, z = state[:3]
    out, latitude = hypot(x, y), atan2(z, hypot(x, y) * (1 - E2))
    for _ in range(5):
        normal = EQUATOR / sqrt(1 - E2 * sin(latitude)**2)
        latitude = atan2(z + E2 * normal * sin(latitude), out)
    return latitude, atan2(y, x), out * cos(latitude) + z * sin(latitude) - EQUATOR**2 / normal


def gravitation(state: State) -> Any:
    x, y, z = state[:3]
    r = hypot(x, y, z)
    bulge = 1.5 * J2 * (EQUATOR / r)**2
    common = 1 + bulge * (1 - 5 * (z / r)**2)
    return -GM / r**3 * np.array([x * common, y * common, z * (common + 2 * bulge)])


def sounding_balloon() -> Figures:
    """In axes that turn with the Earth, about its centre. The state starts from zero."""
    rows = np.genfromtxt(SCENARIOS / "balloon_sounding.txt", delimiter=[7] * 6, skip_header=6)
    hpa, heights, celsius, percent, bearings, knots = rows.T
    standard = np.array([standard_air(height) for height in heights])
    warmer, ratio, damp, bearing, blows = (
        Curve([point for point in zip(heights, values) if not np.isnan(point[1])]) for values in (
            celsius + 273.15 - standard[:, 0], 100 * hpa / standard[:, 1], percent / 100,
            np.unwrap(np.radians(bearings)), knots * 1852 / 3600))
    phi, lam = radians(47.2), radians(8.5)
    normal = EQUATOR / sqrt(1 - E2 * sin(phi)**2)
    origin = np.array([(normal + 420) * cos(phi) * cos(lam), (normal + 420) * cos(phi) * sin(lam),
                       (normal * (1 - E2) + 420) * sin(phi)])

    def place(state: State) -> tuple[float, float, float]:
        return geodetic((origin + state[:3]).tolist())

    def air(height: float) -> tuple[float, float]:
        """The density, and the volume of the helium."""
        temperature, pressure = standard_air(height)
        temperature, pressure = temperature + warmer(height), pressure * ratio(height)
        return (moist_density(temperature, pressure, damp(height)),
                0.6 * 2077.1 * temperature / pressure)

    def slope(_t: float, state: Any) -> Any:
        p, v, (phi, lam, height) = origin + state[:3], state[3:], place(state)
        density, volume = air(height)
        mass, displaced, drag_area = (
            (2.6, density * volume, 0.3 * pi * (3 * volume / 4 / pi)**(2 / 3)) if whole
            else (1.2, 0, 1.5 * 0.5))
        east = np.array([-sin(lam), cos(lam), 0])
        north = np.array([-sin(phi) * cos(lam), -sin(phi) * sin(lam), cos(phi)])
        u = v + blows(height) * (sin(bearing(height)) * east + cos(bearing(height)) * north)
        force = ((mass - displaced) * (gravitation(p) + SPIN**2 * p * [1, 1, 0])
                 + mass * 2 * SPIN * np.array([v[1], -v[0], 0])
                 - density / 2 * drag_area * hypot(*u) * u)
        return np.append(v, force / (mass + displaced / 2))

    whole = True
    burst, top = until(slope, 0, [0] * 6, lambda _, s: pi * 7**3 / 6 - air(place(s)[2])[1], 1e-10)
    whole = False
    t, end = until(slope, burst, top, lambda _, s: place(s)[2] - 420, 1e-10)
    return {"burst t": burst, "burst altitude": place(top)[2], "landing t": t,
            "landing latitude": degrees(place(end)[0]), "landing longitude": degrees(place(end)[1])}


def rifle_range_table() -> Figures:
    """By the ballistic coefficient alone: the bullet's own mass and calibre cancel."""
    g7 = Curve([  # The standard curve, over the speeds of this flight.
        (0.95, 0.2054), (0.975, 0.2993), (1, 0.3803), (1.025, 0.4015), (1.05, 0.4043),
        (1.075, 0.4034), (1.1, 0.4014), (1.125, 0.3987), (1.15, 0.3955), (1.2, 0.3884),
        (1.25, 0.3810), (1.3, 0.3732), (1.35, 0.3657), (1.4, 0.3580), (1.5, 0.3440),
        (1.55, 0.3376), (1.6, 0.3315), (1.65, 0.3260), (1.7, 0.3209), (1.75, 0.3160),
        (1.8, 0.3117), (1.85, 0.3078), (1.9, 0.3042), (1.95, 0.3010), (2, 0.2980), (2.05, 0.2951),
        (2.1, 0.2922), (2.15, 0.2892), (2.2, 0.2864), (2.25, 0.2835), (2.3, 0.2807),
        (2.35, 0.2779), (2.4, 0.2752), (2.45, 0.2725)])
    density = moist_density(288.15, 101325, 0.5)
    sound, loading = sqrt(1.4 * 101325 / density), 0.25 * 0.45359237 / INCH**2

    def slope(_t: float, state: Any) -> Any:
        u = state[3:] - [0, 4.4704, 0]
        drag = pi / 8 * density * g7(hypot(*u) / sound) * hypot(*u) / loading
        return np.append(state[3:], -drag * u - [0, 0, G])

    muzzle, bore = 2700 * 12 * INCH, radians(3.817 / 60)
    start = [0, 0, -1.5 * INCH, muzzle * cos(bore), 0, muzzle * sin(bore)]
    t, end = until(slope, 0, start, lambda _, s: 36000 * INCH - s[0], 1e-12)
    return {"t": t, "y": end[1], "z": end[2], "speed": hypot(*end[3:])}


def satellite_decay() -> Figures:
    """In axes that do not turn, through which the air moves with the Earth."""
    densities = {  # Of the US Standard Atmosphere 1976, by kilometres.
        115: 4.289e-8, 120: 2.222e-8, 125: 1.291e-8, 130: 8.154e-9, 140: 3.831e-9, 150: 2.075e-9,
        160: 1.233e-9, 170: 7.814e-10, 180: 5.194e-10, 190: 3.581e-10, 200: 2.540e-10,
        210: 1.846e-10, 220: 1.367e-10, 230: 1.029e-10, 240: 7.859e-11}
    log_density = CubicSpline(list(densities), np.log(list(densities.values())))

    def slope(_t: float, state: Any) -> Any:
        u = state[3:] - [-SPIN * state[1], SPIN * state[0], 0]
        density = exp(log_density(geodetic(state.tolist())[2] / 1000))
        drag = density / 2 * 2.2 * 0.03 / 4 * hypot(*u)
        return np.append(state[3:], gravitation(state) - drag * u)

    r, tilt = EQUATOR + 220e3, radians(51.6)
    start = [r, 0, 0, 0, sqrt(GM / r) * cos(tilt), sqrt(GM / r) * sin(tilt)]
    t, _ = until(slope, 0, start, lambda _, s: geodetic(s)[2] - 120e3, 1e-11)
    return {"re-entry t": t}
