"""How much of a body is in each fluid, against the geometry of a sphere."""

import math

import pytest
from program import run
from pytest import approx
from scipy.integrate import quad

G = 9.80665
SEA = {"shape": "half_space", "point": [0, 0, 0], "normal": [0, 0, 1]}
ABOVE = {"shape": "half_space", "point": [0, 0, 0], "normal": [0, 0, -1]}


def layer(low, high):
    return {"shape": "box", "min": [-50, -50, low], "max": [50, 50, high]}


def between(low, high):
    """The share of a unit sphere between two heights above its centre, by adding up discs."""
    return quad(lambda z: 0.75 * (1 - z * z), max(low, -1), min(high, 1))[0]


def scenario(regions, bodies, **keys):
    """One fluid for each region, in order; None stands for everywhere."""
    return {
        "dt": 1e-6, "steps": 1, "bodies": bodies,
        "regions": {f"r{index}": region for index, region in enumerate(regions) if region},
        "forces": [{"type": "fluid", "name": f"f{index}", "density": 1000,
                    **({"region": f"r{index}"} if region else {})}
                   for index, region in enumerate(regions)], **keys}


def shares(regions, position, **keys):
    """The submerged share of a unit sphere in each fluid, read back from its buoyancy."""
    case = scenario(regions, [{"radius": 1, "position": position}], **keys)
    row = run(case, "--columns", ",".join(f"f{index}_fz" for index in range(len(regions))))[0]
    return [force / (1000 * G * 4 / 3 * math.pi) for force in row.values()]


@pytest.mark.parametrize("region", [SEA, layer(-50, 0)])
@pytest.mark.parametrize("height", [-3, -1, -0.6, 0, 0.25, 1])
def test_a_flat_surface_cuts_a_cap(region, height):
    assert shares([region], [0, 0, height]) == approx([between(-1, -height)], abs=1e-13)


def test_a_tilted_surface_cuts_the_same_cap():
    assert shares([{**SEA, "normal": [3, 0, 4]}], [0.5, 7, 0]) == approx([between(-1, -0.3)])


def test_a_thin_layer_cuts_a_slice():
    assert shares([layer(0.1, 0.4)], [0, 0, 0]) == approx([between(0.1, 0.4)])


@pytest.mark.parametrize("position, share", [([50, 0, 0], 1 / 4), ([50, -50, 0], 1 / 8)])
def test_an_edge_and_a_corner(position, share):
    assert shares([layer(-50, 0)], position) == approx([share])


@pytest.mark.parametrize("radius", [0.5, 1, 3])
@pytest.mark.parametrize("distance", [0, 0.3, 1.2, 2.5, 4])
def test_a_round_region_cuts_a_lens(radius, distance):
    def disc(z):
        return 0.75 * max(0, min(1 - z * z, radius**2 - (z - distance)**2))

    meeting = (1 - radius**2 + distance**2) / (2 * distance) if distance else 0
    lens = quad(disc, -1, 1, points=[meeting, distance - radius, distance + radius])[0]
    drop = {"shape": "sphere", "center": [0, distance, 0], "radius": radius}
    assert shares([drop], [0, 0, 0]) == approx([lens], abs=1e-12)


def test_the_floor_of_a_pool_is_no_boundary():
    assert shares([layer(0, 5)], [0, 0, 0], ground={}) == approx([1])


@pytest.mark.parametrize("regions, expected", [
    ([None, SEA], [between(-0.2, 1), between(-1, -0.2)]),
    ([SEA, None], [between(-1, -0.2), between(-0.2, 1)]),
    ([SEA, SEA], [0, between(-1, -0.2)]),
    ([ABOVE, SEA], [between(-0.2, 1), between(-1, -0.2)]),
    ([layer(-9, 0), layer(0, 0.5)], [between(-1, -0.2), between(-0.2, 0.3)]),
    ([layer(-9, 0.5), layer(-9, 0)], [between(-0.2, 0.3), between(-1, -0.2)]),
    ([None, layer(0, 0.5), SEA], [between(0.3, 1), between(-0.2, 0.3), between(-1, -0.2)]),
    ([layer(-0.3, 9), SEA], [between(-0.2, 1), between(-1, -0.2)]),
    ([SEA, layer(-0.3, 0.5)], [between(-1, -0.5), between(-0.5, 0.3)]),
    ([SEA, {**ABOVE, "point": [0, 0, -0.3]}], [between(-1, -0.5), between(-0.5, 1)]),
    ([layer(-9, 0.1 + 0.2), layer(0.3, 9)], [between(-1, 0.1), between(0.1, 1)]),
    ([layer(-9, 0), {"shape": "box", "min": [0, -9, -9], "max": [9, 9, 0.7]}],
     [between(-1, -0.2) / 2, between(-1, 0.5) / 2]),
])
def test_a_fluid_displaces_an_earlier_one_or_one_without_a_region(regions, expected):
    assert shares(regions, [0, 0, 0.2]) == approx(expected, abs=1e-13)


