"""noise(), and the force `turbulence`."""

import sys

import numpy as np
import pytest
from program import ROOT, events, read_rows, refusal, run, trajsim
from pytest import approx
from scipy.integrate import quad, solve_ivp
from scipy.optimize import brentq

sys.path.insert(0, str(ROOT / "scripts"))
from noise_reference import noise, swirl  # noqa: E402

POSITION, VELOCITY, ACCELERATION = ["x", "y", "z"], ["vx", "vy", "vz"], ["ax", "ay", "az"]
EDDIES = {"type": "turbulence", "amplitude": 2, "scale": 5, "wind": [3, -1, 0.5]}


def scenario(duration=0, body=None, **keys):
    return {"dt": duration or 1, "duration": duration, "gravity": 0, "seed": 11,
            "bodies": [body or {}], **keys}


def cloud(count, **keys):
    draws = ["uniform(-300, 300)"] * 3
    return scenario(0, {"count": count, "mass": 3, "position": draws, "velocity": draws}, **keys)


def columns(case, *formulas):
    rows = run(case, "--columns", ",".join(f"c{k}={text}" for k, text in enumerate(formulas)))
    return np.array([list(row.values()) for row in rows]).T


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_noise_is_the_field_of_the_manual(count):
    arguments = [*POSITION, "vx"][:count]
    values, *places = columns(cloud(30), f"noise({','.join(arguments)})", *arguments)
    assert values == approx([noise(11, *place) for place in zip(*places)], abs=1e-12)


@pytest.mark.parametrize("rest", ["", ",y", ",y,z", ",0,1,2"])
def test_noise_is_bounded_centred_and_has_features_about_1_apart(rest):
    here, near, far = columns(cloud(4000), *(f"noise(x+{gap}{rest})" for gap in (0, 0.1, 2)))
    assert 0.6 < abs(here).max() < 1 and abs(here.mean()) < 0.06 and 0.3 < here.std() < 0.55
    assert np.corrcoef(here, near)[0, 1] > 0.9 and abs(np.corrcoef(here, far)[0, 1]) < 0.15


def test_noise_has_no_jump_in_its_second_derivative():
    case = scenario(0, {"count": 3000, "position": ["i / 1000", "0.7 * i / 1000", 0]})
    [values] = columns(case, "noise(x,y)")
    assert abs(np.diff(values, 3)).max() < 0.03 * abs(np.diff(values, 2)).max()


def test_noise_is_the_same_wherever_it_is_asked_for():
    case = scenario(0, {"position": ["noise(0.3, 2)", 0.3, 2]}, parameters={"p": "noise(0.3, 2)"})
    assert len({float(value[0]) for value in columns(case, "p", "x", "noise(y,z)")}) == 1
    assert run(case, "--seed", 12)[0]["x"] == approx(noise(12, 0.3, 2))


def test_a_name_of_the_users_hides_noise():
    assert columns(scenario(parameters={"noise": 4}), "noise") == 4
    assert columns(scenario(tables={"noise": {"points": [[0, 5]]}}), "noise(t)") == 5


@pytest.mark.parametrize("formula, exact", [
    ("noise(20 * t)", lambda t: noise(11, 20 * t)),
    ("max(0, noise(9 * t) - 0.5)^2", lambda t: max(0, noise(11, 9 * t) - 0.5)**2),
    ("exp(-900 * noise(3 * t)^2)", lambda t: np.exp(-900 * noise(11, 3 * t)**2)),
])
def test_one_long_step_misses_nothing(formula, exact):
    case = scenario(3, forces=[{"type": "acceleration", "value": [formula, 0, 0]}])
    impulse = sum(quad(exact, k / 20, (k + 1) / 20, epsabs=1e-11)[0] for k in range(60))
    assert run(case)[-1]["vx"] == approx(impulse, abs=1e-8)


def test_every_crest_within_one_step_is_an_event():
    case = scenario(40, events=[{"name": "gust", "when": "noise(t) > 0.5", "repeat": True,
                                 "at_start": False}])
    times = np.linspace(0, 40, 4001)
    above = np.array([noise(11, t) > 0.5 for t in times])
    expected = [brentq(lambda t: noise(11, t) - 0.5, times[k], times[k + 1])
                for k in np.flatnonzero(above[1:] & ~above[:-1])]
    assert len(expected) > 4
    assert [row["t"] for row in events(case) if row["event"] == "gust"] == approx(expected)


