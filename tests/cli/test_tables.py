"""Tables as functions in formulas, with their knots located inside a step."""

import math

import pytest
from program import refusal, run
from pytest import approx


def pushed(table, push, body=None, **keys):
    return {"dt": 1, "duration": 2, "gravity": 0, "tables": {"curve": table},
            "bodies": [body or {}], "forces": [{"type": "force", "value": [push, 0, 0]}], **keys}


def test_a_table_interpolates_and_holds_its_ends():
    case = pushed({"points": [[1, 10], [2, 30], [4, -10]]}, 0, dt=0.5, duration=5)
    assert [row["f"] for row in run(case, "--columns", "f=curve(t)")] == [
        10, 10, 10, 20, 30, 20, 10, 0, -10, -10, -10]


@pytest.mark.parametrize("dt", [0.01, 0.1, 2])
def test_a_narrow_spike_in_time_gives_its_whole_impulse(dt):
    spike = {"points": [[0, 0], [0.613, 0], [0.614, 500], [0.615, 0], [9, 0]]}
    last = run(pushed(spike, "curve(t)", dt=dt))[-1]
    assert [last["vx"], last["x"]] == approx([0.5, 0.5 * (2 - 0.614)], rel=1e-9)


@pytest.mark.parametrize("dt", [0.01, 2])
@pytest.mark.parametrize("side", [1, -1])
def test_a_narrow_spike_in_space_does_its_whole_work(dt, side):
    spike = {"points": [[-0.001, 0], [0, 4500], [0.001, 0]]}
    body = {"position": [-3.3 * side, 0, 0], "velocity": [5 * side, 0, 0]}
    last = run(pushed(spike, "curve(x)", body, dt=dt))[-1]
    assert last["vx"] == approx(side * math.sqrt(25 + 9 * side), rel=1e-8)


def test_a_knot_that_is_passed_and_repassed_within_a_step_is_found():
    """The body pokes 0.01 beyond the knot, for 0.2 s."""
    case = pushed({"points": [[0.99, 0], [1.99, 1]]}, -2, {"velocity": [2, 0, 0]}, dt=7, duration=7)
    case["forces"].append({"type": "force", "value": [0, "curve(x)", 0]})
    assert run(case)[-1]["vy"] == approx(2 / 3 * 0.2 * 0.01, rel=1e-7)


def test_a_thousand_knots_in_one_step():
    points = [[k / 1000, k * k % 7] for k in range(1001)]
    impulse = sum((a[1] + b[1]) / 2000 for a, b in zip(points, points[1:]))
    last = run(pushed({"points": points}, "curve(t)", duration=1))[-1]
    assert last["vx"] == approx(impulse, rel=1e-10)


def test_one_table_serves_two_arguments():
    last = run(pushed({"points": [[0.3, 0], [0.31, 1], [0.32, 0]]}, "curve(t) + curve(t / 3)"))[-1]
    assert last["vx"] == approx(0.04, rel=1e-9)


def test_a_table_can_give_the_mass():
    case = pushed({"points": [[0.25, 3], [0.75, 1]]}, 1, {"mass": "curve(t)"})
    assert run(case)[-1]["vx"] == approx(0.25 / 3 + math.log(3) / 4 + 1.25, rel=1e-8)


def test_a_spreadsheets_file_gives_the_same_table(tmp_path):
    path = tmp_path / "thrust.csv"
    path.write_bytes("\ufeffMotor\r\n\r\nTime;Thrust\r\n0;0\r\n0,5;7,25\r\n1,5;0\r\n".encode())
    from_file = pushed({"file": str(path), "x": "time", "y": "thrust"}, "curve(t)")
    assert run(from_file) == run(pushed({"points": [[0, 0], [0.5, 7.25], [1.5, 0]]}, "curve(t)"))


@pytest.mark.parametrize("points", [[], [[0, 1], [2, 2], [1, 3]], [[0, 1, 2]]])
def test_points_that_make_no_function_are_refused(points):
    assert "tables.curve" in refusal(pushed({"points": points}, "curve(t)"))


def values(tables, **columns):
    case = {"dt": 1, "steps": 0, "tables": tables, "bodies": [{}],
            "output": {"columns": [f"{name}={text}" for name, text in columns.items()]}}
    return list(run(case)[0].values())


def saved(tmp_path, text, name="table.csv"):
    (tmp_path / name).write_text(text)
    return str(tmp_path / name)


def test_columns_default_and_may_be_formulas_and_gaps_are_skipped(tmp_path):
    path = saved(tmp_path, "t,Depth,b\n0,2,NA\n1,null,5\n2,6,#N/A\n3,NaN,9\n")
    tables = {"f": {"file": path}, "g": {"file": path, "x": "2 * t", "y": "-depth"},
              "h": {"file": path, "y": "b"}}
    assert values(tables, f="f(1)", g="g(1)", h="h(2)") == [4, -3, 7]


