"""Shards through GNU parallel, and their merging."""

import json
import os
import shutil
import subprocess

import pytest
from program import PROGRAM, ROOT, trajsim
from test_sweep import GUSTS

SWEEP = ["it's {}.json", "--vary", "angle=20:60:20", "--runs", "9", "--columns", "body,r=abs(x)"]


@pytest.fixture
def script(tmp_path):
    """Runs a script with a trajsim that logs its shards, and dies in the one that BREAK names."""
    (tmp_path / SWEEP[0]).write_text(json.dumps(GUSTS))
    wrapper = tmp_path / "flaky"
    wrapper.write_text(f"""#!/bin/sh
case "$*" in *--shard*) echo "$*" | sed 's/.*--shard //; s/ .*//' >>log ;; esac
case "$*" in *"--shard $BREAK/"*) '{PROGRAM}' "$@" | head -n 3; exit 137 ;; esac
exec '{PROGRAM}' "$@"
""")
    wrapper.chmod(0o755)

    def run(name, *arguments, status=0, broken=""):
        done = subprocess.run(
            [ROOT / "scripts" / f"sweep-{name}.sh", *arguments], cwd=tmp_path, text=True,
            env={**os.environ, "TRAJSIM": str(wrapper), "BREAK": broken, "HOME": str(tmp_path)},
            capture_output=True, timeout=120, check=False)
        assert done.returncode == status, done.stderr
        return done
    return run


def test_only_the_failed_shard_is_redone_and_the_merge_is_the_whole(script, tmp_path):
    command = ["parallel", "my parts", "4", "--jobs", "2", "--", *SWEEP]
    assert "unfinished shards: 3;" in script(*command, broken="3", status=2).stderr
    refused = script("merge", "my parts", status=2)
    assert "shards: 3;" in refused.stderr and not refused.stdout

    (tmp_path / "log").unlink()
    script(*command)
    script(*command)
    assert (tmp_path / "log").read_text() == "3/4\n"
    assert script("merge", "my parts").stdout == trajsim("sweep", *SWEEP, cwd=tmp_path).stdout

    (tmp_path / "my parts" / "4.part").unlink()
    assert "shards: 4;" in script("merge", "my parts", status=2).stderr


def test_parts_of_different_sweeps_do_not_mix(script, tmp_path):
    script("parallel", "a", "2", "--", *SWEEP)
    script("parallel", "b", "2", "--", *SWEEP, "--seed", "1")
    shutil.copy(tmp_path / "b" / "2.part", tmp_path / "a")
    assert "a/2.part is from another" in script("merge", "a", status=2).stderr

    (tmp_path / SWEEP[0]).write_text(json.dumps({**GUSTS, "gravity": 1}))
    assert "different sweep" in script("parallel", "a", "2", "--", *SWEEP, status=2).stderr


def test_failed_runs_are_reported_as_the_whole_sweep_reports_them(script, tmp_path):
    sweep = [SWEEP[0], "--vary", "angle=1,-1,2", "--stats"]
    (tmp_path / SWEEP[0]).write_text(json.dumps({**GUSTS, "bodies": [{"mass": "angle"}]}))
    script("parallel", "parts", "4", "--", *sweep)
    merged = script("merge", "parts", status=3)
    whole = trajsim("sweep", *sweep, cwd=tmp_path, status=3)
    assert (merged.stdout, merged.stderr) == (whole.stdout, whole.stderr)
