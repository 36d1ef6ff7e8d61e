"""Real air, its data, the built-in standards, and sizes that vary."""

import math

import pytest
from program import events, refusal, run, trajsim
from pytest import approx

INTEGRATORS = ["accurate", "semi_implicit_euler", "rk4"]


def case(*bodies, **keys):
    return {"dt": 0.5, "duration": 2, "gravity": 0, "bodies": list(bodies), **keys}


def last(scenario, columns):
    return list(run(scenario, "--columns", columns)[-1].values())


def values(*formulas, **keys):
    return last(case({}, **keys), ",".join(f"c{n}={text}" for n, text in enumerate(formulas)))


def air(**keys):
    return [{"type": "fluid", "name": "air", "medium": "air", **keys}]


def test_units_and_drag_curves():
    assert values("mile / yd", "yd / ft", "ft / inch", "lb / grain", "3600 * knot", "mph / kmh",
                  "g1(1.4)", "g7(1.45)", "g7(9)") == approx(
        [1760, 3, 12, 7000, 1852, 1.609344, 0.6625, 0.351, 0.1618])
    assert values("ft + g1", parameters={"ft": 7, "g1": 1}) == [8]


@pytest.mark.parametrize("km, density, pressure, temperature", [
    (100, 5.604e-7, 3.2011e-2, 195.08), (200, 2.541e-10, 8.4736e-5, 854.56),
    (1000, 3.561e-15, 7.5138e-9, 1000), (1001, 0, 0, 1000)])
def test_the_upper_atmosphere_is_as_published(km, density, pressure, temperature):
    found = values(*(f"us1976_{name}({km}e3)" for name in ("density", "pressure", "temperature")))
    assert found == approx([density, pressure, temperature], rel=3e-3, abs=0)


@pytest.mark.parametrize("name", ["density", "pressure", "temperature"])
def test_the_atmosphere_does_not_jump(name):
    ratios = [f"us1976_{name}({km}e3 + 1e-6) / us1976_{name}({km}e3 - 1e-6)" for km in (86, 120)]
    assert values(*ratios) == approx([1, 1], rel=1e-8)


def test_humid_air_and_its_data():
    forces = air(temperature=293.15, pressure=9e4, humidity=0.5, wind=[-30, 0, 0])
    scenario = case({"radius": 0.5}, forces=forces, duration=0)
    density = ((9e4 - 1169.2) / 287.05287 + 1169.2 / 461.495) / 293.15
    assert last(scenario, "air_airspeed,air_density,air_q,air_mach,air_re") == approx(
        [30, density, 450 * density, 30 / math.sqrt(1.4 * 9e4 / density), 30 * density / 1.8134e-5],
        rel=1e-4)


def test_a_table_of_humidity_may_touch_saturation():
    tables = {"wet": {"points": [[0, 0.3], [0.7, 1], [1.3, 0], [2, 1]]}}
    assert last(case({"area": 1}, forces=air(humidity="wet(t)"), tables=tables), "t") == [2]


def test_events_read_air_data_and_own_names_hide_them():
    scenario = case({"area": 1}, forces=air(drag_coefficient=0), gravity=10,
                    events=[{"name": "fast", "when": "air_airspeed > 7"}])
    assert [row["t"] for row in events(scenario) if row["event"] == "fast"] == approx([0.7])
    assert last(scenario, "air_q=3,twice=2*air_q") == [3, 6]
    assert last({**scenario, "parameters": {"air_mach": 5}}, "air_mach") == [5]


@pytest.mark.parametrize("scenario, message", [
    (case({"area": 1}, forces=air(medium="water", temperature=280)), 'only the medium "air"'),
    (case({"area": 1}, forces=air(humidity=78)), "from 0 to 1"),
    (case({"area": 1}, forces=air(humidity=1, pressure=1013)), "is in Pa"),
    (case({"radius": "1 + t", "solid": True}), "radius cannot vary"),
    (case({"volume": "1 + t"}, collisions={}), "radius cannot vary"),
    (case({"radius": "1 + t"}, {}, forces=air()), "needs an area"),
    (case({"area": 1}, forces=[{"type": "fluid", "name": "oil", "density": 1}],
          output={"columns": ["oil_re"]}), "viscosity")])
def test_mistakes_are_named(scenario, message):
    assert message in refusal(scenario)


@pytest.mark.parametrize("integrator", INTEGRATORS)
@pytest.mark.parametrize("body, expected", [
    ({"radius": "1 + t"}, [1, 3, 9 * math.pi, 36 * math.pi]),
    ({"volume": "18 * pi * x", "velocity": [1, 0, 0]}, [1, 3, 9 * math.pi, 36 * math.pi]),
    ({"area": "age"}, [1, 0, 2, 0]),
    ({"radius": "1 + t", "density": 2}, [72 * math.pi, 3, 9 * math.pi, 36 * math.pi]),
    ({"radius": "1 + x", "path": ["t", 0, 0]}, [1, 3, 9 * math.pi, 36 * math.pi]),
    ({"volume": "0 ? t : 5"}, [1, 0, 0, 5])])
def test_sizes_follow_one_another(integrator, body, expected):
    assert last(case(body, integrator=integrator), "mass,radius,area,volume") == approx(expected)


def test_an_opening_canopy_slows_a_body():
    """1 / v grows by the integral of the area."""
    forces = [{"type": "fluid", "density": 2, "drag_coefficient": 1}]
    body = {"area": "max(0, t - 1)", "velocity": [1, 0, 0]}
    assert last(case(body, forces=forces), "vx") == approx([1 / 1.5])


def test_a_size_that_is_set_goes_on_varying():
    change = [{"name": "reef", "when": "t > 1", "set": {"area": 0}}]
    assert last(case({"area": "1 + 3 * t"}, events=change), "area") == approx([3])


def test_other_bodies_see_a_varying_size():
    forces = [{"type": "force", "value": ["ball.radius", 0, 0], "bodies": ["probe"]}]
    scenario = case({"name": "ball", "radius": "t"}, {"name": "probe"}, forces=forces)
    assert last(scenario, "vx") == approx([2])


def test_in_an_emitter_t_is_the_time_of_birth():
    emitters = [{"bursts": [{"time": 0.5, "count": 1}], "radius": "t + 10 * age"}]
    assert last(case(emitters=emitters), "radius") == approx([15.5])


def test_a_size_cannot_turn_negative_and_is_not_predicted():
    scenario = case({"radius": "1 - t"})
    assert "radius" in refusal(scenario, status=3)
    assert "varying radius" in trajsim("predict", "-", stdin=scenario, status=2).stderr
