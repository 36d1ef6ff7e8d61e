"""The fluid force against closed forms: drag, lift, added mass and the media."""

import math

import pytest
from program import refusal, run
from pytest import approx

G = 9.80665
INTEGRATORS = ["accurate", "semi_implicit_euler", "euler", "verlet", "rk4"]
BALL = {"mass": 2, "radius": 0.1}
AREA, VOLUME = math.pi * 0.1**2, 4 / 3 * math.pi * 0.1**3


def scenario(fluid, body, **keys):
    return {"dt": 0.25, "duration": 2, "bodies": [body],
            "forces": [{"type": "fluid", "name": "fluid", **fluid}], **keys}


def starting_force(fluid, body, **keys):
    case = scenario(fluid, body, **{"gravity": 0, "dt": 1e-9, "duration": 1e-9, **keys})
    return list(run(case, "--columns", "fluid_fx,fluid_fy,fluid_fz")[0].values())


def test_drag_acts_against_the_velocity_through_the_wind():
    fluid = {"density": 1.2, "drag_coefficient": 0.8, "wind": [1, 2, 3]}
    size = 1.2 / 2 * 0.8 * AREA * 13
    assert starting_force(fluid, {**BALL, "velocity": [4, 6, 15]}) == approx(
        [-size * 3, -size * 4, -size * 12], rel=1e-13)


@pytest.mark.parametrize("fluid, body", [({"density": 1.225}, BALL),
                                         ({"medium": "air"}, {"area": AREA})])
def test_drag_coefficient_is_a_constant_without_a_viscosity_or_a_radius(fluid, body):
    force = starting_force(fluid, {**body, "velocity": [10, 0, 0]})
    assert force[0] == approx(-1.225 / 2 * 0.47 * AREA * 100, rel=1e-13)


@pytest.mark.parametrize("re", [1e-9, 0.1, 1, 50, 1e3, 1e4, 2e5])
def test_default_drag_of_a_sphere_is_clift_and_gauvins(re):
    speed = re * 1.002e-3 / (998.2 * 0.2)
    drag = 24 / re * (1 + 0.15 * re**0.687) + 0.42 / (1 + 42500 * re**-1.16)
    force = starting_force({"medium": "water"}, {**BALL, "velocity": [speed, 0, 0]})
    assert force[0] == approx(-998.2 / 2 * drag * AREA * speed**2, rel=1e-12, abs=0)


@pytest.mark.parametrize("dt", [0.01, 10])
def test_a_grain_of_dust_settles_at_stokes_speed_from_rest(dt):
    case = scenario({"medium": "air", "drag_coefficient": "24 / re"},
                    {"density": 2000, "radius": 1e-6}, dt=dt, duration=10)
    stokes = 2 / 9 * (2000 - 1.225) * G * 1e-12 / 1.7894e-5
    assert run(case)[-1]["vz"] == approx(-stokes, rel=1e-8)


@pytest.mark.parametrize("name, value", [("re", 1.225 * 30 * 0.2 / 1.7894e-5),
                                         ("mach", 30 / 340.294), ("airspeed", 30)])
def test_coefficients_see_the_flow(name, value):
    fluid = {"medium": "air", "drag_coefficient": name, "wind": [-10, 0, 0]}
    force = starting_force(fluid, {**BALL, "velocity": [20, 0, 0]})
    assert force[0] == approx(-1.225 / 2 * value * AREA * 900, rel=1e-13)


@pytest.mark.parametrize("axis", [[0, 0, 1], [0, 0, 40]])
def test_lift_alone_turns_a_ball_in_a_circle(axis):
    fluid = {"density": 50, "drag_coefficient": 0, "lift_coefficient": 0.3, "spin_axis": axis}
    radius = (2 + 25 * VOLUME) / (50 / 2 * 0.3 * AREA)
    for row in run(scenario(fluid, {**BALL, "velocity": [20, 0, 0]}, gravity=0)):
        angle = 20 * row["t"] / radius
        assert [row["x"], row["y"]] == approx(
            [radius * math.sin(angle), radius * (1 - math.cos(angle))], abs=1e-7)


@pytest.mark.parametrize("velocity, share", [([3, 0, 4], 1), ([0, 0, 5], 0), ([0, 0, 0], 0)])
def test_lift_has_its_full_size_unless_the_flow_is_along_the_spin(velocity, share):
    fluid = {"density": 1, "drag_coefficient": 0, "lift_coefficient": 2, "spin_axis": [0, 0, 1]}
    assert starting_force(fluid, {**BALL, "velocity": velocity}) == approx(
        [0, share * AREA * 25, 0])


@pytest.mark.parametrize("integrator", INTEGRATORS)
@pytest.mark.parametrize("added", [0, 0.5, 2])
def test_added_mass_slows_the_rise_of_a_light_body(integrator, added):
    case = scenario({"density": 1000, "drag_coefficient": 0, "added_mass": added},
                    {"density": 100, "radius": 0.1}, integrator=integrator)
    assert run(case)[-1]["vz"] == approx(2 * G * 900 / (100 + 1000 * added), rel=1e-12)