@pytest.mark.parametrize("text", [
    "0,1\n2,5\n", "0;1,0\n2;5,0\n", " 0  1\n 2  5\n", "Curve\n0,1.0\n2,5.0\n", "NA,NA\n0,1\n2,5\n",
    "# two words\n0 1\n2 5\n", "0,1\n1,NA\n2,5\n"])
def test_a_file_needs_no_header(tmp_path, text):
    assert values({"f": {"file": saved(tmp_path, text), "x": "c1", "y": "c2"}}, f="f(1)") == [3]


def test_columns_of_one_name_go_by_their_numbers(tmp_path):
    path = saved(tmp_path, "yd,in,in\n0,1,10\n2,5,50\n")
    tables = {"f": {"file": path, "y": "c2"}, "g": {"file": path, "y": "c3 / 2"}}
    assert values(tables, f="f(1)", g="g(1)") == [3, 15]


@pytest.mark.parametrize("text", [
    "t,v\ns,m/s\n0,1\n2,5\n", "Run 7, hall B\nt,v\n[s],(furlong)\n0,1\n2,5\n",
    "  t   u   v\n  s   K   m\n-----------\n  0       1\n  1   8\n  2   9   5\n"])
def test_a_row_of_units_is_skipped(tmp_path, text):
    assert values({"f": {"file": saved(tmp_path, text), "x": "t", "y": "v"}}, f="f(1)") == [3]


@pytest.mark.parametrize("text, cause", [
    ("t,v\nmissed,none\n0,1\n", 'no column "t"'), ("t,v\n0,1\n1,oops\n", "line 3"),
    ("t,v\n0,1\n#DIV/0!,2\n", "line 3"),
    ("t;v\n0;1.250\n", "thousands"), ("t,v\n0,NA\n", "every row has a gap"),
    ("t;v\n" + "0;1.250\n" * 600 + "1;0,5\n", "line 2")], ids=range(6))
def test_a_row_in_doubt_is_refused(tmp_path, text, cause):
    assert cause in refusal(pushed({"file": saved(tmp_path, text), "x": "t", "y": "v"}, 0))


def test_a_motor_starts_from_nothing_and_ends_in_nothing(tmp_path):
    motor = "; made up\nE9 24 70 4-6 0.02 0.05 X\n 0.5 10\n 1.5 6\n;\n"
    tables = {"sum": {"integral": "F"}, "twice": {"integral": "sum"},
              "F": {"file": saved(tmp_path, motor, "e9.eng")}}
    assert values(tables, a="F(0.25)", b="F(1.5)", c="F(1.6)", d="sum(1)", e="sum(9)",
                  f="twice(0.5)") == approx([5, 6, 0, 7, 10.5, 20 * 0.5**3 / 6])
    assert "one motor" in refusal(pushed({"file": saved(tmp_path, motor * 2, "two.eng")}, 0))


@pytest.mark.parametrize("outside, expected", [("level", [-2, 7]), ("zero", [0, 3])])
def test_an_integral_follows_outside(outside, expected):
    tables = {"f": {"points": [[1, 2], [2, 4]], "outside": outside}, "sum": {"integral": "f"}}
    assert values(tables, a="sum(0)", b="sum(3)") == expected


def test_angles_go_the_short_way_and_grids_have_ends(tmp_path):
    grid = {"file": saved(tmp_path, "a,b,v\n0,0,350\n1,0,10\n0,1,10\n1,1,30\n"), "x": ["a", "b"]}
    tables = {"f": {"points": [[0, 350], [4, 30]], "period": 360},
              "g": {**grid, "period": 360}, "h": {**grid, "outside": "zero"}}
    assert values(tables, a="f(0.5)", b="f(2)", c="f(4)", d="g(0.5, 0.5)", e="h(1, 1)",
                  f="h(1, 1.1)") == [355, 10, 30, 10, 30, 0]


def test_the_jump_to_zero_is_located():
    last = run(pushed({"points": [[0.3, 2], [1.4, 2]], "outside": "zero"}, "curve(t)"))[-1]
    assert last["vx"] == approx(2.2, rel=1e-12)


FENCED = {"points": [[0, 1], [1.5, 1]], "outside": "error"}
LATE = {"name": "late", "when": "t > 1.8"}


@pytest.mark.parametrize("keys", [
    {"forces": [{"type": "force", "value": ["curve(t)", 0, 0]}]},
    {"forces": [{"type": "force", "value": ["curve(t)", 0, 0]}], "integrator": "rk4"},
    {"output": {"columns": ["f=curve(t)"]}}, {"parameters": {"p": "curve(2)"}},
    {"bodies": [{"count": 3, "position": ["curve(i)", 0, 0]}]},
    {"bodies": [{"mass": "curve(t)"}]}, {"bodies": [{"path": ["curve(t)", 0, 0]}]},
    {"bodies": [{"radius": "curve(t)"}]},
    {"events": [{**LATE, "set": {"vx": "curve(t)"}}]},
    {"events": [{"name": "never", "when": "curve(t) > 2"}]}])
