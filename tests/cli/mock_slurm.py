"""Stands in for sbatch or squeue, whichever the first argument names, with Slurm's limits.

With --wait, sbatch runs the tasks. Without it, the job joins the file `queue` and never starts.
"""

import argparse
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

QUEUE = Path("queue")
LONGEST_ARRAY = 4096
MAX_ARRAY_SIZE = 10001


def parse(*names):
    parser = argparse.ArgumentParser()
    for name in names:
        parser.add_argument(name, action="store_true" if name in ("--wait", "--noheader") else None)
    return parser.parse_args(sys.argv[2:])


def tasks_of(array):
    indices = re.fullmatch(r"(\d+(-\d+)?(,\d+(-\d+)?)*)(%\d+)?", array)
    if not indices or len(array) > LONGEST_ARRAY:
        sys.exit("sbatch: error: Invalid job array specification")
    ranges = [part.split("-") for part in indices[1].split(",")]
    tasks = [task for ends in ranges for task in range(int(ends[0]), int(ends[-1]) + 1)]
    if max(tasks) >= MAX_ARRAY_SIZE:
        sys.exit("sbatch: error: Invalid job array specification")
    return tasks


def run_task(script, task, options):
    def create(pattern):
        return open(re.sub("%(.)", lambda code: {"%": "%", "a": str(task)}[code[1]], pattern), "w")
    with create(options.output) as output, create(options.error) as error:
        return subprocess.call(["bash", "-c", script], stdout=output, stderr=error,
                               env={**os.environ, "SLURM_ARRAY_TASK_ID": str(task)})


def sbatch():
    options = parse("--array", "--dependency", "--error", "--job-name", "--open-mode", "--output",
                    "--time", "--wait")
    tasks, script = tasks_of(options.array), sys.stdin.read()
    if options.wait:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        sys.exit(max(run_task(script, task, options) for task in tasks))
    with QUEUE.open("a") as queue:
        print(json.dumps({**vars(options), "tasks": tasks}), file=queue)


def squeue():
    options = parse("--format", "--name", "--noheader", "--user")
    for number, line in enumerate(QUEUE.read_text().splitlines() if QUEUE.exists() else [], 1):
        if json.loads(line)["job_name"] == options.name:
            print(number)


if __name__ == "__main__":
    {"sbatch": sbatch, "squeue": squeue}[sys.argv[1]]()
