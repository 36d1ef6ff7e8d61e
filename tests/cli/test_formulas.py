"""Formulas at the edges of the doubles."""

import math

import pytest

from program import read_rows, run, trajsim


def folded_and_live(formula, a, b):
    """The formula of a and b, as constants and as a body's state."""
    scenario = {"dt": 1, "steps": 0, "parameters": {"a": a, "b": b},
                "bodies": [{"count": 9, "position": [a, b, 0]}]}
    columns = f"folded={formula.format('a', 'b')},live={formula.format('x', 'y')}"
    return {value for row in run(scenario, "--columns", columns) for value in row.values()}


@pytest.mark.parametrize("formula, a, b, expected", [
    ("atan2(-{}, {})", 0, -1, math.pi),
    ("atan2({}, -{})", 0, 0, 0),
    ("atan2(0 - {}, {})", 0, -1, math.pi),
    ("atan({1} / -{0})", 0, 1, math.pi / 2),
    ("atan((-{}) ^ {})", 0, -1, math.pi / 2),
    ("round({} + {})", 0.49999999999999994, 0, 0),
    ("round({} + {})", -0.49999999999999994, 0, 0),
    ("round({} + {})", 0.5, 0, 1),
    ("round({} + {})", -2.5, 0, -3),
    ("round({} + {})", 2.0**52 + 1, 0, 2.0**52 + 1),
    ("hypot({}, {})", 3 * 2.0**700, 4 * 2.0**700, 5 * 2.0**700),
    ("hypot({}, {})", 3 * 2.0**-700, -4 * 2.0**-700, 5 * 2.0**-700),
    ("hypot({}, {})", 3 * 5e-324, 4 * 5e-324, 5 * 5e-324),
])
def test_a_formula_has_one_value_folded_or_live(formula, a, b, expected):
    assert folded_and_live(formula, a, b) == {expected}


def test_a_square_is_the_same_whether_or_not_its_power_is_a_constant():
    scenario = {"dt": 1, "steps": 0,
                "bodies": [{"count": 5000, "position": ["uniform(1, 1e3)", 2, 0]}]}
    for row in run(scenario, "--columns", "x,live=x^y"):
        assert row["live"] == row["x"] * row["x"]


def test_the_energy_that_the_help_teaches_is_conserved():
    page = trajsim("help", "columns").stdout
    line = next(line for line in page.splitlines() if "energy=" in line)
    scenario = {"dt": 1, "steps": 3, "bodies": [{"position": [0, 0, 100]}]}
    rows = read_rows(trajsim("run", "-", "--columns", line.split("'")[1], stdin=scenario).stdout)
    assert [row["energy"] for row in rows] == pytest.approx([980.665] * 4, rel=1e-12)
