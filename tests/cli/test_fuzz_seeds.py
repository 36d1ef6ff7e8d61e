"""The fuzzers start from every key, keyword and function, in seeds that get past the reader."""

import json
import re

import pytest

from program import ROOT, trajsim

SEEDS = ROOT / "tests" / "fuzz" / "seeds"
SCENARIOS = sorted((SEEDS / "scenario").iterdir())


def listed_keys():
    """Each is (section, key), (section, key, keyword) or (section, key, keyword, its key)."""
    place, section = (), ""
    for line in trajsim("help", "keys", "--format", "markdown").stdout.splitlines():
        if match := re.fullmatch(r'#+ "(\w+)": "(\w+)"', line):
            place = (section, *match.groups())
        elif match := re.fullmatch(r"#+ (\w+)", line):
            section = match[1]
            place = (section,)
        elif match := re.fullmatch(r"`(\w+)` is one of:", line):
            place = (section, match[1])
        elif match := re.match(r"\| `(\w+)` \|", line):
            yield (*place, match[1])


def used_keys(section, part):
    if isinstance(part, list):
        for item in part:
            yield from used_keys(section, item)
    for key, value in part.items() if isinstance(part, dict) else []:
        yield ("start" if section in ("bodies", "emitters") else section, key)
        yield (section, key)
        if isinstance(value, str):
            yield (section, key, value)
            yield from ((section, key, value, other) for other in part)
        yield from used_keys(key, list(value.values()) if key in ("tables", "regions") else value)


def test_every_key_and_keyword_is_in_a_seed():
    scenarios = [json.loads(seed.read_text().split("\n~")[0]) for seed in SCENARIOS]
    listed = set(listed_keys())
    assert {("rail", "length"), ("links", "type", "rope", "damping")} < listed
    assert listed - set(used_keys("scenario", scenarios)) == set()


@pytest.mark.parametrize("seed", SCENARIOS, ids=lambda seed: seed.name)
def test_a_seed_runs_to_its_end(seed, tmp_path):
    scenario, *attachments = seed.read_text().split("\n~")
    options = []
    for name, text in (attachment.split("\n", 1) for attachment in attachments):
        if name.startswith("--"):
            options += [name, text.strip()]
        else:
            (tmp_path / name).write_text(text)
    assert trajsim("run", "-", *options, stdin=scenario, cwd=tmp_path).stdout.count("\n") > 2


def test_every_function_and_constant_is_in_a_seed():
    listed = trajsim("help", "formulas").stdout.split("  functions  ")[1].split("  your names  ")[0]
    names = set(re.findall(r"\w+", re.sub(r"\(.*?\)|constants", "", listed, flags=re.S)))
    used = " ".join(seed.read_text() for seed in (SEEDS / "formula").iterdir())
    assert {"sqrt", "grain"} < names
    assert names - set(re.findall(r"\w+", used)) == set()
