"""The manual's table of game engines, against their own steps in 64-bit and 32-bit floats."""

import re

import numpy as np
import pytest

from program import ROOT, trajsim

STEPS = {
    "Godot": lambda v, a, c, dt: v * max(0, 1 - c * dt) + a * dt,
    "Unity": lambda v, a, c, dt: (v + a * dt) * max(0, 1 - c * dt),
    "Box2D": lambda v, a, c, dt: (v + a * dt) / (1 + c * dt),
    "Bullet": lambda v, a, c, dt: v * (1 - c) ** dt + a * dt,
}
MANUAL = (ROOT / "docs" / "integrators.md").read_text()


def scenario_for(engine, c):
    _, coefficient, gravity = re.findall("`(.*?)`", re.search(rf"^\| {engine} .*", MANUAL, re.M)[0])
    return {"dt": "1/60", "duration": 10, "integrator": "semi_implicit_euler",
            "parameters": {"c": c, "g": 9.8}, "gravity": gravity,
            "forces": [{"type": "linear_drag", "coefficient": coefficient}],
            "bodies": [{"velocity": [10, 0, 20]}]}


def engine_log(engine, c, real):
    position, velocity, pull = (np.array(vector, real) for vector in ([0, 0], [10, 20], [0, -9.8]))
    lines, dt = ["step,x,z,vx,vz"], real(1 / 60)
    for step in range(601):
        lines.append(",".join(map(repr, [step, *map(float, [*position, *velocity])])))
        velocity = STEPS[engine](velocity, pull, real(c), dt).astype(real)
        position = position + velocity * dt
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("real, tolerance", [
    (np.float64, "--abs 1e-10"),
    (np.float32, re.search(r"`(--abs \S+ --rel \S+)`", MANUAL)[1])])
@pytest.mark.parametrize("engine, c", [*((engine, c) for engine in STEPS for c in [0, 0.1, 0.9]),
                                       ("Godot", 100), ("Unity", 100), ("Box2D", 100)])
def test_the_table_reproduces_the_engine(engine, c, real, tolerance, tmp_path):
    (tmp_path / "engine.csv").write_text(engine_log(engine, c, real))
    rows = trajsim("run", "-", "--columns", "step,x,z,vx,vz", stdin=scenario_for(engine, c)).stdout
    trajsim("diff", tmp_path / "engine.csv", "-", *tolerance.split(), stdin=rows)
