"""Shards through GNU parallel and a mock of Slurm, and their merging."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest
from program import PROGRAM, ROOT, trajsim
from test_sweep import GUSTS

SWEEP = ["it's {} {= die =} ï.json", "--vary", "angle=20:60:20", "--runs", "9",
         "--columns", "body,r=abs(x)"]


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

    # The scripts are called through links, as from a folder on the PATH.
    commands = tmp_path / "bin"
    commands.mkdir()
    for path in (ROOT / "scripts").glob("sweep-*.sh"):
        if os.access(path, os.X_OK):
            (commands / path.name).symlink_to(path)
    for name in ("sbatch", "squeue"):
        (commands / name).write_text(
            f"#!/bin/sh\nexec '{sys.executable}' '{ROOT}/tests/cli/mock_slurm.py' {name} \"$@\"\n")
        (commands / name).chmod(0o755)

    def run(name, *arguments, status=0, broken="", **options):
        done = subprocess.run(
            [f"sweep-{name}.sh", *arguments], cwd=tmp_path, text=True,
            env={**os.environ, "TRAJSIM": str(wrapper), "BREAK": broken, "HOME": str(tmp_path),
                 "PATH": f"{commands}:{os.environ['PATH']}"},
            capture_output=True, timeout=120, check=False, **options)
        assert done.returncode == status, done.stderr
        return done
    return run


def whole_sweep(folder):
    return trajsim("sweep", *SWEEP, cwd=folder).stdout


def queue(folder):
    return [json.loads(line) for line in (folder / "queue").read_text().splitlines()]


@pytest.mark.parametrize("options", ["--jobs 2", "--resume", "--joblog jobs --resume-failed"])
def test_only_the_failed_shard_is_redone_and_the_merge_is_the_whole(script, tmp_path, options):
    command = ["parallel", "my parts", "4", *options.split(), "--", *SWEEP]
    assert "unfinished shards: 3;" in script(*command, broken="3", status=2).stderr
    refused = script("merge", "my parts", status=2)
    assert "shards: 3;" in refused.stderr and not refused.stdout

    (tmp_path / "log").unlink()
    script(*command)
    script(*command)
    assert (tmp_path / "log").read_text() == "3/4\n"
    assert script("merge", "my parts").stdout == whole_sweep(tmp_path)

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


@pytest.mark.parametrize("scheduler", [["parallel"], ["slurm", "--wait"]], ids=lambda s: s[0])
@pytest.mark.parametrize("folder", [
    "a{}b{2}", "{= mkdir 'made' =}", "-n 100%a", "$x `mkdir made` naïve *", ":::",
])
def test_a_folders_name_stays_text(script, tmp_path, scheduler, folder):
    before = set(os.listdir(tmp_path))
    script(scheduler[0], folder, "2", *scheduler[1:], "--", *SWEEP)
    assert script("merge", folder).stdout == whole_sweep(tmp_path)
    assert set(os.listdir(tmp_path)) - before - {"log", ".parallel"} == {folder}


@pytest.mark.parametrize("scheduler", [["parallel"], ["slurm", "--wait"]], ids=lambda s: s[0])
def test_an_ignored_sigchld_changes_nothing(script, tmp_path, scheduler):
    ignoring = {"preexec_fn": lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN)}
    script(scheduler[0], "parts", "2", *scheduler[1:], "--", *SWEEP, **ignoring)
    assert script("merge", "parts", **ignoring).stdout == whole_sweep(tmp_path)


@pytest.mark.parametrize("scheduler, folder, options, message", [
    ("parallel", "parts", "--compress", "leave out --compress"),
    ("parallel", "parts", "--use-compress-program gzip", "plain text"),
    ("parallel", "parts", "--results elsewhere", "leave out --results"),
    ("parallel", "parts", "--joblog jobs --retry-failed", "leave out --retry-failed"),
    ("slurm", "parts", "--array 2-3", "--array %N"),
    ("slurm", "parts", "--array=%0", "--array %N"),
    ("slurm", "parts", "--array", "--array %N"),
    ("slurm", "a\\b", "", "use another"),
])
def test_what_cannot_work_is_refused_at_once(script, tmp_path, scheduler, folder, options, message):
    assert message in script(scheduler, folder, "4", *options.split(), "--", *SWEEP,
                             status=2).stderr
    assert not (tmp_path / folder).exists()


def test_slurm_redoes_only_the_shard_that_died(script, tmp_path):
    command = ["slurm", "parts", "4", "--wait", "--", *SWEEP]
    script(*command, broken="3", status=137)
    (tmp_path / "log").unlink()
    script(*command)
    assert (tmp_path / "log").read_text() == "3/4\n"
    assert script("merge", "parts").stdout == whole_sweep(tmp_path)


@pytest.mark.parametrize("options, array", [
    ("", "1-5000"), ("--array %20", "1-5000%20"), ("-a%20", "1-5000%20"),
    ("--array=1-5000%20 --time 30", "1-5000%20"),
])
def test_slurm_gets_one_range_and_the_throttle(script, tmp_path, options, array):
    command = ["slurm", "parts", "5000", *options.split(), "--", *SWEEP]
    script(*command)
    assert "job 1 is still at work" in script(*command, status=2).stderr
    assert [job["array"] for job in queue(tmp_path)] == [array]


def test_scattered_shards_go_in_several_arrays_that_keep_to_the_throttle(script, tmp_path):
    count, finished = 3000, range(3, 3000, 3)
    fingerprint = trajsim("sweep", *SWEEP, "--fingerprint", cwd=tmp_path).stdout.strip()
    (tmp_path / "parts").mkdir()
    for shard in finished:
        (tmp_path / f"parts/{shard}.part").write_text(f"end {shard}/{count} {fingerprint} 0\n")
    script("slurm", "parts", str(count), "--array", "%7", "--", *SWEEP)
    jobs = queue(tmp_path)
    assert [task for job in jobs for task in job["tasks"]] == sorted(
        set(range(1, count + 1)) - set(finished))
    assert all(job["array"].endswith("%7") for job in jobs)
    assert [job["dependency"] for job in jobs] == [None, "afterany:1", "afterany:1:2"]
