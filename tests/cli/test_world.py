"""What a scenario's bodies and world mean: mass, properties, up, fluids and the last row."""

import pytest
from pytest import approx

from program import read_rows, refusal, run, trajsim


def last(columns, *options, **scenario):
    scenario = {"dt": 1, "duration": 4, "gravity": 0, **scenario}
    return list(run(scenario, "--columns", columns, *options)[-1].values())


@pytest.mark.parametrize("integrator", ["accurate", "rk4"])
def test_a_stage_that_drops_away_does_not_end_the_burn(integrator):
    stage = {"name": "stage", "when": "t >= 2", "set": {"mass": "mass - 5"}}
    assert last("mass", bodies=[{"mass": "10 - t"}], events=[stage], integrator=integrator) == [1]


def test_a_shifted_mass_must_stay_positive():
    stage = {"name": "stage", "when": "t >= 2", "set": {"mass": 1}}
    scenario = {"dt": 1, "duration": 4, "bodies": [{"mass": "10 - t"}], "events": [stage]}
    assert "t=3: bodies[0].mass: must stay positive" in refusal(scenario, "--final", status=3)


@pytest.mark.parametrize("mass, changes, expected", [
    ("70 + booster", {"booster": 0}, 70), ("70 - 5 * t + booster", {"booster": 0}, 50),
    ("70 - 5 * t + booster", {"booster": 0, "mass": 40}, 30)])
@pytest.mark.parametrize("parameters", [{}, {"booster": 9}])
def test_mass_follows_a_property(mass, changes, expected, parameters):
    body = {"mass": mass, "properties": {"booster": 30}}
    event = {"name": "separate", "when": "t >= 2", "set": changes}
    assert last("mass", bodies=[body], events=[event], parameters=parameters) == [expected]


def test_starting_values_see_properties_and_a_property_those_above_it():
    body = {"properties": {"a": "a + b", "b": "10 * a"}, "position": ["a", "b", 0], "mass": "b"}
    assert last("x,y,mass", bodies=[body], parameters={"a": 1, "b": 2}) == [3, 30, 30]


def test_a_drawn_property_has_one_value_wherever_it_is_used():
    body = {"properties": {"d": "uniform(1, 2)"}, "radius": "d", "mass": "d + t - 4 + 5"}
    d, radius, mass = last("d,radius,mass", bodies=[body])
    assert (radius, mass) == approx((d, d + 5))


def test_a_mass_cannot_use_a_property_of_another_body():
    scenario = {"dt": 1, "steps": 1, "bodies": [{"properties": {"fuel": 1}}, {"mass": "fuel + t"}]}
    assert '"fuel", which the body "body2" does not have' in refusal(scenario)


@pytest.mark.parametrize("gravity, options, up", [
    (["w", -10, 0], [], [0, 1, 0]), (["w", -10, 0], ["--set", "w=3"], [0, 1, 0]),
    ([0, "-g", 0], ["--set", "g=-1"], [0, 1, 0]), ([0, "-g", 0], ["--set", "g=0"], [0, 1, 0]),
    ([1, "g", 0], [], [0, -1, 0]), (["sin(t)", "-g / (1 + y)^2", 0], [], [0, 1, 0]),
    (["-x", "-y", 0], [], [0, 0, 1]), (["-g", 0, 0], ["--set", "g=-1"], [1, 0, 0]),
    ([0, 0, "g"], [], [0, 0, -1]), ([0, -10, "w"], [], [0, 0, 1]), ([0, 0, 0], [], [0, 0, 1])])
def test_which_way_is_up(gravity, options, up):
    assert last("vx,vy,vz", *options, gravity=gravity, duration=0, parameters={"w": 0, "g": 10},
                bodies=[{"velocity": {"speed": 1, "elevation": 90}}]) == up


def test_a_sweep_does_not_turn_the_world_over():
    scenario = {"dt": 1, "duration": 2, "parameters": {"w": 0}, "gravity": ["w", -10, 0],
                "ground": {}, "bodies": [{"position": [0, 5, 0]}]}
    done = trajsim("sweep", "-", "--vary", "w=0,3", "--at", "impact", stdin=scenario)
    rows = read_rows(done.stdout)
    assert [(row["t"], row["y"]) for row in rows] == [(approx(1), 0)] * 2


def test_a_fluid_with_a_region_displaces_one_without_in_either_order():
    pond = {"type": "fluid", "density": 1000, "region": "pond"}
    air = {"type": "fluid", "density": 1}
    for forces in ([pond, air], [air, pond]):
        assert last("az", duration=0, gravity=10, regions={"pond": {"shape": "half_space"}},
                    forces=forces, bodies=[{"radius": 0.1, "density": 500, "position": [0, 0, -1]}]
                    ) == approx([10 * (1000 - 500) / (500 + 1000 / 2)])


@pytest.mark.parametrize("duration, integrator, expected", [
    (2.5, "accurate", [3, 2.5, 2.5]), (0.25, "accurate", [1, 0.25, 0.25]), (2.5, "rk4", [3, 3, 3])])
def test_the_last_row(duration, integrator, expected):
    assert last("step,t,x", duration=duration, integrator=integrator,
                bodies=[{"velocity": [1, 0, 0]}]) == approx(expected)


def test_births_and_predictions_end_at_the_duration():
    scenario = {"dt": 1, "duration": 2.3, "bodies": [{}]}
    assert read_rows(trajsim("predict", "-", stdin=scenario).stdout)[-1]["t"] == 2.3
    rows = run({**scenario, "bodies": [], "emitters": [{"rate": 10}]})
    assert len({row["body"] for row in rows}) == 24


@pytest.mark.parametrize("ground, expected", [({"ground": {}}, 25), ({}, 15)])
def test_the_normal_force_counts_walls(ground, expected):
    assert last("normal_force", gravity=10, walls=[{"normal": [1, 0, 0]}], bodies=[{"mass": 2}],
                forces=[{"type": "force", "value": [-15, 0, 0]}], **ground) == approx([expected])


def test_short_lives_are_not_a_crowd():
    message = refusal({"dt": 1, "steps": 1, "emitters": [{"rate": 1e9, "lifetime": 1e-6}]})
    assert "in one step" in message and "alive" not in message
