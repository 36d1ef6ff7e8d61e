"""`trajsim diff`."""

import math
import re

import pytest

from program import trajsim

HEADER = "step,t,body,z\n"
ROWS = ["0,0,a,10\n", "0,0,b,20\n", "1,0.5,a,8\n", "1,0.5,b,18\n"]
TWO_BODIES = HEADER + "".join(ROWS)


@pytest.fixture
def diff(tmp_path):
    """Compare two texts, and return all that the command printed."""
    def compare(expected, actual, *options, status=0):
        (tmp_path / "expected.csv").write_text(expected)
        (tmp_path / "actual.csv").write_text(actual)
        done = trajsim("diff", "expected.csv", "actual.csv", *options, status=status, cwd=tmp_path)
        assert not (done.stdout if status == 2 else done.stderr)
        return done.stdout + done.stderr
    return compare


def table(header, rows):
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def test_reports_the_first_and_the_worst_difference(diff):
    report = diff(TWO_BODIES, TWO_BODIES.replace("20", "20.25").replace("a,8", "a,9"), status=1)
    assert report.splitlines() == [
        "differ: 2 of 16 values in 4 rows out of tolerance",
        'first: column z at t = 0, step 0, body "b", line 3 of expected.csv',
        "  expected 20, got 20.25 (off by 0.25, allowed 2e-08)",
        'worst: column z at t = 0.5, step 1, body "a", line 4 of expected.csv',
        "  expected 8, got 9 (off by 1, allowed 8e-09)",
        "largest differences: z 1",
        "would pass with: --abs 1 (or --rel 0.13)",
    ]


@pytest.mark.parametrize("options, status", [
    ([], 1), (["--abs", "0.5"], 0), (["--abs", "0.49"], 1), (["--rel", "0.05"], 0),
    (["--rel", "0.048"], 1), (["--abs", "0.25", "--rel", "0.025"], 0),
    (["--tolerance", "z=0.5"], 0), (["--tolerance", "Z=0,0.05"], 0), (["--tolerance", "t=9"], 1),
    (["--abs", "9", "--tolerance", "z=0.1"], 1), (["--columns", "t"], 0),
])
def test_tolerances(diff, options, status):
    diff("t,z\n1,10\n", "t,z\n1,10.5\n", *options, status=status)


def test_the_suggested_tolerances_pass(diff):
    files = "x,z\n1,10\n", "x,z\n1.00123,10.0991\n"
    advice = diff(*files, "--tolerance", "z=0", status=1).splitlines()[-1]
    assert advice == "would pass with: --tolerance z=0.1,1e-09 --abs 0.0013 (or --rel 0.0013)"
    diff(*files, *re.sub(r".*: | \(.*", "", advice).split())


@pytest.mark.parametrize("expected, actual", [
    ("nan", "nan"), ("1", "nan"), ("inf", "inf"), ("inf", "1"), ("1", ""), ("up", "down"),
])
def test_what_no_tolerance_passes(diff, expected, actual):
    files = f"t,z\n0,{expected}\n", f"t,z\n0,{actual}\n"
    assert "no tolerance would pass" in diff(*files, "--abs", "1e300", "--rel", "1", status=1)


def test_names_are_text_even_when_they_look_like_numbers(diff):
    diff("body,z\nnan,1\n", "body,z\nnan,1\n")
    diff("event,z\n1.0,1\n", "event,z\n1.00,1\n", status=1)


def test_columns_and_rows_pair_in_any_order_and_spelling(diff):
    actual = "Run 7\r\n Z ;Body;T;Step\r\n18;b;0,5;1\r\n20;b;0;0\r\n\r\n10;a;0;0\r\n8,0;a;0,5;1"
    assert diff(TWO_BODIES, actual).startswith("match: 16 values in 4 rows")


