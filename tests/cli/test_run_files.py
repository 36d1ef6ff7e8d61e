"""A run that does not finish leaves both of its files as they were, and nothing else."""

import json
import os
import resource
import signal
import subprocess

import pytest

from program import PROGRAM, trajsim, wait_for_files

BOUNCING = {"dt": 0.1, "steps": 2000, "ground": {"restitution": 1},
            "tables": {"a": {"file": "table.csv", "x": "x", "y": "y"}},
            "bodies": [{"position": [0, 0, 1]}]}
BOTH = ["-o", "rows.csv", "--events", "events.csv"]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(autouse=True)
def folder_stays_as_it_was(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("rows.csv", "events.csv", "table.csv"):
        (tmp_path / name).write_text("x,y\n0,1\n")
    (tmp_path / "s.json").write_text(json.dumps(BOUNCING))
    (tmp_path / "link.csv").symlink_to("s.json")
    before = contents(tmp_path)
    yield
    assert contents(tmp_path) == before


@pytest.mark.parametrize("options, cause", [
    (["-o", "s.json"], "also an input"),
    (["-o", "link.csv"], "also an input"),
    (["--events", "./table.csv"], "also an input"),
    (["-o", "rows.csv", "--events", "./rows.csv"], "rows.csv"),
    (["-o", "new.csv", "--events", "./new.csv"], "new.csv"),
    (["--events", "-"], "standard output"),
    *[(["-o", "rows.csv", "--events", f"/dev/fd/{n}"], "Bad file descriptor") for n in (3, 4, 5)],
    (["-o", "rows.csv", "--events", "none/events.csv"], "No such file or directory"),
    (["-o", "."], "Is a directory"),
    (["-o", "rows.csv", "--events", "/dev/full"], "No space left on device"),
    (["-o", "/dev/full", "--events", "events.csv"], "No space left on device"),
    (["-o", "/dev/full", "--events", "events.csv", "--final"], "No space left on device"),
])
def test_an_output_that_cannot_be_written(options, cause):
    message = trajsim("run", "s.json", *options, status=2).stderr
    assert cause in message and message.count("\n") == 1


def test_a_redirected_input_is_not_replaced():
    with open("s.json", "rb") as scenario:
        done = subprocess.run([PROGRAM, "run", "-", "-o", "s.json"], stdin=scenario, text=True,
                              capture_output=True, check=False)
    assert done.returncode == 2 and "also an input" in done.stderr


def test_a_disk_that_fills_up():
    done = trajsim("run", "s.json", *BOTH, status=2,
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (70000, 70000)))
    assert "cannot write to rows.csv: File too large" in done.stderr


def test_an_unwritable_folder(tmp_path):
    # Without its capabilities, root obeys permissions as anyone does.
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    tmp_path.chmod(0o555)
    done = subprocess.run([*as_user, PROGRAM, "run", "s.json", *BOTH], text=True,
                          capture_output=True, check=False)
    tmp_path.chmod(0o755)
    assert done.returncode == 2 and "rows.csv: Permission denied" in done.stderr


def test_a_failed_simulation():
    failing = {**BOUNCING, "forces": [{"type": "force", "value": ["t < 100 ? 0 : 1/0", 0, 0]}]}
    message = trajsim("run", "-", *BOTH, stdin=failing, status=3).stderr
    assert 'body "body1" at t=100' in message and "forces[0]" in message


def test_an_interruption(tmp_path):
    with subprocess.Popen(
        [PROGRAM, "run", "s.json", "--duration", "1e9", *BOTH], stderr=subprocess.PIPE, text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_for_files(process, tmp_path, 2)
        process.send_signal(signal.SIGINT)
        assert "interrupted" in process.stderr.read()
    assert process.returncode == -signal.SIGINT


def test_a_killed_run(tmp_path):
    with subprocess.Popen([PROGRAM, "run", "s.json", "--duration", "1e9", *BOTH]) as process:
        wait_for_files(process, tmp_path, 2)
        process.kill()
    assert process.returncode == -signal.SIGKILL


def test_events_meant_for_a_closed_standard_output():
    done = trajsim("run", "s.json", "-o", "rows.csv", "--events", "-", status=2,
                   preexec_fn=lambda: os.close(1))
    assert "cannot write to standard output" in done.stderr
