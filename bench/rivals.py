"""Other tools on the same problems. Each is skipped, by name, where it is not installed."""

import re
import shutil
import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from measure import (EULER, STATE, TOLERANCE, Bench, Command, Section, Skipped, figure,
                     milliseconds, output_of, process)

FOLDER = Path(__file__).resolve().parent / "peers"
ONE_THREAD = ["env", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1"]

# Writes the final state to a CSV file, and returns the seconds spent stepping and its own name.
Peer = Callable[[Path], tuple[float, str]]


def require_module(module: str) -> None:
    if not find_spec(module):
        raise Skipped(f"this Python has no {module}")


def require_lammps() -> None:
    if not shutil.which("lmp"):
        raise Skipped("LAMMPS's lmp is not on the PATH")


def run_python(module: str, arguments: Sequence[object], final: Path) -> tuple[float, str]:
    script = str(FOLDER / f"with_{module}.py")
    lines = output_of([*ONE_THREAD, sys.executable, script, *map(str, arguments), str(final)])
    seconds, name = lines.splitlines()
    return float(seconds), name


def run_lammps(script: str, final: Path) -> tuple[float, str]:
    dump = final.with_suffix(".txt")
    log = output_of([*ONE_THREAD, "lmp", "-nocite", "-log", "none",
                     "-in", str(FOLDER / script), "-var", "final", str(dump)])
    final.write_text(dump.read_text().split("ITEM: ATOMS ")[1].replace(" ", ","))
    [seconds], [name] = re.findall(r"Loop time of (\S+)", log), re.findall(r"LAMMPS \(.*\)", log)
    return float(seconds), name


def compare(bench: Bench, ours: Command, peer: Peer) -> list[str]:
    final = bench.scratch / "peer.csv"
    _, name = peer(final)
    bench.require_agreement(final, bench.save("ours.csv", ours))
    our_time, their_time = bench.medians(process(ours), lambda: peer(final)[0])
    return [name, milliseconds(our_time), milliseconds(their_time), figure(their_time / our_time)]


def against_python(module: str, method: str, steps: int, options: str, bench: Bench) -> list[str]:
    require_module(module)
    ours = bench.trajsim("run", "ensemble.json", f"{options} --final --columns {STATE}")
    return compare(bench, ours, partial(run_python, module, [method, steps]))


def against_lammps(bench: Bench) -> list[str]:
    require_lammps()
    ours = bench.trajsim("run", "linear.json", f"{EULER} --final --columns x,y,z")
    return compare(bench, ours, partial(run_lammps, "linear.lammps"))


PEERS = Section(
    "peers", "Other tools",
    "The final state of 20,000 bodies, on one thread. trajsim's time is its whole process. A "
    "peer's is its stepping alone, without imports, compilation, set-up or output. numba may "
    "fuse and reorder arithmetic, which trajsim forgoes to write the same bytes everywhere. "
    "`scipy-grid` holds both to 200 steps of 1 ms; `scipy-free` lets both choose their steps "
    "over 5 s, at a tolerance of 1e-9. LAMMPS runs linear drag, against semi-implicit Euler, "
    f"and is compared by position. All results agree within {TOLERANCE}.",
    ["Peer", "trajsim (ms)", "Peer (ms)", "Times as fast"],
    {
        "numba-euler": partial(against_python, "numba", "euler", 5000, EULER),
        "numba-rk4": partial(against_python, "numba", "rk4", 5000, "--integrator rk4"),
        "scipy-grid": partial(against_python, "scipy", "grid", 200, "--duration 0.2"),
        "scipy-free": partial(against_python, "scipy", "free", 5000, "--dt 5 --duration 5"),
        "lammps": against_lammps,
    },
)
