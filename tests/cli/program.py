"""Running the built program as a user would."""

import contextlib
import csv
import io
import json
import os
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("TRAJSIM", str(ROOT / "build" / "trajsim"))
# TRAJSIM_SEEDS=FIRST:END tries the seeded tests on other seeds, or on more.
SEEDS = range(*map(int, os.environ.get("TRAJSIM_SEEDS", "0:50").split(":")))
TEXT_COLUMNS = {"body", "event", "detail", "ended_by"}


def trajsim(*arguments, stdin="", status=0, **options):
    """Run the program and require its exit status. A dict as stdin is sent as JSON."""
    text = json.dumps(stdin) if isinstance(stdin, dict) else stdin
    done = subprocess.run(
        [PROGRAM, *map(str, arguments)],
        input=text, text=True, capture_output=True, timeout=120, check=False, **options,
    )
    assert status is None or done.returncode == status, done.stderr or done.stdout
    return done


def wait_for_files(process, folder, count=1):
    """Wait until a process has that many temporary files open in `folder`."""
    while process.poll() is None:
        with contextlib.suppress(FileNotFoundError):
            paths = {os.readlink(link) for link in Path(f"/proc/{process.pid}/fd").iterdir()}
            if sum(path.startswith((f"{folder}/#", f"{folder}/.")) for path in paths) >= count:
                return
        time.sleep(0.005)


def read_rows(text):
    return [
        {name: cell if name in TEXT_COLUMNS else float(cell) for name, cell in row.items()}
        for row in csv.DictReader(io.StringIO(text))
    ]


def run(scenario, *options):
    """The rows of a scenario's trajectory."""
    return read_rows(trajsim("run", "-", *options, stdin=scenario).stdout)


def events(scenario, *options):
    """The rows of a scenario's event log."""
    return run(scenario, "-o", os.devnull, "--events", "-", *options)


def refusal(scenario, *options, status=2):
    """The one-line message with which `run` turns a scenario down."""
    message = trajsim("run", "-", *options, stdin=scenario, status=status).stderr
    assert message.count("\n") == 1, message
    return message
