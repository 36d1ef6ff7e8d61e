"""The default integrator against that of release 0.1.0, which is built from the history."""

import json
import shutil
from functools import partial
from pathlib import Path

from measure import STATE, Bench, Section, figure, met, milliseconds, output_of, process

REPOSITORY = Path(__file__).resolve().parents[1]
COMMIT = "ad08e94"
TOLERANCE = 1e-5
FIRING_TABLE = "--vary elevation=15:64.5:0.5 --vary muzzle_speed=500:860:40"
# The release has no WITHOUT_AVX512, so its two uses of those instructions are edited out.
AVX512_EDITS = [("src/base/lanes.h", '"avx512f", ', ""),
                ("src/base/elementary.c", '__builtin_cpu_supports("avx512f")', "0")]


def built_release(bench: Bench) -> Path:
    """It is kept in the build folder, for the next workload and the next run."""
    tree = bench.program.parent / ("release-without-avx512" if bench.without_avx512 else "release")
    program = tree / "build" / "trajsim"
    if program.exists():
        return program
    archive = bench.scratch / "release.tar"
    output_of(["git", "-C", str(REPOSITORY), "archive", "--output", str(archive), COMMIT])
    shutil.unpack_archive(archive, tree)
    for name, old, new in AVX512_EDITS if bench.without_avx512 else []:
        (tree / name).write_text((tree / name).read_text().replace(old, new))
    output_of(["make", "-C", str(tree), "BUILD=build"])
    return program


def against_release(command: str, workload: str | Path, options: str, target: float | None,
                    bench: Bench) -> list[str]:
    ours = bench.trajsim(command, workload, options)
    theirs = [str(built_release(bench)), *ours[1:]]
    bench.require_agreement(bench.save("release.csv", theirs), bench.save("ours.csv", ours),
                            TOLERANCE, f"t,{STATE}")
    our_time, their_time = bench.medians(process(ours), process(theirs))
    ratio = their_time / our_time
    return [milliseconds(our_time), milliseconds(their_time), figure(ratio),
            *([figure(target), met(ratio >= target)] if target else [])]


def thrust_log(target: float, bench: Bench) -> list[str]:
    """A test stand's record at 2.5 kHz, whose last digit flickers: each point is a kink."""
    points = [[sample / 2500, 1000 + sample % 2] for sample in range(10_000)]
    path = bench.scratch / "thrust_log.json"
    path.write_text(json.dumps({
        "dt": 0.1,
        "duration": 4,
        "tables": {"logged": {"points": points}},
        "forces": [{"type": "force", "value": [0, 0, "logged(t)"]},
                   {"type": "quadratic_drag", "coefficient": 0.003}],
        "bodies": [{"name": "motor", "count": 20, "mass": 20}],
    }))
    return against_release("run", path, "--final", target, bench)


RELEASE = Section(
    "release", "Against release 0.1.0",
    "Whole processes on one thread, under the default integrator. The targets are for AVX2. "
    f"The final states agree within {TOLERANCE}.",
    ["trajsim (ms)", "0.1.0 (ms)", "Times as fast", "Target", "Met"],
    {
        "landing": partial(against_release, "run", "landing.json", "--final", 0.95),
        "landing-dt-1": partial(against_release, "run", "landing.json", "--final --dt 1", 5),
        "bounces": partial(against_release, "run", "fountain.json", "--final", 5),
        "emitted-bounces": partial(against_release, "run", "emitter.json", "--final", None),
        "shells": partial(against_release, "sweep", "shell.json", FIRING_TABLE, 12),
        "rockets": partial(against_release, "sweep", "rocket.json", "--runs 1000", 8),
        "ensemble": partial(against_release, "run", "ensemble.json", "--final", 0.95),
        "ensemble-dt-5": partial(against_release, "run", "ensemble.json",
                                 "--final --dt 5 --duration 5", 12),
        "thrust-log": partial(thrust_log, 50),
    },
)
