"""What must hold for any system of bodies that act on one another."""

import random

import pytest
from pytest import approx

from program import SEEDS, run

STATE = ["x", "y", "z", "vx", "vy", "vz"]
PLAIN = ["semi_implicit_euler", "euler", "verlet", "rk4"]
TOTALS = ",".join(["total_energy", *(f"p{axis}=total(mass * v{axis})" for axis in "xyz")])


def random_system(seed):
    """A scenario whose forces are all between its bodies, and whether it keeps its energy."""
    draw = random.Random(seed)
    names = [f"b{index}" for index in range(draw.choice([2, 3, 4, 6, 17]))]
    bodies = [{"name": name, "mass": draw.uniform(0.5, 3),
               "properties": {"charge": draw.uniform(-1, 1)},
               "position": [draw.uniform(-2, 2) for _ in "xyz"],
               "velocity": [draw.uniform(-1, 1) for _ in "xyz"]} for name in names]
    laws = [
        {"type": "gravitation", "constant": draw.uniform(-0.3, 0.3), "min_distance": 0.7},
        {"type": "gravitation", "constant": 0.2, "min_distance": 1, "max_distance": 2},
        {"type": "pair", "potential": "charge * other.charge / hypot(distance, 0.5)"},
        {"type": "pair", "potential": "3 * exp(-distance^2)", "cutoff": draw.uniform(0.8, 2)},
        {"type": "pair", "potential": "5 * max(0, 1.5 - distance)^2"}]
    forces = [{**law, "bodies": draw.sample(names, draw.randint(2, len(names)))}
              for law in draw.sample(laws, draw.randint(0, 2))]
    damping = draw.choice([0, 0, 0.5])
    links = [{"type": draw.choice(["spring", "rope"]), "stiffness": draw.uniform(1, 20),
              "bodies": draw.sample(names, draw.randint(2, len(names))), "damping": damping,
              **draw.choice([{}, {"length": draw.uniform(0, 3)}])}
             for _ in range(draw.randint(0 if forces else 1, 2))]
    scenario = {"dt": draw.choice([1, 0.1, "1/60"]), "duration": 2, "gravity": 0,
                "bodies": bodies, "forces": forces, "links": links}
    return scenario, not (links and damping)


@pytest.mark.parametrize("seed", SEEDS)
def test_momentum_is_kept_and_so_is_energy_where_nothing_damps(seed):
    scenario, is_conservative = random_system(seed)
    rows = run(scenario, "--body", "b0", "--columns", TOTALS)
    plain = run(scenario, "--body", "b0", "--columns", TOTALS, "--dt", 0.01,
                "--integrator", PLAIN[seed % 4])
    for row in rows + plain:
        assert [row[f"p{axis}"] for axis in "xyz"] == approx(
            [rows[0][f"p{axis}"] for axis in "xyz"], abs=1e-11)
    energies = [row["total_energy"] for row in rows]
    allowed = 1e-8 * max(1, abs(energies[0]))
    assert all(after <= before + allowed for before, after in zip(energies, energies[1:]))
    assert not is_conservative or energies[-1] == approx(energies[0], abs=allowed)


def final_states(scenario, *options):
    rows = sorted(run(scenario, "--final", *options), key=lambda row: row["body"])
    return [row[name] for row in rows for name in STATE]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_order_of_the_bodies_changes_only_rounding(seed):
    scenario, _ = random_system(seed)
    shuffled = {**scenario, "bodies": scenario["bodies"][::-1]}
    assert final_states(shuffled) == approx(final_states(scenario), abs=1e-8)
    plain = ["--integrator", PLAIN[seed % 4], "--dt", 0.01]
    assert final_states(shuffled, *plain) == approx(final_states(scenario, *plain), abs=1e-11)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_result_of_a_system_does_not_depend_on_dt(seed):
    scenario, _ = random_system(seed)
    assert final_states(scenario, "--dt", 2) == approx(final_states(scenario, "--dt", 0.02),
                                                       abs=1e-6)
