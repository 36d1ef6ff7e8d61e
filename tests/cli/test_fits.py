"""Fits of several parameters, and several targets, against closed forms and SciPy.

FIT_SEEDS=200 runs the two statistical tests at full size.
"""

import csv
import math
import os

import numpy as np
import pytest
from program import read_rows, trajsim
from scipy.optimize import least_squares
from test_sweep import G, SHOT

SEEDS = int(os.environ.get("FIT_SEEDS", 0))
PUCK = {"dt": 0.5, "duration": 3, "gravity": 0, "parameters": {"k": 1, "v0": 5, "x0": 0, "m": 1},
        "forces": [{"type": "linear_drag", "coefficient": "k / m"}],
        "bodies": [{"position": ["x0", 0, 0], "velocity": ["v0", 0, 0]}]}
THREE = "--for k=0.05:5 --for v0=1:20 --for x0=-1:1"
TIMES = np.arange(1, 41) * 0.075


def glide(t, k=0.8, v0=6, x0=0.1):
    return x0 + v0 / k * (1 - np.exp(-k * t))


def noise(seed, size, count=len(TIMES)):
    return np.random.default_rng(seed).normal(0, size, count)


@pytest.fixture
def fit(tmp_path):
    def run(scenario, options, status=0, **columns):
        np.savetxt(tmp_path / "m.csv", np.column_stack(list(columns.values())), delimiter=",",
                   header=",".join(columns), comments="")
        done = trajsim("solve", "-", "--fit", "m.csv", *options.split(), stdin=scenario,
                       status=status, cwd=tmp_path)
        assert bool(done.stdout) == (status == 0)
        for row in csv.DictReader(done.stdout.splitlines()):
            done.row = {name: float(cell or "nan") for name, cell in row.items()}
        return done
    return run


def assert_least_squares(row, names, residuals, start):
    best = least_squares(residuals, start, jac="3-point", xtol=1e-14, ftol=1e-14, gtol=1e-14)
    variance = 2 * best.cost / (len(best.fun) - len(names))
    errors = np.sqrt(variance * np.diag(np.linalg.inv(best.jac.T @ best.jac)))
    assert list(row) == [*names, "residual", *(f"{name}_se" for name in names)]
    for name, value, error in zip(names, best.x, errors):
        assert row[name] == pytest.approx(value, abs=2e-3 * error)
        assert row[f"{name}_se"] == pytest.approx(error, rel=2e-3)
    assert row["residual"] == pytest.approx(math.sqrt(np.mean(best.fun ** 2)), rel=1e-6)


@pytest.mark.parametrize("more", ["", "--integrator rk4 --dt 0.01", "--dt 3"])
def test_three_parameters_and_their_errors(fit, more):
    x = glide(TIMES) + noise(1, 0.03)
    assert_least_squares(fit(PUCK, f"{THREE} {more}", t=TIMES, x=x).row, ["k", "v0", "x0"],
                         lambda p: glide(TIMES, *p) - x, [1, 5, 0])


def test_the_bytes_do_not_depend_on_the_threads(fit):
    x = glide(TIMES) + noise(2, 0.3)
    assert len({fit(PUCK, f"{THREE} --threads {n}", t=TIMES, x=x).stdout for n in (1, 2, 5)}) == 1


def test_ten_parameters(fit):
    names = [f"a{n}" for n in range(10)]
    wave = " + ".join(f"a{n} * cos({n} * t)" for n in range(10))
    scenario = {"dt": 1, "duration": 3, "parameters": dict.fromkeys(names, 0), "bodies": [{}],
                "output": {"columns": ["t", f"wave={wave}"]}}
    waves = np.cos(np.outer(TIMES, range(10)))
    data = waves @ np.linspace(-1, 1, 10) + noise(3, 0.01)
    row = fit(scenario, " ".join(f"--for {name}=-3:4" for name in names), t=TIMES, wave=data).row
    assert_least_squares(row, names, lambda p: waves @ p - data, np.zeros(10))


def test_a_map_reads_fitted_and_fixed_parameters(fit):
    """The camera runs before the release, and the scale of its picture is unknown."""
    drop = {"dt": 0.1, "duration": 4, "gravity": 10, "bodies": [{"position": [0, 0, "top"]}],
            "parameters": {"t0": 0, "scale": 1, "rate": 30, "top": 5}}

    def fall(t0):
        return 5 - 5 * np.maximum(frames / 30 - t0, 0) ** 2
    frames = np.arange(45)
    pixels = fall(0.61) / 0.004 + noise(4, 0.5, 45)
    done = fit(drop, "--for t0=0:1.4 --for scale=1e-4:0.1 --map t=frame/rate-t0 --map z=py*scale",
               frame=frames, py=pixels)
    assert_least_squares(done.row, ["t0", "scale"], lambda p: fall(p[0]) - pixels * p[1],
                         [0.6, 0.004])


