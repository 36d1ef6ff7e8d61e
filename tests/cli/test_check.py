"""`check`: expectations, folders, golden files and the JUnit report."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from program import PROGRAM, trajsim

# `low` lands at t = 1, 2, 2.5, ... and `high` at t = 2.
BALLS = {
    "dt": 0.2, "duration": 2.6, "gravity": 10, "ground": {"restitution": 0.5},
    "output": {"every": 100, "columns": ["t", "body", "z"]},
    "bodies": [{"name": "low", "position": [0, 0, 5]}, {"name": "high", "position": [0, 0, 20]}],
}
PASSING = {**BALLS, "expect": [{"holds": "z >= 0"}]}
FAILING = {**BALLS, "expect": [{"holds": "z > 1"}]}
EXPLODING = {**PASSING, "forces": [{"type": "force", "value": ["sqrt(1 - t)", 0, 0]}]}


def save(folder, name, scenario):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(scenario))
    return path


def check(folder, *arguments, status=0):
    return trajsim("check", *arguments, cwd=folder, status=status)


@pytest.mark.parametrize("expectation", [
    {"values": {"x": 0, "mass": 1}},
    {"at": 0.6, "body": "low", "values": {"z": "5 - 5 * t^2", "az": -10, "step": 3}},
    {"at": "end", "values": {"t": 2.6}},
    {"at": 0, "body": "low", "values": {"z": 5.5}, "abs": 0.25, "rel": 0.05},
    {"event": "impact", "count": 4},
    {"event": "impact", "body": "high", "count": 1},
    {"event": "lift_off", "count": 0},
    {"event": "impact", "nth": 2, "values": {"t": 2, "speed": 5}},
    {"event": "impact", "detail": "ground", "holds": "abs(vz + 10 * t) < 1e-6"},
])
def test_true_expectation_passes(expectation):
    report = trajsim("check", "-", stdin={**BALLS, "expect": [expectation]}).stdout
    assert report == "ok   standard input (expect)\n1 passed, 0 failed\n"


@pytest.mark.parametrize("expectation, fault", [
    ({"at": 0, "values": {"z": 5}},
     'body "high" at t = 0 (step 0): column z: expected 5, got 20 (off by 15, allowed 5e-09)'),
    ({"holds": "step != 3 || vx > 0"},
     'body "low" at t = 0.6 (step 3): expected "step != 3 || vx > 0" to hold, but it is false, '
     "with vx = 0; the first of 2 failures"),
    ({"at": "end", "values": {"x": "sqrt(-t)"}, "abs": 1e300}, "expected nan, got 0"),
    ({"at": "end", "holds": "sqrt(-t) > 0"}, "it has no value"),
    ({"at": 0.3, "values": {"x": 0}}, "no chosen body has one at t = 0.3"),
    ({"event": "impact", "count": 3}, "expected 3, got 4"),
    ({"event": "impact", "values": {"t": 1}}, 'body "high"'),
    ({"event": "impact", "nth": 4, "values": {"z": 0}}, "no chosen body has more than 3"),
])
def test_false_expectation_says_why(expectation, fault):
    report = trajsim("check", "-", stdin={**BALLS, "expect": [expectation]}, status=1).stdout
    assert report.startswith("FAIL standard input\n  expect[0]: ") and fault in report
    assert report.endswith("\n0 passed, 1 failed\n")


def test_options_reach_the_scenario():
    scenario = {**BALLS, "parameters": {"end": 1}, "expect": [{"at": "end", "holds": "t == end"}]}
    trajsim("check", "-", stdin=scenario, status=1)
    trajsim("check", "-", "--duration", 2, "--set", "end=2", stdin=scenario)


def test_event_counts_outlive_a_last_row():
    scenario = {"dt": 0.5, "duration": 100, "gravity": 10, "ground": {"restitution": 1},
                "emitters": [{"rate": 300, "lifetime": 2.1, "velocity": [0, 0, 5]}],
                "expect": [{"event": "impact", "values": {"age": 1}},
                           {"event": "impact", "nth": 2, "values": {"age": 2}}]}
    trajsim("check", "-", stdin=scenario)


def test_each_expectation_finds_its_own_rows_and_events():
    """Each is false, so its message shows which rows it was given. Body b.i lands every i + 1 s."""
    cases = [
        ({"at": 2, "body": "b.1"}, 'body "b.1" at t = 2 ', 1),
        ({"at": 1, "body": "b.1"}, 'body "b.1" at t = 1 ', 1),
        ({"at": 1, "body": "b.0"}, 'body "b.0" at t = 1 ', 1),
        ({"at": 1, "body": "b"}, 'body "b.0" at t = 1 ', 3),
        ({"at": 1}, 'body "b.0" at t = 1 ', 4),
        ({"at": 1 + 5e-10, "body": "c.0"}, 'body "c.0" at t = 1 ', 1),
        ({"at": "end", "body": "b.2"}, 'body "b.2" at t = 3.5 ', 1),
        ({"body": "b.2"}, 'body "b.2" at t = 0 ', 8),
        ({"event": "impact", "body": "b"}, 'body "b.0"', 3),
        ({"event": "impact", "body": "b.1"}, 'body "b.1"', 1),
        ({"event": "impact", "nth": 4}, "no chosen body has more than 3", 1),
        ({"event": "impact", "nth": 3}, 'body "b.0"', 1),
        ({"event": "impact", "nth": 2, "body": "b.2"}, "no chosen body has more than 1", 1),
        ({"event": "impact", "detail": "ground"}, 'body "b.0"', 3),
        ({"event": "impact", "detail": "wall1"}, 'body "c.0"', 1),
    ]
    scenario = {
        "dt": 0.5, "duration": 3.5, "gravity": 10, "ground": {"restitution": 1},
        "walls": [{"point": [1, 0, 0], "normal": [-1, 0, 0]}],
        "bodies": [{"name": "b", "count": 3, "velocity": [0, 0, "5 * (i + 1)"]},
                   {"name": "c.0", "velocity": [3, 0, 50]}],
        "expect": [{**keys, "values": {"y": 1}} for keys, _, _ in cases],
    }
    lines = trajsim("check", "-", stdin=scenario, status=1).stdout.splitlines()[1:-1]
    assert len(lines) == len(cases)
    for line, (_, place, count) in zip(lines, cases):
        assert place in line
        assert f"the first of {count} failures" in line if count > 1 else "failures" not in line


def test_nothing_to_check_fails():
    assert "nothing to check" in trajsim("check", "-", stdin=BALLS, status=1).stdout
    assert "(analytic)" in trajsim("check", "-", "--analytic", stdin=BALLS).stdout
    report = trajsim("check", "-", "--analytic", "--integrator", "rk4", stdin=BALLS, status=1)
    assert 'nothing to check: the integrator "rk4" has no closed form' in report.stdout


def test_analytic_catches_an_inexact_run():
    scenario = {"dt": 1, "duration": 9, "tolerance": 0.01, "bodies": [{"name": "bob"}],
                "forces": [{"type": "spring", "stiffness": 4}]}
    report = trajsim("check", "-", "--analytic", stdin=scenario, status=1).stdout
    assert 'analytic: body "bob" at t = 1 (step 1): column z: expected -3.47' in report


def test_folders_are_walked_in_order(tmp_path):
    for name in ("b.json", "a/z.JSON", "c/d/e.json", ".hidden/x.json", "notes.txt"):
        save(tmp_path / "s", name, PASSING)
    (tmp_path / "s/c/loop").symlink_to("..")
    assert check(tmp_path, "s/").stdout.splitlines() == [
        "ok   s/a/z.JSON (expect)", "ok   s/b.json (expect)", "ok   s/c/d/e.json (expect)",
        "3 passed, 0 failed"]


@pytest.mark.parametrize("scenarios, status", [
    ([FAILING], 1), ([EXPLODING, FAILING], 3), ([{}, EXPLODING], 2), ([EXPLODING, {}], 2),
])
def test_the_others_are_still_checked(tmp_path, scenarios, status):
    for number, scenario in enumerate([*scenarios, PASSING]):
        save(tmp_path, f"{number}.json", scenario)
    done = check(tmp_path, ".", status=status)
    assert done.stdout.endswith(f"1 passed, {len(scenarios)} failed\n")
    assert ("0.json: " in done.stderr) == (status > 1)


@pytest.mark.parametrize("arguments, cause", [
    (["empty"], "no .json file"),
    (["absent.json"], "cannot open"),
    (["a", "--update"], "--update needs --golden"),
    (["a", "--abs", 1], "--abs needs --golden"),
    (["a", "--golden", "g", "--tolerance", 1], "COLUMN=ABS"),
    (["--junit", "a/x.json", "b/x.json"], "a/x.json looks like a scenario"),
    (["a", "--golden", "", "--update"], "--golden"),
    (["-", "--golden", "g"], "standard input has no name"),
    (["a", "b", "--golden", "g", "--update"], "would share the golden file g/x.csv"),
    (["a", "--junit", "a/x.json"], "also an input"),
])
def test_bad_usage(tmp_path, arguments, cause):
    (tmp_path / "empty").mkdir()
    saved = [save(tmp_path, name, PASSING) for name in ("a/x.json", "b/x.json")]
    assert cause in check(tmp_path, *arguments, status=2).stderr
    assert [json.loads(path.read_text()) for path in saved] == [PASSING] * 2


def test_golden_file_is_what_run_writes(tmp_path):
    path = save(tmp_path, "scenarios/deep/ball.json", BALLS)
    golden = ["--golden", "golden"]
    assert "golden/deep/ball.csv is missing" in check(tmp_path, path, *golden, status=1).stdout
    check(tmp_path, "scenarios", *golden, "--update")
    assert (tmp_path / "golden/deep/ball.csv").read_text() == trajsim("run", path).stdout
    check(tmp_path, "scenarios", *golden)
    check(tmp_path, path, *golden)
    check(tmp_path / "golden", path, "--golden", "deep")
    save(tmp_path, path, {**BALLS, "gravity": 10.001})
    report = check(tmp_path, "scenarios", *golden, status=1).stdout
    assert 'first: column z at t = 2.6, body "low"' in report and "pass with: --abs" in report


@pytest.mark.parametrize("scenario, status", [(FAILING, 1), (EXPLODING, 3)])
def test_update_keeps_the_file_of_a_failing_scenario(tmp_path, scenario, status):
    save(tmp_path, "s/bad.json", scenario)
    save(tmp_path, "s/good.json", PASSING)
    old = save(tmp_path, "g/bad.csv", "old")
    check(tmp_path, "s", "--golden", "g", "--update", status=status)
    assert old.read_text() == '"old"'
    assert sorted(os.listdir(tmp_path / "g")) == ["bad.csv", "good.csv"]


def test_the_folder_of_the_report_is_created(tmp_path):
    save(tmp_path, "a.json", PASSING)
    trajsim("check", "a.json", "--junit", "out/tests/r.xml", cwd=tmp_path)
    assert ElementTree.parse(tmp_path / "out/tests/r.xml").find("testsuite").get("tests") == "1"


def test_junit_is_well_formed_whatever_the_names(tmp_path):
    body = {"name": "<a & \"b\"]]>\uffff é"}
    name = os.fsdecode(b"s/1 <&\"\x01\xff\xed\xa0\x80\n.json")
    save(tmp_path, name, {**FAILING, "bodies": [body]})
    save(tmp_path, "s/2.json", PASSING)
    save(tmp_path, "s/3.json", {"x" + "é" * 900: 1})
    trajsim("check", "s", "--junit", "r.xml", cwd=tmp_path, status=2, errors="replace")
    suite = ElementTree.parse(tmp_path / "r.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert [[child.tag for child in case] for case in suite] == [["failure"], [], ["error"]]
    assert suite[0].get("name").startswith('s/1 <&"\ufffd')
    assert '<a & "b"]]>' in suite[0][0].text and "é" in suite[0][0].get("message")


@pytest.mark.parametrize("old, status", [
    ("", 0), ("<testsuites/>", 0), ('\ufeff<?xml version="1.0"?>\r\n<!-- a -->\n<testsuite/>', 0),
    ("notes", 2), ("t,z\n0,1\n", 2), ('<?xml version="1.0"?><project><testsuite/></project>', 2),
])
def test_junit_replaces_only_a_report(tmp_path, old, status):
    save(tmp_path, "a.json", PASSING)
    report = tmp_path / "r.xml"
    report.write_bytes(old.encode())
    done = check(tmp_path, "a.json", "--junit", "r.xml", status=status)
    assert (report.read_bytes() == old.encode()) == (status == 2)
    assert ("r.xml is not a JUnit report" in done.stderr) == (status == 2)


def test_junit_goes_to_a_device(tmp_path):
    save(tmp_path, "a.json", PASSING)
    check(tmp_path, "a.json", "--junit", os.devnull)
    assert "<testsuites>" in check(tmp_path, "a.json", "--junit", "-").stdout


def test_a_saved_schema_is_passed_over(tmp_path):
    save(tmp_path, "a.json", PASSING)
    schema = json.loads(trajsim("schema").stdout)
    save(tmp_path, "editor/any.json", schema)
    assert check(tmp_path, ".").stdout.endswith("1 passed, 0 failed\n")
    assert "apart from a schema" in check(tmp_path, "editor", status=2).stderr
    save(tmp_path, "b.json", {"$schema": schema["$schema"], **FAILING})
    assert "FAIL ./b.json" in check(tmp_path, ".", status=1).stdout


def test_an_ignored_sigchld_changes_nothing():
    trajsim("check", "-", stdin=PASSING,
            preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))


@pytest.fixture
def long_check(tmp_path):
    """A check that is busy with its first scenario, and the process that works on that."""
    save(tmp_path, "a.json", {**PASSING, "duration": 1e11})
    save(tmp_path, "b.json", PASSING)
    with subprocess.Popen([PROGRAM, "check", ".", "--junit", "r.xml"], cwd=tmp_path, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        while not children.read_text():
            time.sleep(0.005)
        yield process, int(children.read_text())
        process.kill()


def test_a_scenario_that_the_system_kills_fails_alone(tmp_path, long_check):
    process, worker = long_check
    os.kill(worker, signal.SIGKILL)
    report, messages = process.communicate(timeout=60)
    assert process.returncode == 2 and report.endswith("1 passed, 1 failed\n")
    assert "a.json: its process was ended by a signal" in messages
    assert 'errors="1"' in (tmp_path / "r.xml").read_text()


def test_a_killed_check_leaves_nothing_running(tmp_path, long_check):
    process, _ = long_check
    process.kill()
    assert process.communicate(timeout=60) == ("", "")  # The worker held these pipes too.
    assert sorted(os.listdir(tmp_path)) == ["a.json", "b.json"]


@pytest.mark.parametrize("size", [1e-9, 1e-6, 1, 1e6])
@pytest.mark.parametrize("anchor", [0, 1])
def test_analytic_is_as_strict_at_any_size(size, anchor):
    scenario = {"dt": 1, "duration": 10, "tolerance": 0.01, "gravity": 0,
                "forces": [{"type": "spring", "stiffness": 25, "anchor": [anchor, 0, 0]}],
                "bodies": [{"position": [anchor + size, 0, 0]}]}
    assert "analytic: body" in trajsim("check", "-", "--analytic", stdin=scenario, status=1).stdout


@pytest.mark.parametrize("keys", [
    {"bodies": [{"velocity": ["10 * cos(pi / 2)", 0, 10]}]},
    {"forces": [{"type": "force", "value": [0, 0, "0.7 * 9.81"]}], "bodies": [{"mass": 0.7}],
     "integrator": "semi_implicit_euler"},
    {"forces": [{"type": "spring", "stiffness": 9000}],
     "bodies": [{"mass": 0.7, "position": [0, 0, "-0.7 * 9.81 / 9000"]}]},
    {"gravity": 0,
     "forces": [{"type": "spring", "stiffness": 900, "rest_length": 0.3,
                 "anchor": [0.1, 0.2, 0.2]}]},
    {"gravity": 0, "forces": [{"type": "spring", "stiffness": "4 * pi^2"}],
     "bodies": [{"position": [1, 0, 0]}]},
], ids=["rounding sideways", "hovering", "hanging", "at rest length", "at rest on every row"])
def test_analytic_passes_columns_that_hold_only_rounding(keys):
    scenario = {"dt": 1, "duration": 10, "gravity": 9.81, "bodies": [{}], **keys}
    assert "(analytic)" in trajsim("check", "-", "--analytic", stdin=scenario).stdout
