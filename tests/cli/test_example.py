"""`trajsim example`, against the files of scenarios/ that it is made from."""

import json
import re

import pytest

from program import ROOT, trajsim

NAMES = sorted(path.stem for path in ROOT.glob("scenarios/*.json"))


def written(name):
    return trajsim("example", name).stdout


def test_the_list_has_a_short_line_for_each():
    lines = trajsim("example").stdout.splitlines()
    assert [line.split()[0] for line in lines] == NAMES
    assert [line for line in lines if len(line) > 80 or not line.endswith(".")] == []


@pytest.mark.parametrize("name", NAMES)
def test_an_example_stands_alone_and_runs_as_its_source_does(name, tmp_path):
    text, path = written(name), ROOT / "scenarios" / f"{name}.json"
    assert not re.search(r"expect|scripts/|\bfigures\b", text)
    assert trajsim("run", "-", stdin=text, cwd=tmp_path).stdout == trajsim("run", path).stdout


def test_the_layout_stays_and_what_only_expect_needed_goes():
    source = (ROOT / "scenarios/bouncing_ball.json").read_text()
    kept = source.partition(',\n  "expect"')[0] + "\n}\n"
    assert written("bouncing_ball") == kept.replace(', "fall": "sqrt(2 * height / 9.80665)"', "")


def test_a_motor_becomes_points_that_start_and_end_at_zero():
    motor = json.loads(written("rocket_from_motor_file"))["tables"]["motor"]
    assert motor["outside"] == "zero" and motor["points"][:2] == [[0, 0], [0.02, 310]]


def test_a_file_name_will_do():
    assert written("Projectile.json") == written("projectile")


@pytest.mark.parametrize("name, fix", [
    ("projectle", 'did you mean "projectile"?'),
    ("golf", 'did you mean "golf_drive"?'),
    ("trebuchet", "`trajsim example` lists them"),
    ("rocket_drag.csv", "`trajsim example` lists them"),
])
def test_an_unknown_name_gets_a_fix(name, fix):
    done = trajsim("example", name, status=2)
    assert done.stdout == "" and f'"{name}"; {fix}' in done.stderr


def test_a_newcomer_is_led_to_it():
    assert "`trajsim example`" in trajsim(status=2).stderr
    assert "trajsim example projectile" in trajsim("help").stdout
    assert "trajsim example projectile" in trajsim("help", "--format", "man").stdout
