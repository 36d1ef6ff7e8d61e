"""Tables of several arguments."""

import itertools

import numpy as np
import pytest
from program import refusal, run
from pytest import approx
from scipy.integrate import solve_ivp
from scipy.interpolate import RegularGridInterpolator

AXES = [[-1, 0, 0.5, 3], [-2, 1, 2], [0, 4], [-3, -1, 0, 1, 2]]
NAMES = ["a", "b", "c", "d"]


def table_of(folder, rows, names):
    path = folder / "grid.csv"
    path.write_text("\n".join(",".join(map(str, row)) for row in [[*names, "value"], *rows]))
    return {"grid": {"file": str(path), "x": names, "y": "value"}}


def random_grid(folder, axes):
    """A table with its rows shuffled, and SciPy's version of it."""
    random = np.random.default_rng(len(axes))
    values = random.uniform(-1, 1, [len(axis) for axis in axes])
    rows = [[*point, value] for point, value in zip(itertools.product(*axes), values.flat)]
    inside = RegularGridInterpolator(axes, values)
    return (table_of(folder, random.permutation(rows), NAMES[:len(axes)]),
            lambda *point: inside([np.clip(p, a[0], a[-1]) for p, a in zip(point, axes)])[0])


def still(tables, **keys):
    return {"dt": 1, "steps": 1, "gravity": 0, "tables": tables, "bodies": [{}], **keys}


@pytest.mark.parametrize("count", [2, 3, 4])
def test_a_grid_is_multilinear_inside_and_level_outside(tmp_path, count):
    tables, expected = random_grid(tmp_path, AXES[:count])
    draws = ["uniform(-4, 5)"] * 3
    arguments = ["x", "y", "z", "vx"][:count]
    case = still(tables, bodies=[{"count": 150, "position": draws, "velocity": draws}])
    for row in run(case, "--columns", f"x,y,z,vx,f=grid({','.join(arguments)})"):
        assert row["f"] == approx(expected(*(row[name] for name in arguments)), abs=1e-13)


def test_a_grid_gives_its_own_points_exactly_even_with_one_value_on_an_axis(tmp_path):
    tables = table_of(tmp_path, [[0.1, 7, 0.3], ["-0", 7, 0.1], [0.7, 7, 1e-20]], ["a", "b"])
    row = run(still(tables), "--columns", "p=grid(0,7),q=grid(0.1,-9),r=grid(0.7,9)")[0]
    assert list(row.values()) == [0.1, 0.3, 1e-20]


@pytest.mark.parametrize("dt", [0.05, 3])
def test_a_force_from_a_grid_of_space_and_time_matches_scipy(tmp_path, dt):
    tables, field = random_grid(tmp_path, [AXES[0], AXES[1], [0, 0.7, 2]])
    case = still(tables, dt=dt, steps=round(3 / dt),
                 bodies=[{"position": [-2, 3, 0], "velocity": [2, -2, 0]}],
                 forces=[{"type": "force", "value": ["grid(x, y, t)", "grid(y, x, t)", 0]}])
    expected = solve_ivp(lambda t, s: [s[2], s[3], field(s[0], s[1], t), field(s[1], s[0], t)],
                         [0, 3], [-2, 3, 2, -2], rtol=1e-10, atol=1e-10).y[:, -1]
    last = run(case)[-1]
    assert [last[name] for name in ["x", "y", "vx", "vy"]] == approx(expected, abs=1e-6)


def test_a_narrow_ridge_gives_its_whole_impulse_in_one_step(tmp_path):
    rows = [[a, b, 1000 * b * (a == 0)] for a in [-1e-3, 0, 1e-3] for b in [0, 2]]
    case = still(table_of(tmp_path, rows, ["a", "b"]),
                 bodies=[{"position": [-3.3, 1.5, 0], "velocity": [5, 0, 0]}],
                 forces=[{"type": "force", "value": [0, 0, "grid(x, y)"]}])
    assert run(case)[-1]["vz"] == approx(1.5 / 5, rel=1e-9)


@pytest.mark.parametrize("rows, message", [
    ([[0, 0, 1], [1, 0, 1], [1, 2.5, 1]], "the point a = 0, b = 2.5 is missing"),
    ([[0, 0, 1], [1, 0, 1], [0, 2, 1]], "the point a = 1, b = 2 is missing"),
    ([[0, 0, 1], [1, 0, 1], [1, 2, 1], [1, 0, 3]], "the point a = 1, b = 0 is given twice"),
    ([[k, k, 1] for k in range(70000)], "the point a = 1, b = 0 is missing"),
])
def test_a_hole_or_a_repeat_is_refused_by_name(tmp_path, rows, message):
    text = refusal(still(table_of(tmp_path, rows, ["a", "b"])))
    assert "tables.grid" in text and message in text


@pytest.mark.parametrize("names, message", [
    ([], "2 to 4 columns, not 0"), (["a"], "leave out the [ ]"), (list("ababa"), "not 5"),
    (["a", "a"], "listed twice"), (["a", 3], "x[1]"), (["a", "q"], '"q"'),
])
def test_a_bad_list_of_columns_is_refused(tmp_path, names, message):
    tables = table_of(tmp_path, [[0, 0, 1]], ["a", "b"])
    tables["grid"]["x"] = names
    assert message in refusal(still(tables))


@pytest.mark.parametrize("call, message", [
    ("grid(x)", "grid() takes 2 arguments, not 1"),
    ("grid(x,x,x,x,x,x)", "grid() takes 2 arguments, not 6"),
    ("line(x,y)", "line() takes 1 argument, not 2"),
    ("grid+1", "needs brackets"),
])
def test_a_call_needs_as_many_arguments_as_the_table_has(tmp_path, call, message):
    tables = table_of(tmp_path, [[0, 0, 1]], ["a", "b"]) | {"line": {"points": [[0, 0]]}}
    assert message in refusal(still(tables), "--columns", f"f={call}")
