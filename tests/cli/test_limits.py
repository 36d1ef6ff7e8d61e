"""The stated limits, and large scenarios within them, under caps on memory and processor time."""

import json
import os
import resource
import subprocess
from pathlib import Path

import pytest

from program import PROGRAM, read_rows, trajsim

BALL = {"dt": 0.1, "steps": 1, "bodies": [{}]}
MIB = 1 << 20
# A sanitizer reserves terabytes of address space, and is several times slower.
IS_SANITIZED = any(mark in Path(PROGRAM).read_bytes() for mark in (b"__asan_init", b"__tsan_init"))


def caps():
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60) if IS_SANITIZED else (5, 5))
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (400 * MIB, 400 * MIB))


def capped(scenario, *options, path="-", status=2):
    return trajsim("run", path, "--threads", 1, *options, stdin=scenario, status=status,
                   preexec_fn=caps)


def assert_starts(scenario):
    """Rows come, and then a closed pipe ends the run quietly."""
    with subprocess.Popen([PROGRAM, "run", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, text=True) as process:
        process.stdin.write(json.dumps(scenario))
        process.stdin.close()
        assert process.stdout.readline().startswith("step,")
        process.stdout.close()
        assert process.stderr.read() == ""


@pytest.mark.parametrize("change, cause", [
    ({"gravity": "1" + " " * 65536}, "limit of 64 KiB"),
    ({"gravity": "(" * 201 + "1" + ")" * 201}, "more than 200 deep"),
    ({"gravity": "-" * 60000 + "1"}, "more than 200 deep"),
    ({"gravity": "1^" * 30000 + "1"}, "more than 200 deep"),
    ({"gravity": "1?1:" * 15000 + "1"}, "more than 200 deep"),
    ({"gravity": "abs(" * 15000}, "more than 200 deep"),
    ({"steps": 10**12 + 1}, "limit of 10^12"),
    ({"bodies": [{"count": 20_000_001}]}, "limit of 20 million"),
    ({"bodies": [{"count": 15_000_000}, {"count": 15_000_000}]}, "limit of 20 million"),
    ({"emitters": [{"rate": 1e12}]}, "limit of 20 million"),
    ({"emitters": [{"rate": 1e6}], "steps": 1000}, "limit of 20 million"),
    ({"emitters": [{"bursts": [{"time": 0.1, "count": 1e15}]}]}, "limit of 20 million"),
    ({"emitters": [{"bursts": [{"count": 15e6}] * 2, "lifetime": 0.05}]}, "limit of 20 million"),
    ({"emitters": [{"bursts": [{"count": 15e6}]}] * 2}, "limit of 20 million"),
    ({"emitters": [{"rate": 15e4}], "bodies": [{"count": 15e6}], "steps": 1000},
     "limit of 20 million"),
], ids=lambda value: str(value)[:40])
def test_a_limit_is_refused_at_once(change, cause):
    done = capped({**BALL, **change})
    assert cause in done.stderr and done.stdout == ""


@pytest.mark.parametrize("emitter", [
    {"rate": 1000, "lifetime": 1},
    {"rate": 1000, "until": 1},
    {"bursts": [{"time": 1e8, "count": 15e6}, {"time": 1e8 + 1, "count": 15e6}], "lifetime": 1},
    {"bursts": [{"time": 1e10, "count": 1e15}]},
])
def test_bodies_that_are_never_alive_together_are_no_crowd(emitter):
    assert_starts({**BALL, "steps": 1e10, "emitters": [emitter]})


def test_too_many_steps_by_options():
    assert "limit of 10^12" in capped(BALL, "--dt", "1e-300", "--duration", "1e300").stderr


def test_a_formula_at_the_limits_runs():
    deep, long = "(" * 200 + "1" + ")" * 200, "z+" * 32767 + "10"
    capped({**BALL, "gravity": deep, "output": {"columns": ["a=" + long]}}, status=0)


def test_brackets_without_end():
    assert "nested too deeply" in capped('{"a":' + "[" * MIB).stderr


def test_a_huge_file_is_not_read(tmp_path):
    path = tmp_path / "huge.json"
    path.touch()
    os.truncate(path, 4096 * MIB)
    assert "limit of 64 MiB" in capped("", path=path).stderr


def test_an_endless_stream_is_cut_off():
    assert "limit of 64 MiB" in capped("", path="/dev/zero").stderr


def test_a_huge_field_in_a_table(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("x,y\n0," + "1" * (MIB + 1))
    tables = {"a": {"file": str(path), "x": "x", "y": "y"}}
    assert "1 MiB" in capped({**BALL, "tables": tables}).stderr


@pytest.mark.skipif(IS_SANITIZED, reason="needs a cap on address space")
def test_running_out_of_memory_keeps_the_old_output(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")
    done = capped({**BALL, "bodies": [{"count": 19_000_000}]}, "-o", path)
    assert "out of memory" in done.stderr
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(IS_SANITIZED, reason="needs a cap on address space")
def test_running_out_of_memory_fails_only_that_scenario(tmp_path):
    for name, count in (("a", 1), ("b", 19_000_000), ("c", 1)):
        (tmp_path / f"{name}.json").write_text(json.dumps({**BALL, "bodies": [{"count": count}]}))
    done = trajsim("check", ".", "--golden", "g", "--update", "--junit", "r.xml", "--threads", 2,
                   cwd=tmp_path, status=2, preexec_fn=caps)
    assert done.stderr == "trajsim: ./b.json: out of memory\n"
    assert done.stdout.endswith("2 passed, 1 failed\n")
    assert 'tests="3" failures="0" errors="1"' in (tmp_path / "r.xml").read_text()
    assert sorted(os.listdir(tmp_path / "g")) == ["a.csv", "c.csv"]


def test_the_longest_run_streams():
    assert_starts({**BALL, "steps": 1e12})


# At this size, a search through all the names for each name would pass the cap many times over.
NAMES = [f"name{number}" for number in range(80_000)]
LARGE = {
    "parameters": lambda: {"parameters": {"name": 0, **{
        name: f"{before} + 1" for before, name in zip(["name", *NAMES], NAMES)}}},
    "tables": lambda: {"tables": {name: {"points": [[0, 1]]} for name in NAMES}},
    "regions": lambda: {"regions": {name: {"shape": "sphere", "radius": 1} for name in NAMES}},
    "properties": lambda: {"bodies": [{"properties": dict.fromkeys(NAMES, 1)}]},
    "columns": lambda: {"output": {"columns": [f"{name}=x" for name in NAMES]},
                        "expect": [{"values": dict.fromkeys(NAMES, 0)}]},
    "walls": lambda: {
        "walls": [{"name": name, "point": [1, 0, 0], "normal": [-1, 0, 0]}
                  for name in NAMES[:10_000]],
        "expect": [{"event": "impact", "detail": name, "count": 0} for name in NAMES[:10_000]]},
    "filter": lambda: {"bodies": [{"name": name} for name in NAMES],
                       "forces": [{"type": "force", "value": [1, 0, 0], "bodies": NAMES[::2]}]},
}


@pytest.mark.parametrize("kind", LARGE)
def test_many_names(kind):
    done = capped({**BALL, **LARGE[kind]()}, "--final", "--columns", "step", status=0)
    assert set(done.stdout.split()) == {"step", "1"}


def test_many_emitters():
    emitters = [{"rate": 100} for _ in range(20_000)]
    done = capped({"dt": 0.1, "steps": 1, "emitters": emitters}, "--final", "--columns", "step",
                  status=0)
    assert done.stdout.count("\n") == 1 + 11 * len(emitters)


def test_an_expectation_for_each_row_of_each_body():
    expect = [{"body": f"b.{body}", "at": step, "values": {"x": body * step}}
              for body in range(100) for step in range(100)]
    scenario = {"dt": 1, "steps": 1000, "expect": expect,
                "bodies": [{"name": "b", "count": 1000, "velocity": ["i", 0, 0]}]}
    trajsim("check", "-", "--threads", 1, stdin=scenario, preexec_fn=caps)


def test_a_long_filter_picks_exactly_its_bodies():
    chosen = [*NAMES[3:60:2], NAMES[4], NAMES[3], "few.1", *(f"many.{i}" for i in range(0, 50, 2))]
    bodies = [{"name": "few", "count": 3}, {"name": "many", "count": 60}]
    done = capped({**BALL, "bodies": bodies + [{"name": name} for name in NAMES[:70]],
                   "forces": [{"type": "force", "value": [1, 0, 0], "bodies": chosen}]},
                  "--final", status=0)
    pushed = {row["body"]: row["vx"] for row in read_rows(done.stdout) if row["vx"]}
    assert pushed == pytest.approx(dict.fromkeys(chosen, 0.1))