@pytest.mark.parametrize("title", ["", "Trials\n", "Trials,,\n,,\n", "Trials, hall B\n\n"])
@pytest.mark.parametrize("text", [
    "body,result,range\nA,missed,none\nB,wide,none\nC,hit,31.5\n",
    "body,result,range\nA,missed,\nB,wide,\nC,hit,31.5\n",
    "body,result,range,\nA,missed,,\nB,wide,,\nC,hit,31.5,\n",
    ",result,range\nA,missed,none\nB,wide,none\nC,hit,31.5\n",
    "body,result,range\nA,missed,3\nB,wide,none\nC,4,5\n",
    "body,result,range\nA,missed,\nB,wide,far\nC,hit,near\n",
    "body;result;range\nA;missed;none\nB;wide;none\nC;hit;31,5\n",
])
def test_rows_without_numbers_are_data(diff, title, text):
    assert " in 3 rows" in diff(title + text, text)
    assert 'got "lost"' in diff(title + text, title + text.replace("missed", "lost"), status=1)


def test_a_single_column_keeps_its_first_rows(diff):
    diff("range\nnone\nfar\n3\n", "range\nlost\nfar\n3\n", status=1)


def test_a_nameless_index_is_not_the_whole_part_of_a_number(diff):
    assert "expected 10, got 1 " in diff(",count\n0,10\n", ",count\n0,1\n", status=1)


def test_titles_are_reported(diff):
    plain = "t,z\n0,1\n"
    assert diff("Bench log\n\nSecond try\n" + plain, "Again,\n" + plain).splitlines()[1:] == [
        "2 title rows skipped in expected.csv, above the header on line 4",
        "1 title row skipped in actual.csv, above the header on line 2",
    ]
    assert diff("\n" + plain, plain) == "match: 2 values in 1 row within tolerance\n"


def test_by_takes_a_title_as_wide_as_the_header(diff):
    assert "1 title row" in diff("Run 7, hall B\nt,z\n0,1\n", "t,z\n0,1\n", "--by", "t")


@pytest.mark.parametrize("expected, actual, options, lines", [
    ("t,x,Altitude (m)\n0,1,5\n", "t,x,z\n0,1,9\n", "--by t", ["expected.csv: Altitude (m)"]),
    ("step,body,t,x,event\n7,a,0,1,up\n", "step,body,t,x,event\n0,a,0,1,down\n", "--by t",
     ["expected.csv: step, event"]),
    ("t,z,h\n0,7,1\n", "t,z\n0,1\n", "--map z=h", ["expected.csv: z"]),
    ("t,z\n0,100\n", "t,z\n0,1\n", "--map z=z/100", []),
    ("t,y\n0,1\n", "t,y,z\n0,0,1\n", "--map z=y", ["expected.csv: y"]),
    ("t,y\n0,1\n", "t,y,z\n0,0,1\n", "--map z=y --by t", ["expected.csv: y"]),
    ("t,y,z\n0,1,2\n", "t,y,z\n0,2,1\n", "--map z=y --map y=z", []),
    (",t,z\n0,1,2\n", ",t,z\n5,1,2\n", "",
     ["expected.csv: unnamed column 1", "actual.csv: unnamed column 1"]),
])
def test_columns_that_are_left_out_are_named(diff, expected, actual, options, lines):
    report = diff(expected, actual, *options.split())
    assert report.splitlines()[1:] == [f"not compared in {line}" for line in lines]


def test_the_source_of_a_map_is_compared_on_request(diff):
    diff("t,y\n0,1\n", "t,y,z\n0,0,1\n", "--map", "z=y", "--columns", "y,z", status=1)


def test_by_refuses_a_signed_speed_against_ours(diff):
    signed, ours = "t,z,speed\n0,0,1\n1,0,-1\n", "t,z,speed\n0,0,1\n1,0,1\n"
    assert re.search("line 3: speed is negative.*--columns",
                     diff(signed, ours, "--by", "t", status=2))
    diff(signed, ours, "--by", "t", "--columns", "z")
    diff(signed, signed, "--by", "t")
    diff("t,speed\n0,-0.01\n", "t,speed\n0,0\n", "--by", "t", "--abs", "0.02")


def test_rows_without_a_step_pair_in_each_bodys_order(diff):
    diff("body,z\na,1\nb,5\na,2\nb,6\n", "body,z\nb,5\nb,6\na,1\na,2\n")
    diff("body,z\na,1\na,2\n", "body,z\na,2\na,1\n", status=1)


