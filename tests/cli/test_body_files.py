"""Bodies that come from the rows of a file."""

import pytest
from program import refusal, run
from pytest import approx

SHOTS = 'name,x,vx,mass,k,note\nnear,1,2,4,0.5,good\n"far, left",10,0,2,,poor\nlast,3,0,1,2,\n'


@pytest.fixture
def scenario(tmp_path):
    def make(text=SHOTS, body=None, **keys):
        (tmp_path / "shots.csv").write_text(text)
        entry = {"name": "shots", "file": str(tmp_path / "shots.csv"), **(body or {})}
        return {"dt": 1, "steps": 1, "gravity": 0, "parameters": {"k": 7}, "bodies": [entry],
                **keys}
    return make


def test_columns_are_values_and_properties_and_keys_fill_in(scenario):
    rows = run(scenario(body={"radius": "2 * k"}), "--columns", "body,x,mass,radius,k")[3:]
    assert [list(row.values()) for row in rows] == [
        ["near", 3, 4, 1, 0.5], ["far, left", 10, 2, 14, 7], ["last", 3, 1, 4, 2]]


def test_rows_without_names_are_numbered(scenario):
    rows = run(scenario("t,speed\n5,3\n5,4\n", {"velocity": {"speed": "speed"}}))[2:]
    assert [(row["body"], row["x"]) for row in rows] == [("shots.0", 3), ("shots.1", 4)]


def test_a_row_name_serves_as_any_body_name(scenario):
    case = scenario(forces=[{"type": "force", "value": [0, "last.x", 0], "bodies": ["near"]}])
    rows = run(case, "--body", "near", "--columns", "body,vy,gap=last.x-x")
    assert list(rows[-1].values()) == ["near", approx(0.75), approx(0, abs=1e-12)]
    rows = run(scenario(links=[{"type": "rod", "bodies": ["near", "last"]}]))
    assert [row["vx"] for row in rows[3:]] == approx([1.6, 0, 1.6])


@pytest.mark.parametrize("text, body, cause", [
    (SHOTS, {"mass": 1}, 'column "mass"'), (SHOTS, {"density": 1}, 'column "mass"'),
    (SHOTS, {"position": [0, 0, 1]}, 'column "x"'), (SHOTS, {"count": 2}, "not both"),
    (SHOTS, {"properties": {"k": 1}}, 'column "k"'), ("x,mass\n1,2\n1,0\n", {}, "line 3"),
    ("x,mass\n1,2\n1,\n", {}, "gap"), ("x,k\n1,2\n1,O.5\n", {"radius": "k"}, '"O.5"'),
    ("name,x\na,1\na,2\n", {}, "line 3: an earlier row"), ("name,x\nshots,1\n", {}, "unique"),
    ("name,x\n", {}, "no rows")])
def test_refusals(scenario, text, body, cause):
    assert cause in refusal(scenario(text, body))


def test_a_size_that_varies_may_read_a_column(scenario):
    rows = run(scenario("k,area\n2,5\n", {"radius": "k * (1 + t)"}), "--columns", "radius,area")
    assert list(rows[-1].values()) == [4, 5]


def test_units_under_a_header_in_a_comment_do_not_hide_the_names(tmp_path):
    (tmp_path / "b.csv").write_text("# x,z,mass\nm,m,kg\n1,2,3\n")
    row = run({"dt": 1, "steps": 0, "bodies": [{"file": str(tmp_path / "b.csv")}]})[0]
    assert [row["x"], row["z"]] == [1, 2]


@pytest.mark.parametrize("heading", ["name", "note"])
def test_a_row_of_sums_is_no_body(tmp_path, heading):
    (tmp_path / "b.csv").write_text(f"{heading},mass\na,1\nb,2\nTotal,3\n")
    case = {"dt": 1, "steps": 0, "bodies": [{"file": str(tmp_path / "b.csv")}]}
    assert 'line 4: "Total" looks like a sum' in refusal(case)


def test_columns_without_a_header_must_be_used(scenario):
    assert "there is no header" in refusal(scenario("1,2\n4,5\n"))
    assert run(scenario("1,2\n4,5\n", {"position": ["c2", 0, 0]}))[1]["x"] == 5