def test_a_gust_within_one_step_frees_a_stuck_body():
    def spare_grip(t):
        push = 2 * swirl(11, -np.array(EDDIES["wind"]) * t / 5)
        return 0.33 * (10 - push[2]) - np.hypot(*push[:2])

    end = next(t for t in np.arange(0, 60, 0.02) if spare_grip(t) < 0)
    case = scenario(60, gravity=10, ground={"friction": 0.33}, forces=[EDDIES])
    slip = next(row["t"] for row in events(case) if row["event"] == "slip")
    assert slip == approx(brentq(spare_grip, end - 0.02, end))


def test_a_potential_of_noise_keeps_the_energy():
    case = scenario(4, {"count": 2, "position": ["3 * i", 0, 0], "velocity": ["2 * i", "i", 0]},
                    forces=[{"type": "pair", "potential": "noise(distance)"}])
    energy, speed = columns(case, "total_energy", "speed")
    assert energy == approx(energy[0], abs=1e-7) and speed[2] > 0.01


def test_turbulence_has_its_amplitude_in_every_direction():
    parts = columns(cloud(20000, forces=[EDDIES]), *ACCELERATION)
    assert np.sqrt((parts**2).sum(axis=0).mean()) == approx(2, rel=0.015)
    assert parts.std(axis=1) == approx([2 / 3**0.5] * 3, rel=0.03)


def test_turbulence_has_its_amplitude_along_an_axis():
    line = scenario(0, {"count": 8000, "position": ["3.7 * i", 0, 0]}, forces=[EDDIES])
    assert np.sqrt((columns(line, *ACCELERATION)**2).sum(axis=0).mean()) == approx(2, rel=0.03)


def test_turbulence_has_no_divergence():
    shifts = 1e-4 * np.vstack([np.eye(3), -np.eye(3)])
    case = scenario(forces=[EDDIES], bodies=[{"position": list(shift + 7)} for shift in shifts])
    parts = columns(case, *ACCELERATION)
    terms = np.diag(parts[:, :3] - parts[:, 3:])
    assert abs(terms.sum()) < 1e-6 * abs(terms).max()


def test_a_flight_through_turbulence_matches_scipy_at_any_dt():
    def rates(t, state):
        return [*state[3:], *2 * swirl(11, (state[:3] - np.array(EDDIES["wind"]) * t) / 5)]

    expected = solve_ivp(rates, [0, 3], [1, 2, 3, -4, 0, 2], rtol=1e-10, atol=1e-10).y[:, -1]
    case = scenario(3, {"position": [1, 2, 3], "velocity": [-4, 0, 2]}, forces=[EDDIES])
    for options in [["--dt", 3], ["--dt", 0.1], ["--dt", 0.002, "--integrator", "rk4"]]:
        last = run(case, "--final", *options)[-1]
        assert [last[name] for name in POSITION + VELOCITY] == approx(expected, abs=2e-6)


@pytest.mark.parametrize("keys, message", [
    ({"scale": 0}, "scale: must be a positive"), ({"amplitude": -1}, "amplitude: must be"),
    ({"scale": "1 + z"}, '"scale" cannot change'), ({"wind": ["t", 0, 0]}, "give the mean wind"),
    ({"amplitude": "noise(x, y, z, t, 1)"}, "noise() takes 1 to 4 arguments, not 5"),
    ({"amplitude": "noise()"}, 'unexpected ")"'),
])
def test_bad_values_are_refused(keys, message):
    assert message in refusal(scenario(forces=[EDDIES | keys]))


def test_each_run_of_a_sweep_has_its_own_eddies():
    scenario = {"dt": 0.5, "steps": 1, "gravity": 0, "bodies": [{}],
                "forces": [{"type": "turbulence", "amplitude": 1, "scale": 1}]}
    rows = read_rows(trajsim("sweep", "-", "--runs", 5, stdin=scenario).stdout)
    assert len({row["x"] for row in rows}) == 5
    assert rows[0]["x"] == run(scenario)[-1]["x"]
    replayed = trajsim("sweep", "-", "--runs", 5, "--replay", 3, stdin=scenario).stdout
    assert rows[3]["x"] == read_rows(replayed)[-1]["x"]
