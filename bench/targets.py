"""The speed targets: against a hand-written loop, on two threads, and in a sweep."""

from functools import partial

from measure import EULER, STATE, TOLERANCE, Bench, Section, figure, met, milliseconds, process


def against_baseline(workload: str, options: str, loop: str, target: float, bench: Bench,
                     times: int = 1) -> list[str]:
    ours = bench.trajsim("run", workload, options)
    theirs = [str(bench.baseline), *loop.split()]
    bench.require_same_result(theirs, ours)
    our_time, their_time = bench.medians(process(ours), process(theirs), times=times)
    ratio = their_time / our_time
    return [milliseconds(our_time), milliseconds(their_time), figure(ratio), figure(target),
            met(ratio >= target)]


def on_two_threads(workload: str, options: str, bench: Bench) -> list[str]:
    one, two = (bench.trajsim("run", workload, options, threads) for threads in (1, 2))
    bench.require_same_result(one, two, tolerance=0)
    one_time, two_time = bench.medians(process(one), process(two))
    ratio, target = one_time / two_time, 1.7
    return [milliseconds(one_time), milliseconds(two_time), figure(ratio), figure(target),
            met(ratio >= target)]


def as_a_sweep(options: str, bench: Bench) -> list[str]:
    options += f" --columns {STATE}"
    sweep = bench.trajsim("sweep", "sweep.json", f"--vary k=0:19999:1 {options}")
    run = bench.trajsim("run", "ensemble.json", f"--final {options}")
    bench.require_agreement(bench.save("run.csv", run), bench.save("sweep.csv", sweep),
                            columns=STATE)
    sweep_time, run_time = bench.medians(process(sweep), process(run))
    ratio, most = sweep_time / run_time, 3
    return [milliseconds(sweep_time), milliseconds(run_time), figure(ratio), figure(most),
            met(ratio <= most)]


BASELINE = Section(
    "baseline", "Against a hand-written loop",
    "Whole processes on one thread. The baseline is bench/baseline.c at -O2, which uses RK4 "
    f"against the default integrator. Every number of the two outputs agrees within {TOLERANCE}.",
    ["trajsim (ms)", "Baseline (ms)", "Times as fast", "Target", "Met"],
    {
        "euler": partial(against_baseline, "ensemble.json", f"--final {EULER}",
                         "euler 20000 5000 final", 2.7),
        "rk4": partial(against_baseline, "ensemble.json", "--final --integrator rk4",
                       "rk4 20000 5000 final", 4.8),
        "default": partial(against_baseline, "ensemble.json", "--final",
                           "rk4 20000 5000 final", 1.6),
        "formula": partial(against_baseline, "formula.json", f"--final {EULER}",
                           "euler 20000 5000 final", 2),
        "csv": partial(against_baseline, "rows.json", EULER, "euler 1000 1000 all", 10),
        "start-up": partial(against_baseline, "tiny.json", "", "rk4 1 600 all", 0.9, times=100),
    },
)

THREADS = Section(
    "threads", "Two threads", "Every number of the two outputs is equal.",
    ["One thread (ms)", "Two threads (ms)", "Times as fast", "Target", "Met"],
    {
        "default-threads": partial(on_two_threads, "ensemble.json", "--final"),
        "csv-threads": partial(on_two_threads, "rows.json", EULER),
    },
)

SWEEP = Section(
    "sweep", "Sweeps",
    "20,000 runs of one body against one run of the same 20,000 bodies, on one thread. "
    f"The final states agree within {TOLERANCE}.",
    ["Sweep (ms)", "One run (ms)", "Times as long", "At most", "Met"],
    {"default-sweep": partial(as_a_sweep, ""), "euler-sweep": partial(as_a_sweep, EULER)},
)
