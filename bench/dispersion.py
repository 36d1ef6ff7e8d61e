"""The scatter of a rocket's landings, against SciPy flying the same runs one by one."""

import sys
from pathlib import Path

from measure import Bench, Command, Section, figure, milliseconds, output_of, user_time
from rivals import FOLDER, ONE_THREAD, require_module

ROOT = Path(__file__).resolve().parent.parent
RUNS, SAMPLE = 2000, 50
AGREEMENT = 0.5  # Metres, of landings that scatter over hundreds.
DRAWS = ("--set strength=normal(1,0.03) --set tilt=normal(4,1) "
         "--set wind_east=normal(4,1.5) --set wind_north=normal(0,1.5)")


def sweep(bench: Bench, runs: int) -> Command:
    return bench.trajsim("sweep", ROOT / "scenarios" / "rocket_from_motor_file.json",
                         f"{DRAWS} --runs {runs} --columns x,y")


def against_lsoda(bench: Bench) -> list[str]:
    require_module("scipy")
    sample, final = bench.save("sample.csv", sweep(bench, SAMPLE)), bench.scratch / "peer.csv"
    peer = [*ONE_THREAD, f"PYTHONPATH={ROOT / 'scripts'}", sys.executable,
            str(FOLDER / "with_lsoda.py"), str(sample), str(final)]
    _, name = output_of(peer).splitlines()
    output_of([str(bench.program), "diff", str(final), str(sample), "--columns", "x,y",
               "--abs", str(AGREEMENT)])
    ours, theirs = bench.medians(user_time(sweep(bench, RUNS)),
                                 lambda: float(output_of(peer).split()[0]) * RUNS / SAMPLE)
    return [name, milliseconds(ours), milliseconds(theirs), figure(theirs / ours)]


DISPERSION = Section(
    "dispersion", "A rocket's landings",
    f"{RUNS:,} runs of the manual's rocket, with a random motor, rail and wind, in CPU time on one "
    "thread. trajsim's time is its whole process, at its default tolerance of 1e-9. LSODA flies "
    f"the first {SAMPLE} runs at 1e-6, and its stepping time is scaled up. Their landings agree "
    f"within {AGREEMENT} m.",
    ["Peer", "trajsim (ms)", "Peer (ms)", "Times as fast"],
    {"rocket-lsoda": against_lsoda},
)
