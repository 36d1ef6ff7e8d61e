"""Timing commands side by side, and checking that they compute the same thing."""

import resource
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

WORKLOADS = Path(__file__).resolve().parent / "workloads"
STATE = "x,y,z,vx,vy,vz"
TOLERANCE = 1e-9
EULER = "--integrator semi_implicit_euler"

Command = list[str]
Timer = Callable[[], float]


class Failure(Exception):
    """A workload did not run as it should, so its time would mean nothing."""


class Skipped(Exception):
    """A workload needs a peer that is not installed."""


def output_of(command: Command) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise Failure(f"{' '.join(command)}: {done.stdout}{done.stderr}".strip())
    return done.stdout


def process(command: Command, is_quiet: bool = False) -> Timer:
    """Times a whole process, from start to exit, and throws its output away."""
    def seconds() -> float:
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL,
                       stderr=subprocess.DEVNULL if is_quiet else None, check=True)
        return time.perf_counter() - start
    return seconds


def cpu_time(command: Command, with_system: bool = True) -> Timer:
    """Like `process`, but counts only its CPU time, which other work disturbs less."""
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + (usage.ru_stime if with_system else 0)

    def seconds() -> float:
        start = used()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return used() - start
    return seconds


def user_time(command: Command) -> Timer:
    return cpu_time(command, with_system=False)


@dataclass(frozen=True)
class Bench:
    """The programs under test, a folder to write in, and how often to time each command."""

    program: Path
    baseline: Path
    scratch: Path
    repeats: int
    without_avx512: bool

    def trajsim(self, command: str, workload: str | Path, options: str = "",
                threads: int = 1) -> Command:
        return [str(self.program), command, str(WORKLOADS / workload), *options.split(),
                "--threads", str(threads)]

    def medians(self, *timers: Timer, times: int = 1) -> list[float]:
        """Takes the timers in turn, so that a change in the machine's load touches all alike."""
        rounds = [[timer() for timer in timers] for _ in range(self.repeats * times)]
        return [statistics.median(column) for column in zip(*rounds)]

    def save(self, name: str, command: Command) -> Path:
        path = self.scratch / name
        with path.open("wb") as file:
            subprocess.run(command, stdout=file, check=True)
        return path

    def require_agreement(self, expected: Path, actual: Path, tolerance: float = TOLERANCE,
                          columns: str = "") -> None:
        """Compares all columns, or those named, within an absolute and relative tolerance."""
        output_of([str(self.program), "diff", str(expected), str(actual), "--abs", str(tolerance),
                   "--rel", str(tolerance), *(["--columns", columns] if columns else [])])

    def require_same_result(self, first: Command, second: Command,
                            tolerance: float = TOLERANCE) -> None:
        self.require_agreement(self.save("first.csv", first), self.save("second.csv", second),
                               tolerance)


@dataclass(frozen=True)
class Section:
    """One table. Each workload gives the cells that follow its name."""

    name: str
    title: str
    method: str
    header: Sequence[str]
    workloads: dict[str, Callable[[Bench], list[str]]]


def figure(value: float) -> str:
    """Three significant digits, without an exponent."""
    return f"{float(f'{value:.3g}'):,.10g}"


def met(is_met: bool) -> str:
    return "yes" if is_met else "no"


def milliseconds(seconds: float) -> str:
    return figure(seconds * 1e3)
