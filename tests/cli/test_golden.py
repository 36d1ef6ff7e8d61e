"""`check --golden`: which file is whose, what `--update` spares, and tolerances."""

import json
from pathlib import Path

import pytest
from program import trajsim

GOLD = ["--golden", "gold"]
UPDATE = [*GOLD, "--update"]


def drop(name, height, **keys):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"dt": 1, "steps": 1, "gravity": 2, "output": {"columns": ["z"]},
                                "bodies": [{"position": [0, 0, height]}], **keys}))


def heights():
    """The starting height in each golden file."""
    return {str(path.relative_to("gold")): int(path.read_text().split()[1])
            for path in Path("gold").rglob("*.csv")}


@pytest.fixture(autouse=True)
def checked_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    drop("sims/low.json", 1)
    drop("sims/drops/high.json", 2)
    trajsim("check", "sims", *UPDATE)


@pytest.mark.parametrize("folder, path, golden", [
    (".", "sims/drops/high.json", "gold"), (".", "sims/drops/", "gold"),
    (".", "./sims/drops/../drops//high.json", "gold"), ("sims/drops", "high.json", "../../gold"),
    ("sims/drops", ".", "../../gold/"), ("gold", "../sims/drops/high.json", "."),
])
def test_a_part_finds_the_golden_file_of_the_whole(folder, path, golden):
    trajsim("check", path, "--golden", golden, cwd=folder)
    drop("sims/drops/high.json", 3)
    trajsim("check", path, "--golden", golden, cwd=folder, status=1)
    trajsim("check", path, "--golden", golden, "--update", cwd=folder)
    assert heights() == {"low.csv": 1, "drops/high.csv": 3}


def test_a_linked_folder_keeps_its_name():
    drop("elsewhere/far.json", 3)
    Path("sims/link").symlink_to("../elsewhere")
    trajsim("check", "sims", *UPDATE)
    trajsim("check", "sims/link/far.json", *GOLD)


@pytest.mark.parametrize("name", ["drops/new", "drops/low", "high", "a/b/low"])
def test_a_new_scenario_gets_its_file_where_the_folder_looks(name):
    drop(f"sims/{name}.json", 3)
    report = trajsim("check", f"sims/{name}.json", *GOLD, status=1).stdout
    assert f"gold/{name}.csv is missing" in report
    trajsim("check", f"sims/{name}.json", *UPDATE)
    assert heights() == {"low.csv": 1, "drops/high.csv": 2, f"{name}.csv": 3}
    trajsim("check", "sims", *GOLD)


def test_files_that_were_written_one_by_one_are_still_found():
    drop("sims/third.json", 3)
    trajsim("check", "sims/third.json", *UPDATE)
    Path("gold/drops/high.csv").rename("gold/high.csv")
    trajsim("check", "sims/drops/high.json", *UPDATE)
    assert heights() == {"low.csv": 1, "high.csv": 2, "third.csv": 3}


def test_update_does_not_guess_between_two_owners():
    drop("sims/copy/low.json", 3)
    drop("sims/copy/drops/high.json", 4)
    message = trajsim("check", "sims/copy/low.json", *UPDATE, status=2).stderr
    assert "gold/low.csv could be the golden file" in message
    assert heights() == {"low.csv": 1, "drops/high.csv": 2}


def test_copies_beside_the_golden_folder_are_no_owners():
    drop("low.json", 3)
    drop("drops/high.json", 4)
    drop("sims/low.json", 5)
    trajsim("check", "sims/low.json", *UPDATE)
    assert heights() == {"low.csv": 5, "drops/high.csv": 2}


@pytest.mark.parametrize("options", [GOLD, UPDATE])
def test_a_golden_file_without_a_scenario_fails(options):
    Path("sims/drops/high.json").unlink()
    report = trajsim("check", "sims", *options, "--junit", "r.xml", status=1).stdout
    assert "FAIL gold/drops/high.csv\n  golden: no scenario owns" in report
    assert 'tests="2" failures="1"' in Path("r.xml").read_text()
    assert heights() == {"low.csv": 1, "drops/high.csv": 2}
    trajsim("check", "sims/low.json", *options)


def test_other_files_among_the_golden_ones_are_no_orphans():
    for name in ("README.md", ".old.csv", "thrust.csv"):
        Path("gold", name).write_text("t,push\n0,4\n")
    drop("more/rocket.json", 3, tables={"f": {"file": "../gold/thrust.csv", "x": "t", "y": "push"}})
    trajsim("check", "sims", "more", *UPDATE)
    trajsim("check", "more", "sims", *GOLD)


@pytest.mark.parametrize("reader", ["a", "z"])
@pytest.mark.parametrize("start", ['{"steps": 1,', '{"stepz": 1,', '{"steps" 1,'])
def test_update_spares_the_table_of_any_scenario_even_a_broken_one(reader, start):
    drop("motors/thrust.json", 1)
    Path("motors/thrust.csv").write_text("t,push\n0,4\n")
    Path(f"motors/{reader}.json").write_text(start + """ "dt": 1, "bodies": [{}],
        "tables": {"f": {"File" : ".\\/thrust.csv", "x": "t", "y": "push"}}}""")
    message = trajsim("check", "motors", "--golden", "motors", "--update", status=2).stderr
    assert "motors/thrust.csv is also an input" in message
    assert Path("motors/thrust.csv").read_text() == "t,push\n0,4\n"


@pytest.mark.parametrize("options, status", [
    ([], 1), (["--abs", 0.002], 0), (["--abs", 0.0005], 1), (["--rel", 0.002], 0),
    (["--tolerance", "z=0.002"], 0), (["--tolerance", "Z=0,0.002"], 0),
    (["--tolerance", "x=1"], 1), (["--abs", 1, "--tolerance", "z=0"], 1),
    (["--abs", 1, "--tolerance", "height=1"], 2),
])
def test_tolerances(options, status):
    drop("sims/wide.json", 1, output={"columns": ["x"]})
    trajsim("check", "sims", *UPDATE)
    drop("sims/drops/high.json", 2.001)
    done = trajsim("check", "sims", *GOLD, *options, status=status)
    assert ('"height"' in done.stderr) == (status == 2)
