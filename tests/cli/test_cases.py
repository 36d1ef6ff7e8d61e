"""The scenarios of tests/cases and scenarios/ against answers that come from elsewhere.

fixed_step holds discrete closed forms and the results of game loops; exact, the answers of
scripts/exact-answers.py, within about ten times the integrator's worst error at the steps below;
reported, faults of other simulators; world, published figures.
"""

import json
import shutil
import subprocess
import sys

import pytest
from program import ROOT, trajsim

CASES = ROOT / "tests" / "cases"
EXAMPLES = sorted((ROOT / "scenarios").glob("*.json"))


def load(path):
    return json.loads(path.read_text())


def require_pass(paths, *options):
    assert paths
    report = trajsim("check", *paths, *options).stdout
    assert report.splitlines()[-1] == f"{len(paths)} passed, 0 failed"


@pytest.mark.parametrize("group", ["fixed_step", "reported", "world"])
def test_cases_pass(group):
    require_pass(sorted((CASES / group).glob("*.json")))


@pytest.mark.parametrize("dt", ["0.1", "1/60", "0.01"])
def test_exact_cases_pass_at_any_step(dt):
    require_pass(sorted((CASES / "exact").glob("*.json")), "--dt", dt)


def test_exact_cases_pass_at_a_step_of_one_second(tmp_path):
    """Such a run has rows only at whole seconds, so expectations at other times are left out."""
    for path in (CASES / "exact").glob("*.json"):
        case = load(path)
        case["expect"] = [item for item in case["expect"]
                          if item.get("at", "end") == "end" or item["at"] % 1 == 0]
        if case["expect"]:
            (tmp_path / path.name).write_text(json.dumps(case))
    require_pass(sorted(tmp_path.iterdir()), "--dt", 1)


def exact_answers(*arguments):
    return subprocess.run([sys.executable, ROOT / "scripts" / "exact-answers.py", *arguments],
                          text=True, capture_output=True, check=False)


def test_exact_cases_hold_the_answers_of_their_script():
    done = exact_answers()
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_wrong_answer_is_found_and_regenerated(tmp_path):
    path = shutil.copytree(CASES / "exact", tmp_path / "exact") / "formula_pulse.json"
    right = path.read_text()
    path.write_text(right.replace("0.149", "0.1490000000000001"))
    done = exact_answers(path.parent)
    assert (done.returncode, done.stdout) == (1, "formula_pulse.json: its values differ\n")
    assert exact_answers(path.parent, "--update").returncode == 0 and path.read_text() == right


def test_examples_hold_the_figures_of_the_reference_script():
    script = ROOT / "scripts" / "reference-values.py"
    lines = subprocess.check_output([sys.executable, script], text=True).splitlines()
    assert lines
    for name, label, figure in (line.split("\t") for line in lines):
        expected = [value for item in load(ROOT / "scenarios" / f"{name}.json")["expect"]
                    for value in item.get("values", {}).values()]
        assert pytest.approx(float(figure), rel=1e-8) in expected, f"{name}: {label}"


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_example_is_described_listed_and_small(path):
    example = load(path)
    assert example["description"] and example["expect"]
    assert f"(../scenarios/{path.name})" in (ROOT / "docs" / "examples.md").read_text()
    assert (ROOT / "golden" / f"{path.stem}.csv").read_text().count("\n") <= 150
