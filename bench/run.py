#!/usr/bin/env python3
"""Measure trajsim's speed and memory, and print the results as Markdown."""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from collisions import COLLISIONS
from dispersion import DISPERSION
from everyday import EVERYDAY, SUBNORMAL
from fitting import FITTING
from interaction import INTERACTION
from measure import Bench, Failure, Section, Skipped, output_of
from release import RELEASE
from rivals import PEERS
from scaling import SCALING
from targets import BASELINE, SWEEP, THREADS
from taylor import HEYOKA

SECTIONS = [BASELINE, RELEASE, THREADS, SWEEP, EVERYDAY, SUBNORMAL, SCALING, PEERS, HEYOKA,
            DISPERSION, FITTING, INTERACTION, COLLISIONS]
INSTALLING_PEERS = """\
A workload is skipped if its peer is missing. LAMMPS comes from Debian, and the others from
conda-forge, whose numba vectorises:
  scripts/setup.sh bench
  micromamba create --prefix "$HOME/peers" --channel conda-forge numba rebound scipy \\
    heyoka=7.8 libboost-headers gxx=14
  make bench PYTHON="$HOME/peers/bin/python"
"""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="sections and their workloads:\n" + "\n".join(
            f"  {section.name}: {' '.join(section.workloads)}" for section in SECTIONS
        ) + f"\n\n{INSTALLING_PEERS}")
    parser.add_argument("names", nargs="*", metavar="NAME",
                        help="a section or a workload (default: all)")
    parser.add_argument("--build", type=Path, default=Path("build"),
                        help="the folder with trajsim and bench/baseline (default: build)")
    parser.add_argument("--repeats", type=int, default=5,
                        help="timed runs of each command (default: 5)")
    parser.add_argument("--without-avx512", action="store_true",
                        help="trajsim was built with WITHOUT_AVX512; limit the release likewise")
    arguments = parser.parse_args()
    known = {name for section in SECTIONS for name in (section.name, *section.workloads)}
    for name in set(arguments.names) - known:
        parser.error(f'no section or workload is named "{name}"; --help lists them')
    if arguments.repeats < 1:
        parser.error("--repeats must be 1 or more")
    return arguments


def describe_machine(bench: Bench) -> str:
    lines = output_of(["env", "LC_ALL=C", "lscpu"]).splitlines()
    cpu = {key.strip(): value.strip() for key, _, value in (line.partition(":") for line in lines)}
    flags = set(cpu.get("Flags", "").split()) - ({"avx512f"} if bench.without_avx512 else set())
    widest = next((flag for flag in ("avx512f", "avx2", "sse2", "asimd") if flag in flags), "")
    model = ", ".join(f"{key.lower()} {cpu[key]}" for key in ("CPU family", "Model") if key in cpu)
    return "\n".join([
        f"- Program: {output_of([str(bench.program), '--version']).strip()}",
        f"- Processor: {cpu['Model name']} ({model}), {len(os.sched_getaffinity(0))} cores, "
        f"{platform.machine()} {widest}",
        f"- System: {platform.freedesktop_os_release()['PRETTY_NAME']}, "
        f"load {os.getloadavg()[0]:.1f} at the start",
        f"- Times are medians of {bench.repeats} runs, taken in turn with what they are "
        "compared to. Output is discarded.",
    ])


def print_row(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def report(section: Section, workloads: list[str], bench: Bench) -> bool:
    """Prints one table, and goes on past a workload that fails. True if none did."""
    print(f"\n## {section.title}\n\n{section.method}\n")
    print_row(["Workload", *section.header])
    print_row(["---", *["---:"] * len(section.header)])
    passed = True
    for name in workloads:
        try:
            cells = section.workloads[name](bench)
        except Skipped as reason:
            cells = [f"skipped: {reason}"]
        except (Failure, OSError, subprocess.CalledProcessError) as failure:
            print(f"{name}: {failure}", file=sys.stderr)
            cells, passed = ["failed"], False
        print_row([name, *cells, *[""] * (len(section.header) - len(cells))])
    return passed


def main() -> int:
    arguments = parse_arguments()
    build, names = arguments.build.resolve(), set(arguments.names)
    passed = True
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(build / "trajsim", build / "bench/baseline", Path(scratch), arguments.repeats,
                      arguments.without_avx512)
        if not (bench.program.exists() and bench.baseline.exists()):
            sys.exit(f"{build} lacks trajsim or bench/baseline; `make bench` builds them")
        print(describe_machine(bench))
        for section in SECTIONS:
            chosen = [name for name in section.workloads
                      if not names or names & {name, section.name}]
            if chosen:
                passed &= report(section, chosen, bench)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
