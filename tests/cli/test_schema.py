"""The JSON Schema, under a real validator, agrees with the program."""

import json

import jsonschema
import pytest

from program import ROOT, refusal, trajsim

BALL = {"dt": 0.1, "duration": 1, "bodies": [{}]}


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(trajsim("schema").stdout)
    kind = jsonschema.validators.validator_for(schema, default=None)
    kind.check_schema(schema)
    return kind(schema)


def test_every_example_is_valid(validator):
    paths = [*ROOT.glob("scenarios/**/*.json"), *ROOT.glob("tests/cases/**/*.json")]
    assert paths
    for path in paths:
        assert list(validator.iter_errors(json.loads(path.read_text()))) == [], path


def test_notes_are_allowed(validator):
    force = {"type": "coriolis", "latitude": 1, "description": "a"}
    validator.validate({**BALL, "$schema": "s.json", "description": "b", "forces": [force]})


@pytest.mark.parametrize("change", [
    {"dt": None}, {"dt": 0}, {"duration": None}, {"steps": 3}, {"bodies": None}, {"bodies": {}},
    {"integrator": "rk5"}, {"gravity": [0, -9.8]}, {"seed": 0.5}, {"tolerance": 1}, {"wind": 1},
    {"ground": True}, {"ground": {"frction": 1}}, {"ground": {"friction": -1}},
    {"bodies": [{"position": [1, 2]}]}, {"bodies": [{"position": [1, 2, 3, 4]}]},
    {"bodies": [{"mass": 0}]}, {"bodies": [{"name": 1}]}, {"bodies": [{"rate": 1}]},
    {"bodies": [{"velocity": {"elevation": 30}}]}, {"bodies": [{"properties": {"a": [1]}}]},
    {"emitters": [{}]}, {"emitters": [{"rate": 1, "count": 2}]},
    {"forces": [{"coefficient": 1}]}, {"forces": [{"type": "drag"}]},
    {"forces": [{"type": "linear_drag"}]},
    {"forces": [{"type": "linear_drag", "coefficient": 1, "stiffness": 1}]},
    {"forces": [{"type": "fluid", "medium": "oil"}]},
    {"forces": [{"type": "coriolis", "latitude": 91}]},
    {"regions": {"a": {"shape": "box", "radius": 1}}}, {"walls": [{}]},
    {"tables": {"a": {"points": [1, 2]}}}, {"tables": {"a": {}}},
    {"events": [{"name": "a"}]}, {"events": [{"name": "a", "on": "impact", "stop": "true"}]},
    {"expect": [{"at": 1}]}, {"output": {"columns": "t,x"}},
], ids=json.dumps)
def test_a_mistake_fails_both_the_schema_and_the_program(validator, change):
    scenario = {key: value for key, value in {**BALL, **change}.items() if value is not None}
    assert not validator.is_valid(scenario)
    refusal(scenario)