def test_no_errors_without_spare_values(fit):
    times = np.array([1, 2])
    done = fit(PUCK, "--for k=0.05:5 --for v0=1:20", t=times, x=glide(times, x0=0))
    assert done.stdout.endswith(",,\n")
    assert (done.row["k"], done.row["v0"]) == pytest.approx((0.8, 6), rel=1e-7)
    assert "cannot tell" in fit(PUCK, THREE, 1, t=times, x=glide(times)).stderr


@pytest.mark.parametrize("options, message", [
    ("--for v0=1:20 --for k=0.1:5 --for m=0.5:3", "cannot tell k and m apart"),
    ("--for v0=1:20 --for k=0.1:5 --for m=0.01:30 --integrator rk4", "cannot tell k and m apart"),
    ("--for v0=1:20 --for k=0.9:5", "at the bound of k"),
    ("--for v0=1:5 --for k=0.1:5", "at the bound of v0"),
    ("--for v0=1:20 --for spare=0:1", "do not depend on spare"),
])
def test_a_fit_that_says_nothing_of_a_parameter_is_status_1(fit, options, message):
    scenario = {**PUCK, "parameters": {**PUCK["parameters"], "spare": 0}}
    assert message in fit(scenario, options, 1, t=TIMES, x=glide(TIMES) + noise(5, 0.02)).stderr


def test_a_parameter_that_acts_only_late(fit):
    ball = {"dt": 0.5, "duration": 3, "gravity": "pull", "parameters": {"e": 0.3, "pull": 5},
            "ground": {"restitution": "e"}, "bodies": [{"position": [0, 0, 5]}]}

    def height(t, start=-1, speed=10):
        flight = speed / 5
        if t > start + flight:
            return height(t, start + flight, 0.7 * speed)
        return (t - start) * (speed - 5 * (t - start))
    row = fit(ball, "--for e=0:1 --for pull=1:30", t=TIMES, z=list(map(height, TIMES))).row
    assert (row["e"], row["pull"]) == pytest.approx((0.7, 10), rel=1e-8)


def test_a_time_that_a_plain_integrator_rounds_to_its_steps(fit):
    push = {"dt": 0.002, "duration": 3, "gravity": 0, "integrator": "semi_implicit_euler",
            "parameters": {"on": 1}, "bodies": [{}],
            "forces": [{"type": "force", "value": ["t > on ? 2 : 0", 0, 0]}]}
    row = fit(push, "--for on=0:3", t=TIMES, x=np.maximum(TIMES - 1.234, 0) ** 2).row
    assert row["on"] == pytest.approx(1.234, abs=0.004)


@pytest.mark.parametrize("integrator", ["rk4", "semi_implicit_euler"])
def test_ripples_in_one_valley_are_not_many_valleys(fit, integrator):
    """A plain integrator bounces at the end of a step, so the residual jumps as e changes."""
    ball = {"dt": 0.01, "duration": 5, "integrator": integrator, "parameters": {"e": 0.5},
            "ground": {"restitution": "e"}, "bodies": [{"position": [0, 0, 2]}]}

    def height(t, start=-math.sqrt(4 / G), speed=math.sqrt(4 * G)):
        if t > start + 2 * speed / G:
            return height(t, start + 2 * speed / G, e * speed)
        return (t - start) * (speed - G / 2 * (t - start))
    times = np.arange(101) * 0.05
    for e in (0.86, 0.88, 0.9, 0.92):
        row = fit(ball, "--for e=0:1", t=times, z=list(map(height, times))).row
        assert row["e"] == pytest.approx(e, abs=0.02)
        assert 1e-4 < row["e_se"] < 1e-2


def test_a_very_narrow_interval(fit):
    row = fit(PUCK, "--for k=0.79999999:0.80000002", t=TIMES, x=glide(TIMES, v0=5, x0=0)).row
    assert row["k"] == pytest.approx(0.8, abs=2e-9)


def test_starts_that_fall_into_an_attractor_are_given_up(fit):
    """Near a speed of 0, a rough run is caught in an orbit too tight to follow."""
    orbit = {"dt": 0.05, "duration": 20, "gravity": 0, "parameters": {"v": 1},
             "forces": [{"type": "attractor", "strength": 1}],
             "bodies": [{"position": [1, 0, 0], "velocity": [0, "v", 0]}]}
    times = np.arange(100) * 0.2
    row = fit(orbit, "--for v=0:3", t=times, x=np.cos(times) + noise(8, 1e-3, 100)).row
    assert abs(row["v"] - 1) < 4 * row["v_se"] < 1e-4


