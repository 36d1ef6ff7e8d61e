"""Help, the man page, completion and the key reference, which all come from the same tables."""

import json
import re
import subprocess

import pytest

from program import PROGRAM, ROOT, run, trajsim

COMMANDS = sorted(path.name.split("_")[0] for path in ROOT.glob("src/cli/*_command.c"))
FORCES = sorted(path.stem for path in ROOT.glob("src/laws/force/*.c"))
BALL = {"dt": 1, "steps": 1, "parameters": {"push": 1}, "bodies": [{}],
        "forces": [{"type": "force", "name": "push", "value": [1, 0, 0]}]}


def help_on(*topic):
    return trajsim("help", *topic).stdout


def terms(page):
    return re.findall(r"^  (\S.*?)(?:  |$)", page, re.M)


def options_of(command):
    return re.findall(r"--[a-z-]+", " ".join(terms(help_on(command))))


def complete(*words):
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _trajsim "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
    return subprocess.run(["bash", "-c", script, ROOT / "scripts/completion.bash", PROGRAM, *words],
                          capture_output=True, text=True, check=True).stdout.split()


def test_no_arguments_is_a_mistake_that_shows_the_commands():
    done = trajsim(status=2)
    assert done.stdout == "" and sorted(terms(done.stderr)) == COMMANDS


def test_every_way_to_ask_gives_the_overview():
    assert trajsim("--help").stdout == trajsim("-h").stdout == help_on()
    assert set(COMMANDS) < set(terms(help_on()))


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_explains_itself(command):
    page = help_on(command)
    assert trajsim(command, "--help").stdout == trajsim(command, "-h").stdout == page
    example = page.split("For example:")[1].split(f"trajsim {command}")[1].split("|")[0]
    assert set(re.findall(r"(?<= )--[a-z-]+", example)) <= set(options_of(command))


def test_every_topic_has_a_page_that_fits_a_terminal():
    for topic in help_on("--list").split():
        page = help_on(topic)
        assert page.strip() and "(null)" not in page, topic
        assert not re.search(r"^(?!    \S).{81}", page, re.M), topic


def test_every_key_of_the_schema_is_a_topic():
    keys = set()

    def gather(part):
        if part.get("additionalProperties") is False:
            keys.update(part["properties"])
        return part
    json.loads(trajsim("schema").stdout, object_hook=gather)
    assert keys - set(help_on("--list").split()) == {"$schema", "description"}


@pytest.mark.parametrize("force", FORCES)
def test_a_force_lists_its_own_keys_and_the_common_ones(force):
    assert force in terms(help_on("forces"))
    assert {"region", "until"} < set(terms(help_on(force)))


def test_a_key_shows_its_unit_range_and_default():
    assert "(number in kg, above 0; default 1)" in " ".join(help_on("Mass").split())
    assert terms(help_on("restitution")) == ["collisions.restitution", "ground.restitution",
                                             "walls.restitution"]
    assert terms(help_on("walls.restitution")) == ["walls.restitution"]


def test_the_columns_and_variables_that_help_names_exist():
    names = ", ".join(terms(help_on("columns")))
    place = "latitude, longitude, altitude"
    assert list(run({**BALL, "earth": {"latitude": 0, "longitude": 0}},
                    "--columns", place)[0]) == place.split(", ")
    for word, example in [("NAME_", "air_"), ("NAME", "push"), ("BODY", "body1"), (", ...", ""),
                          ("FORMULA", "1"), (place + ", ", "")]:
        names = names.replace(word, example)
    names = re.sub(r"(\w+)\(", r"my_\1=\1(", names)
    link = {"name": "air", "type": "spring", "anchor": [0, 0, 9], "bodies": ["body1"],
            "stiffness": 1}
    scenario = {**BALL, "links": [link], "bodies": [{"area": 1}],
                "forces": [{"type": "fluid", "name": "air", "medium": "air"}]}
    labels = [name.partition("=")[0] for name in names.split(", ")]
    assert list(run(scenario, "--columns", names)[0]) == labels
    variables = re.search(r"the body (.*?) and its", " ".join(help_on("formulas").split()))[1]
    assert run(BALL, "--columns", "sum=" + variables.replace(",", "+"))[0] == {"sum": 2}


@pytest.mark.parametrize("words, message", [
    (["help", "frction"], 'did you mean "friction"?'),
    (["help", "zzzz"], "help --list"),
    (["help", "--format", "pdf"], "text, markdown or man"),
    (["rnu"], 'did you mean "run"?'),
    (["ball.json"], "put `run` before it"),
    (["--dt", "1", "run"], "options come after the command"),
])
def test_a_wrong_word_gets_a_fix(words, message):
    assert message in trajsim(*words, status=2).stderr


def test_the_man_page_is_valid_and_complete():
    shown = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou"], check=True, text=True,
                           input=help_on("--format", "man"), capture_output=True)
    assert shown.stderr == ""
    options = {option for command in COMMANDS for option in options_of(command)}
    assert {*COMMANDS, *FORCES, *options} <= set(re.findall(r"[\w-]+", shown.stdout))


def test_completion():
    assert sorted(complete("")) == ["--help", "--version", *COMMANDS]
    for command in COMMANDS:
        assert complete(command, "--") == [*options_of(command), "--help"]
    assert complete("run", "--even") == ["--events"]
    assert complete("run", "--integrator", "") == [
        "accurate", "semi_implicit_euler", "euler", "verlet", "rk4"]
    assert complete("help", "quad") == ["quadratic_drag"]
    assert complete("example", "bounc") == ["bouncing_ball"]
    assert complete("run", "scen") == []


def test_the_key_reference_is_current():
    page = (ROOT / "docs/keys.md").read_text()
    assert page.endswith(help_on("keys", "--format", "markdown")), "run `make docs`"


def test_every_function_constant_and_column_has_help():
    lists = re.search(r" functions (.*?) your names", " ".join(help_on("formulas").split()))[1]
    names = set(re.findall(r"\w+", re.sub(r"\(.*?\)", "", lists))) - {"constants"}
    source = (ROOT / "src/scenario/output.c").read_text()
    names |= set(re.findall(r'offer\w*\(reader, "(\w\w+)"', source))
    names |= {"air" + ending for ending in re.findall(r'"%s(_\w+)"', source)}
    assert {"g7", "grain", "impact_work", "air_tension"} < names
    for name in names | {"air_mach", "air_q", "air_fx", "altitude", "highest", "total"}:
        assert re.search(rf"\b{name.replace('air_', 'NAME_')}\b", help_on(name)), name


def test_a_word_leads_to_the_columns_that_end_with_it():
    assert set(terms(help_on("energy"))) == {"kinetic_energy", "potential_energy", "total_energy"}