def test_reading_beyond_an_end_is_status_3(keys):
    message = refusal({**pushed(FENCED, 0), **keys}, status=3)
    assert 'the table "curve" must be from 0 to 1.5, but it is' in message


@pytest.mark.parametrize("keys", [
    {"forces": [{"type": "force", "value": ["t < 1 ? curve(t) : t < 1 && curve(t)", 0, 0]}]},
    {"forces": [{"type": "force", "value": ["curve(t)", 0, 0], "until": 1.5}]},
    {"forces": [{"type": "force", "value": ["curve(x)", 0, 0], "bodies": ["b.0"], "until": 1}],
     "bodies": [{"name": "b", "count": 2, "position": ["9 * i", 0, 0]}]},
    {"forces": [{"type": "force", "value": [0, "curve(z)", 0]}], "gravity": 10,
     "ground": {"restitution": 0}, "bodies": [{"position": [0, 0, 1.5]}]},
    {"output": {"columns": ["t", "f=t > 1 ? 0 : curve(t)"]}},
    {"bodies": [{"mass": "curve(t)", "lifetime": 1}, {}]},
    {"events": [{"name": "early", "when": "t > 1", "set": {"vx": "curve(t)"}}]},
    {"events": [{"name": "early", "when": "t * curve(t) > 1"}]}])
def test_a_table_that_is_not_read_there_is_no_error(keys):
    assert run({**pushed(FENCED, 0), **keys})[-1]["t"] == 2


@pytest.mark.parametrize("text", [
    "# t,v\ns,m/s\n0,1\n2,5\n", "# t v\ns m\n0 1\n2 5\n", "# v,t\nm,m\n1,0\n5,2\n",
    "# t,h\ns,v\n0,1\n2,5\n"])
def test_units_may_lie_under_a_header_in_a_comment(tmp_path, text):
    assert values({"f": {"file": saved(tmp_path, text), "x": "t", "y": "v"}}, f="f(1)") == [3]


LISTING = "   PRES   HGHT   TEMP\n    hPa      m      C\n 1000.0     -7\n  978.0    345    7.8\n" \
          "  971.0    404    7.2\n"
NOTES = """Station information and sounding indices
                         Station identifier: ABC
                             Station number: 12345
              1000 hPa to 500 hPa thickness: 5496.00
Precipitable water [mm] for entire sounding: 15.35

Close this window, or select another map.
"""


@pytest.mark.parametrize("text", [
    LISTING + NOTES, "12345 ABC Somewhere Observations at 12Z 20 Jan 2013\n\n" + LISTING + NOTES,
    LISTING + "Station number: 12345\n", LISTING + "  971.0    404    7.2\n" * 13000 + NOTES],
    ids=range(4))
def test_notes_beneath_a_sounding_are_skipped(tmp_path, text):
    table = {"file": saved(tmp_path, text), "x": "HGHT", "y": "TEMP"}
    assert values({"f": table}, a="f(0)", b="f(374.5)", c="f(9000)") == approx([7.8, 7.5, 7.2])


@pytest.mark.parametrize("tail, cause", [
    (NOTES + "  950.0    600    5.0\n", "line 6 is a note, but line 13 below it may be data"),
    (NOTES + LISTING, "keep one table in a file"),
    (NOTES + "late: 950.0 600 5.0\n", "may be data"),
    ("  950.0 600 5.0 remark: iced\n" + NOTES, "line 6"),
    ("the balloon was lost here\n", "start a note with #")], ids=range(5))
def test_no_data_is_dropped_among_notes(tmp_path, tail, cause):
    table = {"file": saved(tmp_path, LISTING + tail), "x": "HGHT", "y": "TEMP"}
    assert cause in refusal(pushed(table, 0))


@pytest.mark.parametrize("last", [20, 350])
def test_an_angle_has_no_integral_whether_it_wraps_or_not(last):
    case = pushed({"points": [[0, 10], [1, last]], "period": 360}, 0)
    case["tables"]["sum"] = {"integral": "curve"}
    assert "no integral" in refusal(case)


def test_a_swing_through_many_knots_keeps_its_energy():
    """The force is odd and straight between its points, so the potential is a sum of trapezia."""
    points = [[k / 20, -(k / 20) ** 3] for k in range(-40, 41)]
    work = sum((k / 20) ** 3 + ((k + 1) / 20) ** 3 for k in range(30)) / 40
    case = pushed({"points": points}, "curve(x)", {"position": [1.5, 0, 0]}, duration=20)
    last = run(case, "--columns", "top=highest(vx),far=lowest(x)")[-1]
    assert [last["top"], last["far"]] == approx([math.sqrt(2 * work), -1.5], rel=1e-7)
