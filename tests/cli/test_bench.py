"""The benchmark's own checks. Nothing here depends on how long anything takes."""

import json
import shutil
import subprocess
import sys

import pytest

from program import PROGRAM, ROOT, trajsim

BASELINE = (ROOT / "bench" / "baseline.c").read_text()


def bench(build, baseline, *names, folder=ROOT / "bench", python=(sys.executable,)):
    (build / "bench").mkdir()
    (build / "trajsim").symlink_to(PROGRAM)
    subprocess.run(["cc", "-x", "c", "-", "-lm", "-o", build / "bench" / "baseline"],
                   input=baseline, text=True, check=True)
    return subprocess.run(
        [*python, folder / "run.py", "--build", build, "--repeats", "1", *names],
        text=True, capture_output=True, check=False)


def test_it_measures_only_the_workloads_named(tmp_path):
    done = bench(tmp_path, BASELINE, "start-up", "listed-1e4")
    assert done.returncode == 0, done.stderr
    names = [line.split()[1] for line in done.stdout.splitlines() if line.startswith("|")]
    assert names == ["Workload", "---", "start-up", "Workload", "---", "listed-1e4"]


def test_a_baseline_that_computes_something_else_gets_no_figure(tmp_path):
    done = bench(tmp_path, BASELINE.replace("9.80665", "9.80666"), "start-up")
    assert done.returncode == 1 and "| start-up | failed |" in done.stdout


def test_a_missing_peer_is_skipped_by_name(tmp_path):
    done = bench(tmp_path, BASELINE, "planets", python=(sys.executable, "-E", "-S"))
    assert done.returncode == 0, done.stderr
    assert "| planets | skipped: this Python has no rebound |" in done.stdout


def test_heyoka_is_skipped_by_name_where_it_is_missing(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    done = bench(tmp_path, BASELINE, "heyoka", python=(tmp_path / "bare/bin/python",))
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("| skipped: this Python's prefix has no heyoka |") == 3


@pytest.mark.parametrize("strength, cell", [(1, "20,000 lone bodies"), (1.000001, "failed")])
def test_binaries_get_a_figure_only_beside_the_same_orbits(tmp_path, strength, cell):
    folder = shutil.copytree(ROOT / "bench", tmp_path / "copy")
    path = folder / "workloads" / "orbits.json"
    orbits = json.loads(path.read_text())
    orbits["forces"][0]["strength"] = strength
    path.write_text(json.dumps(orbits))
    done = bench(tmp_path, BASELINE, "binaries-euler", folder=folder)
    assert f"| binaries-euler | {cell} |" in done.stdout, done.stderr


def test_a_pile_that_still_moves_gets_no_figure(tmp_path):
    folder = shutil.copytree(ROOT / "bench", tmp_path / "copy")
    path = folder / "workloads" / "pile.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), "duration": 0.05}))
    done = bench(tmp_path, BASELINE, "pile", folder=folder)
    assert "| pile | failed |" in done.stdout and "still moves" in done.stderr


@pytest.mark.parametrize("path", sorted(ROOT.glob("bench/workloads/*.json")), ids=lambda p: p.stem)
def test_a_workload_still_runs(path):
    assert trajsim("run", path, "--duration", 0.02, "--final").stdout.count("\n") > 1
