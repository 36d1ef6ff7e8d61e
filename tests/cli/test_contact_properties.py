"""What must hold for any spheres, rods and ropes among surfaces, with friction or without."""

import itertools
import math
import random

import pytest

from program import SEEDS, read_rows, trajsim

TOLERANCE = 1e-9
COLUMNS = "t,body,x,y,z,total_energy"


def random_surfaces(draw, friction):
    """A floor and some walls, which all leave room for the unit cube about (0, 0, 0.8)."""
    def coefficients():
        kinetic = draw.uniform(0, friction)
        return {"friction": kinetic, "static_friction": kinetic * draw.choice([1, 1.3]),
                "restitution": draw.choice([0, 0.3, 0.6])}

    walls = []
    for _ in range(draw.choice([0, 1, 2, 4])):
        angle, lean = draw.uniform(0, 2 * math.pi), draw.choice([0, 0, 0.5])
        walls.append({"point": [-math.cos(angle), -math.sin(angle), 0],
                      "normal": [math.cos(angle), math.sin(angle), lean], **coefficients()})
    return {"ground": {"normal": [draw.choice([0, 0, 0.1]), 0, 1], **coefficients()},
            "walls": walls}


def random_bodies(draw):
    bodies, is_flat = [], draw.random() < 0.3
    for _ in range(draw.choice([2, 3, 4, 6])):
        across = 0 if is_flat else 1
        body = {"name": f"b{len(bodies)}", "mass": draw.choice([1, 1, draw.uniform(0.3, 5)]),
                "radius": draw.uniform(0.08, 0.25),
                "position": [draw.uniform(-0.5, 0.5), across * draw.uniform(-0.5, 0.5),
                             draw.uniform(0.32, 1.3)],
                "velocity": [draw.uniform(-1, 1), across * draw.uniform(-1, 1), 0]}
        if all(math.dist(body["position"], other["position"]) > body["radius"] + other["radius"]
               for other in bodies):
            bodies.append(body)
    if len(bodies) > 2 and draw.random() < 0.2:
        bodies[-1].update(fixed=True, velocity=[0, 0, 0])
    return bodies


def random_links(draw, bodies):
    links = []
    for _ in range(draw.choice([0, 1, 1, 2])):
        joined = draw.sample(bodies, min(draw.randint(1, 3), len(bodies)))
        link = {"type": draw.choice(["rod", "rope"]), "bodies": [body["name"] for body in joined]}
        if len(joined) == 1 or draw.random() < 0.4:
            link["anchor"] = [draw.uniform(-0.5, 0.5), 0, draw.uniform(0.5, 2)]
        links.append(link)
    return links


def random_heap(seed):
    draw = random.Random(seed)
    bodies = random_bodies(draw)
    return {"dt": draw.choice([0.25, 0.05]), "duration": 3, "bodies": bodies,
            "collisions": {"restitution": draw.choice([0, 0.3, 0.6, 0.9])},
            "links": random_links(draw, bodies), **random_surfaces(draw, 0.7 * (seed % 2))}


def check_overlaps(scenario, places):
    radii = {body["name"]: body["radius"] for body in scenario["bodies"]}
    for a, b in itertools.combinations(radii, 2):
        assert math.dist(places[a], places[b]) >= (radii[a] + radii[b]) * (1 - TOLERANCE)
    for surface, name in itertools.product([scenario["ground"], *scenario["walls"]], radii):
        offsets = zip(places[name], surface.get("point", [0, 0, 0]), surface["normal"])
        height = sum((p - q) * n for p, q, n in offsets) / math.hypot(*surface["normal"])
        assert height >= radii[name] * (1 - TOLERANCE)


def piece_lengths(link, places):
    ends = [link["anchor"]] if "anchor" in link else []
    ends += [places[name] for name in link["bodies"]]
    return [math.dist(a, b) for a, b in zip(ends, ends[1:])]


def check_links(scenario, places):
    starts = {body["name"]: body["position"] for body in scenario["bodies"]}
    for link in scenario["links"]:
        for length, first in zip(piece_lengths(link, places), piece_lengths(link, starts)):
            assert length <= first * (1 + TOLERANCE)
            assert link["type"] == "rope" or length >= first * (1 - TOLERANCE)


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_overlaps_or_stretches_or_gains_energy(seed):
    scenario = random_heap(seed)
    done = trajsim("run", "-", "--columns", COLUMNS, stdin=scenario, status=None)
    # Only sliding friction can leave a passive system with no finite forces (Painleve's paradox).
    has_friction = seed % 2 == 1
    assert done.returncode == 0 or (has_friction and "it jams" in done.stderr), done.stderr
    energies = []
    for _, rows in itertools.groupby(read_rows(done.stdout), key=lambda row: row["t"]):
        places = {}
        for row in rows:
            places[row["body"]] = [row[axis] for axis in "xyz"]
        energies.append(row["total_energy"])
        check_overlaps(scenario, places)
        check_links(scenario, places)
    assert all(after <= before + 1e-8 * energies[0]
               for before, after in zip(energies, energies[1:]))
