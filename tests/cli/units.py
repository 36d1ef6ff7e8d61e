"""A random scenario, restated in other units of length and time."""

import re

# The powers of length and of time in each key's unit. Masses stay as they are.
LENGTH, TIME, SPEED, ACCELERATION = (1, 0), (0, 1), (1, -1), (1, -2)
UNITS = {
    **dict.fromkeys(["position", "point", "min", "max", "center", "radius", "falloff", "anchor",
                     "rest_length", "min_distance", "scale", "x", "y", "z"], LENGTH),
    **dict.fromkeys(["dt", "duration", "from", "until", "lifetime", "time", "t"], TIME),
    **dict.fromkeys(["velocity", "speed", "wind", "airspeed", "vx", "vy", "vz"], SPEED),
    **dict.fromkeys(["gravity", "value", "amplitude"], ACCELERATION),
    **dict.fromkeys(["rate", "rotation", "damping", "linear_drag.coefficient"], (0, -1)),
    "stiffness": (0, -2), "quadratic_drag.coefficient": (-1, 0), "density": (-3, 0),
    "viscosity": (-1, -1), "attractor.strength": (3, -2), "vortex.strength": (2, -2),
}
TEXTS = {"type", "shape", "name", "region", "on", "medium", "tables", "parameters"}
# The named media are in SI units, so they are spelled out. The standard atmosphere becomes air.
AIR = {"density": 1.225, "viscosity": 1.7894e-5}
MEDIA = {"air": AIR, "us1976": AIR, "water": {"density": 998.2, "viscosity": 1.002e-3}}


def in_units(scenario, metre, second):
    """The scenario in which what was one metre is `metre` units, and likewise the second."""
    def size(name):
        length, time = UNITS.get(name, (0, 0))
        return metre**length * second**time

    def restate(value, key, law):
        if key in TEXTS or isinstance(value, bool):
            return value
        if isinstance(value, dict):
            if "medium" in value:
                value = {**MEDIA[value["medium"]], **value}
                del value["medium"]
            return {name: restate(part, name, value.get("type")) for name, part in value.items()}
        if isinstance(value, list):
            return [restate(part, key, law) for part in value]
        factor = size(key) * size(f"{law}.{key}")
        if not isinstance(value, str):
            return value * factor
        formula = re.sub(r"\b(t|v?[xyz]|speed|airspeed)\b",
                         lambda name: f"({name[0]} / {size(name[0])})", value)
        return f"({formula}) * {factor}" if factor != 1 else formula

    return restate(scenario, None, None)
