"""A fit of three parameters to a tracked video, against SciPy."""

import random
import sys
from pathlib import Path

from measure import Bench, Section, figure, milliseconds, output_of, process
from rivals import FOLDER, ONE_THREAD, require_module

POINTS, NOISE = 300, 0.005
INTERVALS = "--for c=0.005:0.5 --for v0=3:40 --for angle=10:80"
TRUTH = "--set c=0.12 --set v0=9 --set angle=50"
AGREEMENT = 1e-5


def write_track(bench: Bench) -> Path:
    """The throw at 240 frames a second, with noise on each position."""
    options = f"{TRUTH} --dt 1/240 --duration {POINTS}/240 --columns t,x,z"
    header, _, *rows = output_of(bench.trajsim("run", "throw.json", options)).splitlines()
    generator = random.Random(1)
    lines = [header]
    for row in rows:
        time, *position = map(float, row.split(","))
        lines.append(",".join([f"{time:.6f}",
                               *(f"{generator.gauss(part, NOISE):.4f}" for part in position)]))
    path = bench.scratch / "track.csv"
    path.write_text("\n".join(lines) + "\n")
    return path


def against_scipy(bench: Bench) -> list[str]:
    require_module("scipy")
    track, found = write_track(bench), bench.scratch / "peer.csv"
    ours = bench.trajsim("solve", "throw.json", f"{INTERVALS} --fit {track}")
    peer = [*ONE_THREAD, sys.executable, str(FOLDER / "with_least_squares.py"), str(track),
            str(found)]
    _, name = output_of(peer).splitlines()
    (bench.scratch / "ours.csv").write_text(output_of(ours))
    bench.require_agreement(found, bench.scratch / "ours.csv", AGREEMENT, "c,v0,angle")
    our_time, their_time = bench.medians(process(ours, is_quiet=True),
                                         lambda: float(output_of(peer).split()[0]), times=3)
    return [name, milliseconds(our_time), milliseconds(their_time), figure(their_time / our_time)]


FITTING = Section(
    "fitting", "A fit of three parameters",
    f"The drag, speed and angle of a throw, from {POINTS} noisy positions, on one thread. "
    "trajsim's time is its whole process, with its search of the whole intervals. SciPy's is "
    "that of `least_squares` alone, from one guess, over `solve_ivp` at the same tolerance of "
    f"1e-9. The results agree within {AGREEMENT}.",
    ["Peer", "trajsim (ms)", "Peer (ms)", "Times as fast"],
    {"fit-scipy": against_scipy},
)