def test_a_missing_row_is_one_difference(diff):
    shorter = TWO_BODIES.replace(ROWS[1], "")
    place = 'the first: t = 0, step 0, body "b", line 3'
    report = diff(TWO_BODIES, shorter, status=1)
    assert report.startswith("differ: rows do not pair up; 12 values in 3 rows within tolerance\n")
    assert f"1 row missing from actual.csv; {place}" in report
    assert f"1 row missing from expected.csv; {place}" in diff(shorter, TWO_BODIES, status=1)
    assert "4 rows missing" in diff(TWO_BODIES, HEADER, status=1)
    assert "1 row missing" in diff(TWO_BODIES, TWO_BODIES + ROWS[3], status=1)


def test_a_missing_column_is_a_difference_unless_left_out(diff):
    files = "t,z,vz\n0,1,2\n", "t,x,z\n0,5,1\n"
    report = diff(*files, status=1)
    assert "missing from actual.csv: vz\n" in report and "missing from expected.csv: x\n" in report
    diff(*files, "--columns", "t,z")
    diff(*files, "--columns", "z,vz", status=1)


def test_many_missing_rows_are_counted_without_being_kept(diff):
    full = table("step,z", ((step, 1) for step in range(150000)))
    thin = table("step,z", ((step, 1) for step in range(0, 150000, 10)))
    assert "135000 rows missing from actual.csv" in diff(full, thin, status=1)
    assert "sort them by step" in diff(full, thin + "1,1\n", status=2)


def test_one_file_may_be_standard_input(tmp_path):
    (tmp_path / "a.csv").write_text(TWO_BODIES)
    trajsim("diff", tmp_path / "a.csv", "-", stdin=TWO_BODIES)
    assert "only one" in trajsim("diff", "-", "-", status=2).stderr


def cubic(t):
    return 2 * t**3 - 5 * t**2 + t + 7


def test_by_is_exact_for_a_cubic_up_to_both_ends(diff):
    actual = table("step,t,z", ((k, t, cubic(t)) for k, t in enumerate([0, 0.5, 1, 1.5, 2, 2.1])))
    times = [0, 0.1, 0.5, 0.77, 0.77, 1.9, 2.05, 2.1]
    expected = table("step,t,z,other", ((99, t, cubic(t), "x") for t in times))
    assert "8 values in 8 rows" in diff(expected, actual, "--by", "t", "--rel", "1e-13")
    diff(expected + "99,2.1,0,x\n", actual, "--by", "t", status=1)


def test_by_uses_the_two_rows_on_each_side(diff):
    actual = table("t,z", ((k / 10, math.sin(k / 10)) for k in range(40)))
    expected = table("t,z", ((k / 10 + 0.05, math.sin(k / 10 + 0.05)) for k in range(1, 38)))
    # The centred cubic is off by up to 3/128 h^4, and a lopsided one by 5/128 h^4.
    diff(expected, actual, "--by", "t", "--abs", "2.4e-6")
    diff(expected, actual, "--by", "t", "--abs", "2.2e-6", status=1)


def test_by_follows_each_body_along_a_falling_column(diff):
    gains = {"a": 1, "b": 3}
    actual = table("body,z,vz", ((b, 9 - k, gains[b] * (9 - k)) for k in range(10) for b in gains))
    expected = table("body,z,vz", ((b, z, gains[b] * z) for b in "ba" for z in (8.5, 4.25, 0.5)))
    assert "6 rows" in diff(expected, actual, "--by", "z")
    assert "1 row outside the range" in diff(expected + "c,1,1\n", actual, "--by", "z", status=1)


def test_by_never_extrapolates(diff):
    report = diff("t,z\n-1,-1\n1,1\n2.5,2.5\n", "t,z\n0,0\n2,2\n", "--by", "t", status=1)
    assert "2 rows outside the range of actual.csv; the first: t = -1, line 2" in report