@pytest.mark.parametrize("dt", [0.05, 4])
def test_layers_that_overlap_act_like_layers_that_touch(dt):
    def plunge(regions):
        case = scenario(regions, [{"radius": 1, "density": 950, "position": [0, 0, 6]}],
                        dt=dt, steps=round(20 / dt))
        case["forces"][1]["density"] = 800
        return run(case, "--final", "--columns", "z,vz")[0]

    touching = plunge([layer(-50, -0.1), layer(-0.1, 2)])
    assert plunge([SEA, layer(-0.1, 2)]) == approx(touching, abs=1e-7)


@pytest.mark.parametrize("regions", [[SEA, layer(-9, 0)], [layer(-9, 0), SEA]])
def test_a_ball_floats_where_two_fluids_have_one_surface(regions):
    def bob(fluids):
        ball = {"radius": 0.02, "density": 300, "position": [0, 0, 0.1]}
        return run(scenario(fluids, [ball], dt=1, steps=10), "--final", "--columns", "z,vz")[0]

    assert bob(regions) == approx(bob([SEA]), abs=1e-7)


def test_a_fluid_displaces_only_while_and_where_it_acts():
    case = scenario([None, None], [{"name": name, "radius": 1, "mass": 1e4} for name in "ab"],
                    dt=1, steps=2)
    case["forces"][1].update({"bodies": ["b"], "from": 1, "until": 2})
    rows = run(case, "--columns", "f0_fz")
    assert [row["f0_fz"] > 0 for row in rows] == [True, True, True, False, True, True]


@pytest.mark.parametrize("integrator, dt", [("accurate", 5), ("semi_implicit_euler", 0.01),
                                            ("verlet", 0.02), ("rk4", 0.02)])
def test_a_ball_settles_between_oil_and_water_as_archimedes_says(integrator, dt):
    case = scenario([layer(0, 9), SEA], [{"radius": 1, "density": 950, "position": [0, 0, 4]}],
                    dt=dt, steps=round(60 / dt), integrator=integrator)
    case["forces"][0]["density"] = 800
    case["forces"].append({"type": "linear_drag", "coefficient": 2})
    assert between(-1, -run(case, "--final")[0]["z"]) == approx(0.75, abs=1e-8)


@pytest.mark.parametrize("dt", [0.01, 1])
def test_a_small_bead_bobs_without_losing_energy(dt):
    """A whole passage of the surface takes a hundredth of the larger step."""
    case = scenario([SEA], [{"radius": 0.01, "density": 400, "position": [0, 0, 0.3]}],
                    dt=dt, steps=round(5 / dt))
    case["forces"][0].update(drag_coefficient=0, added_mass=0)
    for row in run(case):
        depth = min(max(-row["z"], -0.01), 0.01)
        work = quad(lambda d: between(-1, d / 0.01), -0.01, depth)[0] + max(0, -row["z"] - 0.01)
        assert row["vz"]**2 / (2 * G) + row["z"] + 2.5 * work == approx(0.3, abs=1e-6)


def test_drag_and_added_mass_scale_with_the_share():
    case = scenario([SEA], [{"radius": 1, "mass": 900, "position": [0, 0, 0.4],
                             "velocity": [2, 0, 0]}])
    water = 1000 * between(-1, -0.4)
    expected = -water / 2 * 0.47 * math.pi * 4 / (900 + water / 2 * 4 / 3 * math.pi)
    assert run(case, "--columns", "ax")[0]["ax"] == approx(expected, rel=1e-12)


def test_the_share_is_that_of_a_sphere_of_the_bodys_volume():
    body = {"radius": 5, "volume": 4 / 3 * math.pi, "position": [0, 0, 0.4]}
    force = run(scenario([SEA], [body]), "--columns", "f0_fz")[0]["f0_fz"]
    assert force == approx(1000 * G * body["volume"] * between(-1, -0.4))


@pytest.mark.parametrize("dt", [0.01, 1])
def test_a_body_without_volume_meets_a_sharp_surface(dt):
    case = scenario([None, layer(-0.5, 0)], [{"area": 0.002, "position": [0, 0, 1.03],
                                              "velocity": [0, 0, -30]}],
                    dt=dt, steps=round(1 / dt), gravity=0)
    case["forces"][0]["density"] = 0
    assert run(case)[-1]["vz"] == approx(-30 * math.exp(-0.47 * 0.5), rel=1e-8)