def test_added_mass_resists_other_forces_too():
    case = scenario({"density": 1000, "drag_coefficient": 0}, BALL, gravity=0)
    case["forces"].append({"type": "spring", "stiffness": 30, "anchor": [1, 0, 0]})
    omega = math.sqrt(30 / (2 + 500 * VOLUME))
    for row in run(case):
        assert row["x"] == approx(1 - math.cos(omega * row["t"]), abs=1e-7)


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_friction_under_water_follows_the_lightened_weight_and_the_added_mass(integrator):
    case = scenario({"density": 1000, "drag_coefficient": 0},
                    {"density": 3000, "radius": 0.1, "velocity": [5, 0, 0]},
                    ground={"friction": 0.3}, integrator=integrator)
    last = run(case, "--columns", "vx,normal_force")[-1]
    assert last["normal_force"] == approx(2000 * VOLUME * G, rel=1e-12)
    assert last["vx"] == approx(5 - 2 * 0.3 * G * 2000 / 3500, rel=1e-9)


@pytest.mark.parametrize("buoyancy, share", [(True, 1), (False, 0)])
def test_buoyancy_opposes_gravity_whichever_way_that_points(buoyancy, share):
    force = starting_force({"density": 7, "buoyancy": buoyancy}, {"area": 1, "volume": 2},
                           gravity=[1, -2, 3])
    assert force == approx([-14 * share, 28 * share, -42 * share])


def test_density_gives_the_mass_from_the_volume():
    case = {"dt": 1, "steps": 1,
            "bodies": [{"density": 500, "radius": 0.1}, {"density": 500, "volume": 3}]}
    assert [row["m"] for row in run(case, "--final", "--columns", "m=mass")] == approx(
        [500 * VOLUME, 1500])


def test_a_new_radius_brings_a_new_volume():
    inflates = {"name": "inflates", "when": "t > 0.6", "set": {"radius": 0.2}}
    case = scenario({"density": 10, "drag_coefficient": 0}, BALL, events=[inflates])
    assert run(case, "--columns", "fluid_fz")[-1]["fluid_fz"] == approx(10 * 8 * VOLUME * G)


@pytest.mark.parametrize("integrator, error", [("accurate", 1e-8), ("rk4", 1e-6)])
def test_a_burning_rocket_follows_tsiolkovskys_equation(integrator, error):
    case = {"dt": 0.25, "duration": 8, "integrator": integrator, "bodies": [{"mass": "10 - t"}],
            "forces": [{"type": "force", "value": [0, 0, 2000]}]}
    for row in run(case):
        assert row["vz"] == approx(2000 * math.log(10 / (10 - row["t"])) - G * row["t"], rel=error)


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_a_mass_that_burns_away_fails_the_run(integrator):
    case = {"dt": 0.3, "duration": 3, "integrator": integrator,
            "bodies": [{"name": "candle", "mass": "1 - t"}]}
    message = refusal(case, status=3)
    assert "candle" in message and "mass" in message


def test_a_body_without_an_area_is_refused():
    assert "needs an area" in refusal(scenario({"medium": "air"}, {"mass": 1}))


def standard_air(height, **keys):
    """Density, sound speed and viscosity, read back from the drag on a probe at 1 m/s."""
    probe = {"area": 2, "radius": 0.5, "velocity": [-1, 0, 0], "position": [0, 0, height]}
    density, by_mach, by_re = (
        starting_force({"medium": "us1976", "drag_coefficient": law, **keys}, probe)[0]
        for law in (1, "mach", "re"))
    return [density, density / by_mach, density**2 / by_re]


# Single figures of the US Standard Atmosphere 1976, as tabulated by PDAS.
@pytest.mark.parametrize("height, which, figure", [
    (-2000, 0, 1.4782), (0, 1, 340.29), (8000, 2, 1.5271e-05), (8000, 0, 0.52579),
    (84000, 1, 276.94), (86000, 0, 6.9578e-06)])
def test_us1976_matches_the_standard(height, which, figure):
    assert standard_air(height)[which] == approx(figure, rel=1e-4)


def test_us1976_adds_the_altitude_of_the_origin():
    assert standard_air(1000, altitude=30000) == approx(standard_air(31000), rel=1e-13)


def test_us1976_measures_height_against_gravity():
    def drag(position, gravity):
        body = {"area": 1, "position": position, "velocity": [1, 0, 0]}
        return starting_force({"medium": "us1976"}, body, gravity=gravity)[0]

    assert drag([0, -9000, 0], [0, G, 0]) == drag([0, 0, 9000], G)


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_leaving_the_range_of_us1976_is_named(integrator):
    body = {"name": "probe", "area": 1e-4, "position": [0, 0, -4990], "velocity": [0, 0, -200]}
    message = refusal(scenario({"medium": "us1976"}, body, integrator=integrator), status=3)
    assert "probe" in message and "5 km below sea level" in message


def test_a_region_lets_a_body_climb_out_of_us1976_and_fall_back():
    sky = {"shape": "half_space", "point": [0, 0, 86000], "normal": [0, 0, 1]}
    body = {**BALL, "position": [0, 0, 85000], "velocity": [0, 0, 1000]}
    rows = run(scenario({"medium": "us1976", "region": "sky"}, body, regions={"sky": sky},
                        dt=10, duration=220))
    assert max(row["z"] for row in rows) > 130000 and rows[-1]["z"] < 86000


def test_an_event_ends_a_body_at_the_top_of_us1976():
    body = {**BALL, "position": [0, 0, 85900], "velocity": [0, 0, 200]}
    top = {"name": "top", "when": "z >= 86000", "stop": True}
    assert run(scenario({"medium": "us1976"}, body, events=[top]))[-1]["z"] == approx(86000)
