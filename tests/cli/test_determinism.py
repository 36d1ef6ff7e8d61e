"""One pinned hash over everything. scripts/check-determinism.sh takes it to other builds."""

import json
import os
import re
import subprocess

import pytest

from program import PROGRAM, ROOT, events, read_rows, run, trajsim

FOLDER = ROOT / "tests" / "determinism"
SCENARIO = json.loads((FOLDER / "scenario.json").read_text())
HEAPS = json.loads((FOLDER / "heaps.json").read_text())
FLIGHT = json.loads((FOLDER / "flight.json").read_text())
INTEGRATORS = ["accurate", "semi_implicit_euler", "euler", "verlet", "rk4"]
DIGEST = (FOLDER / "digest.sh").read_text()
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
    [names] = re.findall(r"for integrator in (.*);", DIGEST)
    assert set(names.split()) == keywords("integrator") == set(INTEGRATORS)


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


def observe(name, integrator, log):
    """A hashed run's rows and events, once each of its forces and links is seen to pull."""
    assert f'run "${{{"options" if name == "scenario" else name}[@]}}"' in DIGEST
    scenario = json.loads((FOLDER / f"{name}.json").read_text())
    scenario["integrator"] = integrator
    if integrator != "accurate" and "thickness" in scenario.get("parameters", {}):
        scenario["parameters"]["thickness"] = 5
    pulls = {link["name"]: f"{link['name']}_tension" for link in scenario.get("links", [])}
    for number, force in enumerate(scenario.get("forces", [])):
        label = force.setdefault("name", f"{force['type']}{number}")
        pulls[label] = f"hypot({label}_fx, {label}_fy, {label}_fz)"
    columns = [f"pull_{label}={formula}" for label, formula in pulls.items()]
    scenario["output"] = {"columns": ["t", "body", "friction_force", *columns]}
    rows = read_rows(trajsim("run", "-", "--events", log, stdin=scenario, cwd=FOLDER).stdout)
    assert [label for label in pulls if not any(row[f"pull_{label}"] for row in rows)] == []
    return rows, read_rows(log.read_text())


# What must happen to a group of bodies: (group, event, detail).
CONTACTS = {
    "scenario": {("marble", "collide", "marble"), ("marble", "impact", "ground"),
                 ("shot", "impact", "east"), ("block", "stick", "ground"),
                 ("block", "slip", "ground"), ("block", "lift_off", "ground")},
    "islands": {("sinker", "taut", "line")},
    "terrain": {("grain", "impact", "ground"), ("ball", "impact", "ground")},
    "flight": {("rocket", "rail_exit", ""), ("bullet", "impact", "ground")},
    "yard": {("ball", "collide", "ball"), ("ball", "impact", "ground"),
             ("ball", "impact", "smooth"), ("grain", "impact", "ground"),
             ("skid", "impact", "rough"), ("jumper", "tears", "")},
    "chains": {("bob", "taut", "cord"), ("bob", "slack", "cord"), ("joint", "breaks", "")},
    "heaps": {("sled", "collide", "stack"), ("stack", "impact", "wall1"), ("bob", "slack", "cord"),
              ("stack", "stick", "ground"), ("load", "snap", "")},
}
SLIDERS = {"scenario": {"block"}, "yard": {"ball", "grain", "skid"}, "heaps": {"sled", "stack"}}
CUT_LINKS = {"yard": "bungee", "chains": "arm", "heaps": "line"}
# The plain integrators refuse rigid links together with surfaces.
RUNS = [(name, integrator) for name in CONTACTS for integrator in INTEGRATORS
        if name != "heaps" or integrator == "accurate"]


@pytest.mark.parametrize("name, integrator", RUNS)
def test_every_force_link_and_contact_acts(name, integrator, tmp_path):
    rows, logged = observe(name, integrator, tmp_path / "events.csv")
    happened = {(row["body"].split(".")[0], row["event"], row["detail"].split(".")[0])
                for row in logged}
    assert CONTACTS[name] - happened == set()
    rubbing = {row["body"].split(".")[0] for row in rows if row["friction_force"]}
    assert SLIDERS.get(name, set()) - rubbing == set()
    if name in CUT_LINKS:
        assert not any(row[f"pull_{CUT_LINKS[name]}"] for row in rows if row["t"] == rows[-1]["t"])


def test_each_kind_of_link_is_under_every_integrator():
    links = json.loads((FOLDER / "islands.json").read_text())["links"]
    assert {(link["type"], "stiffness" in link) for link in links} == {
        ("spring", True), ("rope", True), ("rope", False), ("rod", False)}
