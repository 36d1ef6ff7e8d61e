"""One pinned hash over everything. scripts/check-determinism.sh takes it to other builds."""

import json
import os
import re
import subprocess

import pytest

from program import PROGRAM, ROOT, events, run, trajsim

FOLDER = ROOT / "tests" / "determinism"
SCENARIO = json.loads((FOLDER / "scenario.json").read_text())
HEAPS = json.loads((FOLDER / "heaps.json").read_text())
FLIGHT = json.loads((FOLDER / "flight.json").read_text())
PINNED = (FOLDER / "sha256").read_text().strip()
ADVICE = "if the results were meant to change, run scripts/check-determinism.sh --update"


def digest(threads, **options):
    return subprocess.check_output([FOLDER / "digest.sh", str(threads), PROGRAM], text=True,
                                   **options).strip()


def keywords(key):
    """What the program accepts for a key, as its help lists it."""
    lists = trajsim("help", "keys").stdout.split(f"`{key}` is one of:\n\n")[1:]
    choices = "\n".join(text.split("\n\n")[0] for text in lists)
    return set(re.findall(r"^  (\w+)", choices, re.M))


def texts(part):
    """Every text in a part of the scenario, other than descriptions."""
    if isinstance(part, dict):
        part = [value for key, value in part.items() if key != "description"]
    if isinstance(part, list):
        return [text for item in part for text in texts(item)]
    return [part] if isinstance(part, str) else []


@pytest.mark.parametrize("threads", [1, 2, 3, 4, 5])
def test_any_number_of_threads_gives_the_pinned_hash(threads):
    assert digest(threads) == PINNED, ADVICE


def test_a_comma_locale_gives_the_pinned_hash(tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"], check=True)
    german = {**os.environ, "LOCPATH": str(tmp_path), "LC_ALL": "de_DE"}
    assert subprocess.check_output(["locale", "decimal_point"], env=german) == b",\n"
    assert digest(2, env=german) == PINNED, ADVICE


def test_the_scenario_uses_every_force_link_medium_and_shape():
    forces = SCENARIO["forces"] + FLIGHT["forces"]
    assert {thing["type"] for thing in forces + HEAPS["links"]} == keywords("type")
    assert {force["medium"] for force in forces if "medium" in force} == keywords("medium")
    shaped = [*SCENARIO["regions"].values(), FLIGHT["earth"]]
    assert {thing["shape"] for thing in shaped} == keywords("shape")


def test_the_scenario_calls_every_function():
    listed = trajsim("help", "formulas").stdout.split("  functions  ")[1].split("  constants  ")[0]
    called = re.findall(r"(\w+)\(", " ".join(texts([SCENARIO, FLIGHT])))
    own = {*SCENARIO["tables"], *FLIGHT["tables"], "highest", "integral"}
    assert set(called) - own == set(re.findall(r"(\w+)\(", listed))


def test_the_hash_covers_every_integrator():
    [names] = re.findall(r"for integrator in (.*);", (FOLDER / "digest.sh").read_text())
    assert set(names.split()) == keywords("integrator")


def test_every_kind_of_event_happens():
    own = {event["name"] for event in SCENARIO["events"] + HEAPS["events"] + FLIGHT["events"]}
    logged = events(SCENARIO) + events(HEAPS) + events(FLIGHT)
    assert {row["event"] for row in logged} == keywords("on") | own


def test_a_body_is_pinned_and_another_is_stiff():
    rows = {row["body"]: row for row in run(SCENARIO, "--final")}
    pinned, stiff = rows["pinned.0"], rows["stiff.0"]
    assert pinned["x"] > 0.1 and 0.1 * pinned["x"] + pinned["z"] == pytest.approx(1)
    assert stiff["vy"] == pytest.approx(0.3)
    assert len(rows) > 160