def test_by_skips_gaps_in_measurements(diff):
    report = diff("t,x,z\n0.5,,1\n1,1,2\n", "t,x,z\n0,0,0\n2,2,4\n", "--by", "t")
    assert "3 values" in report and "1 empty field skipped" in report


def test_map_makes_our_columns_from_theirs(diff):
    actual = table("t,body,x,z", ((k, "shot", 100 * k, -k * k) for k in range(6)))
    expected = table("Range (yd),Drop ft", ((yd, (yd * 0.009144)**2 / 0.3048) for yd in (50, 400)))
    maps = "--map", "x=range_yd*0.9144", "--map", "z = -abs(Drop_ft) * 0.3048"
    assert "2 values in 2 rows" in diff(expected, actual, "--by", "x", *maps)


def test_map_replaces_a_column_without_by(diff):
    diff("t,z,cm\n0,1000,300\n", "t,z,x\n0,1,3\n", "--map", "z=z/1000", "--map", "x=cm/100")


@pytest.mark.parametrize("expected, actual, options, message", [
    (TWO_BODIES, TWO_BODIES, ["--columns", "stepp"], 'did you mean "step"?'),
    (TWO_BODIES, TWO_BODIES, ["--tolerance", "q=1"], '--tolerance: actual.csv: no column "q"'),
    (TWO_BODIES, TWO_BODIES, ["--tolerance", "z=-1"], "--tolerance needs COLUMN=ABS"),
    (TWO_BODIES, TWO_BODIES, ["--map", "z"], "write COLUMN=FORMULA"),
    (TWO_BODIES, TWO_BODIES, ["--map", "z=height"], "columns of expected.csv are: step t body z"),
    (TWO_BODIES, TWO_BODIES, ["--map", "z=1/t"], 'line 2: the --map for "z" has no finite value'),
    ("t,z\n0,1\n", TWO_BODIES, ["--by", "t"], "actual.csv has several bodies"),
    ("t,h\n0,1\n", "t,z\n0,1\n", ["--by", "t"], "share no column"),
    ("t,z\n", "t,z\n0,1\n", ["--by", "t"], "no values to compare"),
    ("t,z\n0,\n", "t,z\n0,1\n", ["--by", "t"], "no values to compare"),
    ("t,z\n", "t,z\n", [], "no values to compare: there are no rows"),
    ("t,z\n0,\n", "t,z\n0,\n", ["--columns", "z"], "no values to compare: every field"),
    ("a,1,2\nbody,t,z\nc,3,4\n", "body,t,z\nc,3,4\n", [], "line 1 looks like data"),
    ("t,z\n0,1 m\n", "t,z\n0,1\n", ["--by", "t"], 'line 2, column "z": "1 m" is not a number'),
    ("t,z\n0,1\n", "t,z\n0,0\n1,2\n2,0\n", ["--by", "z"], "line 4: z turns back, from 2 to 0"),
    ("t,z\n1,1\n0,0\n", "t,z\n0,0\n1,1\n", ["--by", "t"], "line 3: t goes from 1 to 0"),
    ("", TWO_BODIES, [], "expected.csv: the file is empty"),
])
def test_refusals(diff, expected, actual, options, message):
    assert message in diff(expected, actual, *options, status=2)


def wide_table(path, width):
    names = [f"c{number}" for number in range(1, width)]
    path.write_text(f"t,{','.join(names)}\n0{',1' * len(names)}\n1{',2' * len(names)}\n")
    return names


def test_each_column_of_the_widest_table_can_have_its_own_options(tmp_path):
    path = tmp_path / "wide.csv"
    names = wide_table(path, 16_384)
    options = [word for name in names for word in
               ("--map", f"{name}={name}+1", "--tolerance", f"{name.upper()}=1")]
    report = trajsim("diff", path, path, "--by", "t", *options).stdout
    assert report.startswith(f"match: {2 * len(names)} values in 2 rows")


def test_a_wider_table_is_not_taken_for_one_column(tmp_path):
    path = tmp_path / "wide.csv"
    wide_table(path, 16_385)
    assert "line 1: a row has over 16384 fields" in trajsim("diff", path, path, status=2).stderr
