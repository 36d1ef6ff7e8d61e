"""Seeded scenarios built from every force, region, surface and kind of body."""

import math
import random

GRAVITY = 9.81


class Builder:
    """One scenario. A passive one has nothing that can add energy, and an `energy` formula."""

    def __init__(self, seed, passive=False):
        self.random = random.Random(seed)
        self.passive = passive
        self.energy = f"kinetic_energy / mass + {GRAVITY} * z"
        self.surfaces = []
        self.scenario = {"dt": 1, "duration": 3, "parameters": {"nudge": 0},
                         "gravity": f"{GRAVITY} * (1 + nudge)"}
        self.add_surfaces()
        self.scenario["regions"] = {f"zone{k}": self.region() for k in range(self.pick(0, 1, 2))}
        self.scenario["forces"] = [self.force() for _ in range(self.pick(0, 1, 2, 2, 3, 4))]
        self.scenario["bodies"] = [self.body() for _ in range(self.pick(1, 2))]
        if self.chance(0.2):
            self.scenario["emitters"] = [self.emitter()]
        if not passive and self.chance(0.25):
            self.scenario["events"] = [self.event()]
        self.scenario["tables"] = {"curve": {"points": self.points()}}

    def chance(self, share):
        return self.random.random() < share

    def pick(self, *choices):
        return self.random.choice(choices)

    def number(self, low, high):
        """Often round, because exact coincidences are where simulators break."""
        value = self.random.uniform(low, high)
        return min(high, max(low, round(value, self.pick(0, 1, 3))))

    def scale(self, low, high):
        return float(f"{math.exp(self.random.uniform(math.log(low), math.log(high))):.2g}")

    def vector(self, size):
        return [0 if self.chance(0.3) else self.number(-size, size) for _ in range(3)]

    def points(self):
        return [[x, self.number(0, 2)] for x in sorted({self.number(0, 4) for _ in range(4)})]

    def add_surfaces(self):
        if self.chance(0.75):
            tilt = 0.6 * self.chance(0.4)
            normal = [self.number(-tilt, tilt), self.number(-tilt, tilt), 1]
            friction = self.pick(0, self.number(0, 0.9), self.number(0.1, 0.5))
            ground = {"normal": normal, "friction": friction,
                      "restitution": self.pick(0, 0, self.number(0, 0.9), 1)}
            if self.chance(0.3):
                ground["static_friction"] = friction + self.number(0, 0.3)
            if self.chance(0.15):
                ground["friction"] = self.pick("x > 0.5 && x < 0.7 ? 0.8 : 0.1", "curve(speed) / 4")
            self.scenario["ground"] = ground
            self.surfaces.append(([0, 0, 0], normal))
        normals = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, 0, -1], [1, 0, 1], [-1, 0.3, 2],
                   [0.2, -1, -0.4], [-1, -1, 0]]
        for normal in self.random.sample(normals, self.pick(0, 0, 1, 2, 4)):
            point = [-3 * part / math.hypot(*normal) for part in normal]
            self.scenario.setdefault("walls", []).append(
                {"point": point, "normal": normal,
                 "restitution": self.pick(0, 1, self.number(0, 0.9))})
            self.surfaces.append((point, normal))

    def region(self):
        low = self.vector(2)
        high = [part + self.pick(0.01, 1, 3, 6) for part in low]
        region = self.pick(
            {"shape": "box", "min": low, "max": high},
            {"shape": "box", "min": [-9, -9, self.pick(-9, 0)], "max": [9, 9, self.number(0.2, 2)]},
            {"shape": "sphere", "center": low, "radius": self.number(0.3, 3)},
            {"shape": "half_space", "point": low, "normal": self.pick([0, 0, 1], [1, 0.5, 0.2])})
        return {**region, "falloff": self.number(0.05, 1)} if self.chance(0.25) else region

    def wind(self):
        return [0, 0, 0] if self.passive or self.chance(0.5) else self.vector(5)

    def formula(self):
        size, edge = self.number(-12, 12), self.number(0, 2)
        return self.pick(
            0, size, size, f"{size} * sin({self.number(1, 9)} * t)", f"{size} * curve(t)",
            f"x > {edge} ? {size} : 0", f"{size} * min(t, {edge})", f"{size} * abs(y) / 4",
            f"t % 0.7 < 0.03 ? 9 * {size} : 0", f"z > {edge} ? {size} * sqrt(z - {edge}) : 0",
            f"{size} * floor(2 * t) / 4", f"{size} * noise({self.number(1, 4)} * t)",
            f"{size} * max(0, noise(x / 3, y / 3, t))")

    def fluid(self):
        fluid = self.pick({"medium": "air"}, {"medium": "water"}, {"medium": "us1976"},
                          {"density": self.scale(1, 900), "drag_coefficient": "curve(airspeed)"})
        fluid = {"type": "fluid", "wind": self.wind(), **fluid}
        if self.chance(0.3):
            fluid.update(lift_coefficient=0.2, spin_axis=[0.3, -1, 0.1])
        return {**fluid, "buoyancy": False, "added_mass": 0} if self.passive else fluid

    def spring(self):
        anchor, stiffness, rest = self.vector(2), self.scale(0.5, 40), self.pick(0, 0, 1)
        offsets = ", ".join(f"{axis} - {part}" for axis, part in zip("xyz", anchor))
        self.energy += f" + {stiffness} / 2 / mass * (hypot({offsets}) - {rest})^2"
        return {"type": "spring", "anchor": anchor, "stiffness": stiffness, "rest_length": rest,
                "damping": self.pick(0, self.scale(0.1, 10))}

    def force(self):
        laws = [
            lambda: {"type": "linear_drag", "coefficient": self.scale(0.05, self.pick(5, 1e6)),
                     "wind": self.wind()},
            lambda: {"type": "quadratic_drag", "coefficient": self.scale(0.01, self.pick(2, 1e4)),
                     "wind": self.wind()},
            lambda: {"type": "force", "value": [f"-{self.scale(0.1, 1e4)} * v{k}" for k in "xyz"]},
            lambda: {"type": "force", "value": [f"-{self.number(0, 4)} * sign(vx)", 0, 0]},
            lambda: {"type": "coriolis", "latitude": self.number(-90, 90), "rotation": 0.5},
            self.fluid, self.spring,
        ]
        if not self.passive:
            laws += [
                lambda: {"type": "force", "value": [self.formula() for _ in range(3)]},
                lambda: {"type": "acceleration",
                         "value": [*self.vector(5)[:2], self.number(0, 25)]},
                lambda: {"type": "attractor", "center": self.vector(2), "min_distance": 0.5,
                         "strength": self.number(-5, 15)},
                lambda: {"type": "vortex", "center": self.vector(2), "min_distance": 0.3,
                         "strength": self.number(-5, 5)},
                lambda: {"type": "turbulence", "amplitude": self.number(0, 8),
                         "scale": self.scale(1, 9), "wind": self.wind()},
            ]
        force = self.pick(*laws)()
        if self.passive and force["type"] == "spring":
            return force
        if self.scenario["regions"] and self.chance(0.6):
            force["region"] = self.pick(*self.scenario["regions"])
        if self.chance(0.2):
            force["from"] = self.number(0, 2)
            force["until"] = force["from"] + self.pick(0.01, 0.5, 1)
        return force

    def body(self):
        x, y = self.number(-1, 1), self.number(-1, 1)
        normal = self.scenario.get("ground", {}).get("normal", [0, 0, 1])
        height, velocity = self.pick(0, self.number(0.1, 1.4)), self.vector(self.pick(0, 2, 8))
        if height == 0 and self.chance(0.7):
            velocity[2] = -(normal[0] * velocity[0] + normal[1] * velocity[1])
        # The nudge shows how sensitive the motion is. It keeps a resting body on its surface.
        x, y = f"({x} + nudge)", f"({y} + 0.7 * nudge)"
        mass = self.scale(0.2, 5)
        return {
            "position": [x, y, f"{height} * (1 + nudge) - {normal[0]} * {x} - {normal[1]} * {y}"],
            "velocity": [f"{part} * (1 + nudge)" for part in velocity],
            "mass": mass if self.passive or self.chance(0.9) else f"{mass} + curve(t)",
            "radius": self.scale(0.03, 0.2),
        }

    def emitter(self):
        launch = {"speed": "uniform(1, 6) * (1 + nudge)", "elevation": 70, "spread": 15}
        return {**self.body(), "velocity": launch, "rate": self.pick(1, 1.7), "from": 0.1,
                "lifetime": self.pick(0.9, 2.5), "bursts": [{"time": 1, "count": 1}]}

    def event(self):
        cause = self.pick({"when": f"x == {self.number(-2, 2)}"}, {"when": "t >= 1.5"},
                          {"when": f"vz < -{self.number(1, 4)}"}, {"on": "impact"},
                          {"on": "apex"}, {"on": "stick"})
        effect = self.pick({}, {"stop": True}, {"set": {"vz": 3}}, {"set": {"mass": "2 * mass"}})
        start = {"at_start": False} if "when" in cause else {}
        return {"name": "own", **cause, **start, **effect}