def oscillator(duration, amplitude=1):
    return {"dt": duration / 40, "duration": duration * 1.01, "gravity": 0,
            "parameters": {"w": 1, "b": 0}, "bodies": [{"position": [amplitude, 0, 0]}],
            "forces": [{"type": "spring", "stiffness": "w^2"},
                       {"type": "linear_drag", "coefficient": "b"}]}


def ring(t, w, b):
    beat = math.sqrt(w * w - b * b / 4)
    return np.exp(-b * t / 2) * (np.cos(beat * t) + b / 2 / beat * np.sin(beat * t))


def test_the_lowest_alias_is_given_and_another_named(fit):
    done = fit(oscillator(3), "--for b=0.01:3 --for w=1:200", t=TIMES,
               x=ring(TIMES, 11, 0.2) + noise(6, 0.05))
    assert done.row["w"] == pytest.approx(11, abs=0.05) and "fits about as well" in done.stderr


def test_a_record_that_starts_late(fit):
    times = 20 + np.sort(np.random.default_rng(7).uniform(0, 5, 60))
    row = fit(oscillator(25), "--for w=0.5:20", t=times, x=ring(times, 6.3, 0)).row
    assert row["w"] == pytest.approx(6.3, rel=1e-7)


def test_random_oscillators_from_bounds_a_thousand_times_apart(fit):
    for seed in range(SEEDS // 2 or 3):
        draw = np.random.default_rng(seed).uniform
        w, cycles = math.exp(draw(-1, 4)), draw(5, 50)
        duration, count = cycles * 2 * math.pi / w, int(draw(5, 12) * cycles)
        times = np.sort(draw(0, duration, count)) if seed % 2 else np.linspace(0, duration, count)
        b = draw(0.5, 4) / duration if seed % 4 > 1 else 0
        low, least_b = w / 1000 ** draw(0.02, 0.98), b / 1000 ** draw(0.1, 0.9)
        options = f"--for w={low}:{1000 * low}" + (f" --for b={least_b}:{1000 * least_b}" * (b > 0))
        row = fit(oscillator(duration), options, t=times,
                  x=ring(times, w, b) + noise(seed, draw(0.005, 0.08), count)).row
        assert abs(row["w"] - w) < 5 * row["w_se"] < 0.3 / duration, seed


def test_two_standard_errors_hold_the_truth_95_times_in_100(fit):
    truth, count = {"k": 0.8, "v0": 6, "x0": 0.1}, SEEDS or 60
    rows = [fit(PUCK, THREE, t=TIMES, x=glide(TIMES) + noise(seed, 0.05)).row
            for seed in range(count)]
    for name, value in truth.items():
        share = np.mean([abs(row[name] - value) <= 2 * row[f"{name}_se"] for row in rows])
        print(name, share)
        assert abs(share - 0.95) <= 3 * math.sqrt(0.95 * 0.05 / count)


def aim(options, status=0):
    done = trajsim("solve", "-", "--at", "impact", *options.split(), stdin=SHOT, status=status)
    assert bool(done.stdout) == (status == 0)
    return done


def test_two_targets_in_different_units():
    done = aim("--for v0=5:90 --for angle=5:85 --target x=100 --target ms=1e3*t=3e3")
    [row] = read_rows(done.stdout)
    assert row == pytest.approx({"v0": math.hypot(100 / 3, 1.5 * G), "x": 100, "ms": 3000,
                                 "angle": math.degrees(math.atan2(1.5 * G, 100 / 3))}, rel=1e-10)


def test_the_lower_of_two_aims_is_given_and_the_other_named():
    done = aim("--for angle=5:85 --for v0=5:90 --target x=100 --target speed=40")
    low = math.degrees(math.asin(100 * G / 40 ** 2)) / 2
    assert read_rows(done.stdout)[0]["angle"] == pytest.approx(low, abs=1e-7)
    assert f"angle={90 - low:.9g}, v0=40 is a solution too" in done.stderr


def test_one_target_may_read_the_parameter():
    [row] = read_rows(aim("--for v0=5:90 --set angle=45 --target x=3*v0").stdout)
    assert row == pytest.approx({"v0": 3 * G, "x": 9 * G})


@pytest.mark.parametrize("options, status, message", [
    ("--target x=100 --target speed=20", 1, "not met together"),
    ("--target x=100 --target far=2*x=200", 1, "cannot tell angle and v0 apart"),
    ("--target x=100", 2, "one --target for each --for"),
    ("--target x=100 --target z=nowhere", 2, "nowhere"),
    ("--maximize x", 2, "takes one --for"),
    ("--for angle=1:2 --target x=1 --target y=1 --target z=1", 2, "twice"),
])
def test_targets_without_one_answer(options, status, message):
    assert message in aim(f"--for angle=5:85 --for v0=5:90 {options}", status).stderr
