#!/usr/bin/python3
"""Work out the expected values of tests/cases/exact from closed forms, without trajsim.

Each function restates the case of its name. The script lists the cases whose stored values differ,
and fails if there are any; with --update it rewrites them instead.
"""

import argparse
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mpmath import cos, exp, mpf, norm, pi, sign, sin, sqrt  # type: ignore

from exact_motion import (COASTING, FALLING, VX, VZ, G, Motion, Real, State, X, Z, exact,
                          linear_drag, pushed, quadratic_braking, quadratic_fall, resting, root,
                          swinging)

FOLDER = Path(__file__).resolve().parents[1] / "tests" / "cases" / "exact"
ZERO = (0, 0, 0)
CASES: dict[str, Callable[[], Motion]] = {}


def case(function: Callable[[], Motion]) -> Callable[[], Motion]:
    CASES[function.__name__] = function
    return function


@case
def bounce_to_rest() -> Motion:
    ball = Motion((0, 0, 1), ZERO, FALLING)
    ball.change(ball.bounce(sqrt(2 / G), exact(0.8)), resting)
    return ball


@case
def corner() -> Motion:
    """Friction helps the push to end each rebound, and hinders each return."""
    back, forth = 3 + exact(0.1) * G, 3 - exact(0.1) * G
    block = Motion(ZERO, ZERO, pushed((forth, 0, 0)))
    t = sqrt(2 * 2 / forth)
    while block.at(t)[VX] > 1e-30:
        state = block.change(t, pushed((back, 0, 0)), "impact")
        state[VX] *= -0.5
        t -= state[VX] / back
        block.change(t, pushed((forth, 0, 0)))
        t -= state[VX] / sqrt(back * forth)
    block.change(t, resting)
    return block


def pulse(start: float, end: float) -> Motion:
    body = Motion(ZERO, ZERO, COASTING)
    body.change(start, pushed((5, 0, 0)))
    body.change(end, COASTING)
    return body


@case
def formula_pulse() -> Motion:
    return pulse(0.235, 0.275)


@case
def formula_window() -> Motion:
    return pulse(0.234, 1)


@case
def formula_sin() -> Motion:
    return Motion(ZERO, ZERO, lambda _, t: [1.5 * (t - sin(t)), 0, 0, 1.5 * (1 - cos(t)), 0, 0])


@case
def incline_slide() -> Motion:
    sine, cosine = exact(0.6), exact(0.8)
    up, down = (G * (sine + side * exact(0.4) * cosine) for side in (1, -1))
    block = Motion(ZERO, (4, 0, 3), pushed((-up * cosine, 0, -up * sine)))
    block.change(5 / up, pushed((-down * cosine, 0, -down * sine)))
    return block


@case
def kepler_e06() -> Motion:
    """Kepler's equation, t = E - e sin E, gives the eccentric anomaly E."""
    e, minor_axis = exact(0.6), exact(0.8)

    def orbit(_: State, t: Real) -> State:
        anomaly = root(lambda angle: angle - e * sin(angle) - t, t - 1, t + 1)
        rate = 1 / (1 - e * cos(anomaly))
        return [cos(anomaly) - e, minor_axis * sin(anomaly), 0,
                -sin(anomaly) * rate, minor_axis * cos(anomaly) * rate, 0]
    return Motion((0.4, 0, 0), (0, 2, 0), orbit)


@case
def lift_off() -> Motion:
    """The normal force for each kilogram is G - 5 t."""
    friction = exact(0.3)
    block = Motion(ZERO, (5, 0, 0), pushed((-friction * G, 0, 0), jerk=(5 * friction, 0, 0)))
    block.change(G / 5, pushed(ZERO, jerk=(0, 0, 5)), "lift_off")
    return block


@case
def linear_drag_wind() -> Motion:
    return Motion((0, 0, 10), (20, 0, 15), linear_drag(exact(0.5), wind=(-3, 2, 0)))


@case
def liquid_box() -> Motion:
    ball = Motion((0, 0, 5), ZERO, FALLING)
    ball.change(sqrt(2 * 5 / G), quadratic_fall(50), "enter")
    return ball


@case
def oblique_bounce() -> Motion:
    ball, friction = Motion((0, 0, 1), (8, 0, 0), FALLING), exact(0.3)
    ball.slide_to_rest(ball.bounce(sqrt(2 / G), exact(0.5), friction), friction * G)
    return ball


@case
def out_and_back() -> Motion:
    body = Motion(ZERO, (4.5, 0, 0), pushed((-10, 0, 0)))
    body.change(body.reaches(X, 1.0115, latest=0.45), pushed((-10, 100, 0)), "enter")
    body.change(body.reaches(X, 1.0115, earliest=0.45, latest=1), pushed((-10, 0, 0)), "exit")
    return body


@case
def parachute() -> Motion:
    diver = Motion((0, 0, 1000), ZERO, quadratic_fall(exact(0.25) / 80))
    diver.change(diver.reaches(Z, 500, latest=40), quadratic_fall(mpf(25) / 80), "opens")
    return diver


@case
def pool_on_the_ground() -> Motion:
    braking = exact(0.3) * G
    block = Motion((3, 0, 0), (5, 0, 0), pushed((-braking, 0, 0)))
    block.change(block.reaches(X, 4, latest=1), quadratic_braking(X, braking, 1))
    block.change(block.reaches(VX, 0, latest=1.5), resting)
    return block


@case
def push_holds() -> Motion:
    block = Motion(ZERO, (3, 0, 0), COASTING)
    block.slide_to_rest(0, 3.5 + exact(0.3) * G)
    return block


@case
def quad_fall() -> Motion:
    return Motion((0, 0, 1000), ZERO, quadratic_fall(exact(0.25) / 80))


@case
def quad_up_down() -> Motion:
    drag = exact(0.0013) / exact(0.145)
    ball = Motion(ZERO, (0, 0, 40), quadratic_braking(Z, G, drag))
    ball.change(ball.reaches(VZ, 0, latest=4), quadratic_fall(drag), "apex")
    return ball


@case
def ramp_breakaway() -> Motion:
    """The push, 2 t for each kilogram, has reached the static limit when the block slips."""
    limit = exact(0.5) * G
    block = Motion(ZERO, ZERO, resting)
    block.change(limit / 2, pushed((limit - exact(0.3) * G, 0, 0), jerk=(2, 0, 0)), "slip")
    return block


@case
def slide_sideways_force() -> Motion:
    """Let w be the tangent of half the angle from the push to the velocity, and k the friction over
    the push. Then vx = v0 w^k, vy = vx (1 - w^2) / 2w and dt = -speed dw / (push w), as w falls
    from 1 to 0. Each integral is a sum of powers of w."""
    v0, push = mpf(5), 2
    k = exact(0.3) * G / push

    def integral(w: Real, power: Real) -> Real:
        return (1 - w**power) / power

    def time(w: Real) -> Real:
        return v0 / (2 * push) * (integral(w, k - 1) + integral(w, k + 1))

    def curve(_: State, t: Real) -> State:
        w = root(lambda w: time(w) - t, 0, 1) if t < time(0) else mpf(0)
        return [v0**2 / (2 * push) * (integral(w, 2 * k - 1) + integral(w, 2 * k + 1)),
                v0**2 / (4 * push) * (integral(w, 2 * k - 2) - integral(w, 2 * k + 2)), 0,
                v0 * w**k, v0 * w**(k - 1) * (1 - w**2) / 2, 0]
    block = Motion(ZERO, (v0, 0, 0), curve)
    block.note("stick", time(0))
    return block


@case
def slide_to_stop() -> Motion:
    block = Motion(ZERO, (5, 0, 0), COASTING)
    block.slide_to_rest(0, exact(0.3) * G)
    return block


@case
def speed_bump() -> Motion:
    block = Motion(ZERO, (5, 0, 0), pushed((-exact(0.1) * G, 0, 0)))
    block.change(block.reaches(X, 2, latest=1), pushed((-exact(0.8) * G, 0, 0)))
    block.slide_to_rest(block.reaches(X, 2.2, latest=1), exact(0.1) * G)
    return block


@case
def sphere_graze() -> Motion:
    shot = Motion((-5.1, 0.9999, 0.319), (20, 0, 0), FALLING)

    def gap(t: Real) -> Real:
        return norm(shot.at(t)[:3]) - 1
    shot.change(root(gap, 0.2, 0.255), linear_drag(100), "enter")
    shot.change(root(gap, 0.255, 0.26), FALLING, "exit")
    return shot


@case
def spring_coulomb() -> Motion:
    """Each half swing is harmonic, about the point where the spring balances sliding friction."""
    frequency, t = 5, mpf(0)
    block = Motion((1, 0, 0), ZERO, resting)
    while frequency**2 * abs(x := block.at(t)[X]) > exact(0.25) * G:
        block.change(t, swinging(frequency, sign(x) * exact(0.2) * G / frequency**2))
        t += pi / frequency
    block.change(t, resting, "stick")
    return block


@case
def stiff_linear_1e6() -> Motion:
    return Motion((0, 0, 1), (10, 5, 0), linear_drag(10**6, wind=(1, 0, 0)))


@case
def stiff_linear_gust() -> Motion:
    """vx' = c (sin 3t - vx)"""
    c = mpf(10000)

    def gust(start: State, t: Real) -> State:
        state, gain, left = linear_drag(c)(start, t), c / (c**2 + 9), exp(-c * t)
        state[VX] = gain * (c * sin(3 * t) - 3 * cos(3 * t) + 3 * left)
        state[X] = (1 - cos(3 * t)) / 3 - state[VX] / c
        return state
    return Motion((0, 0, 1), ZERO, gust)


@case
def stop_on_impact() -> Motion:
    part = 20 / sqrt(2)
    shot = Motion(ZERO, (part, 0, part), FALLING)
    shot.note("passed_ten", 10 / part)
    shot.note("apex", part / G)
    shot.end = 2 * part / G
    return shot


@case
def thin_slab() -> Motion:
    shot = Motion((0, 0, 10), (0, 0, -300), FALLING)
    shot.change(shot.reaches(Z, 0.01, latest=1), quadratic_fall(50), "enter")
    shot.change(shot.reaches(Z, 0, latest=1), FALLING, "exit")
    return shot


def answers(motion: Motion, duration: float, expectation: dict[str, Any]) -> dict[str, float]:
    if "event" in expectation:
        t = motion.events[expectation["event"]][expectation.get("nth", 1) - 1]
    elif expectation["at"] == "end":
        t = motion.end or exact(duration)
    else:
        t = exact(expectation["at"])
    state = motion.at(t)
    columns = dict(zip(("x", "y", "z", "vx", "vy", "vz"), state), t=t, speed=norm(state[3:]))
    # Anything smaller is what 40 digits have left of a zero.
    return {name: float(columns[name]) if abs(columns[name]) > 1e-25 else 0.0
            for name in expectation["values"]}


def regenerated(path: Path) -> str:
    """The case's text. Each expectation has a line to itself, and only a wrong one is touched."""
    text = path.read_text()
    scenario, motion = json.loads(text), CASES[path.stem]()
    for stored in scenario["expect"]:
        if "values" not in stored:
            continue
        right = {**stored, "values": answers(motion, scenario["duration"], stored)}
        if right == stored:
            continue
        if json.dumps(stored) not in text:
            sys.exit(f"{path}: write this on one line, as it is here: {json.dumps(stored)}")
        text = text.replace(json.dumps(stored), json.dumps(right))
    return text


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true", help="rewrite the values that differ")
    parser.add_argument("folder", nargs="?", type=Path, default=FOLDER, help="where the cases are")
    arguments = parser.parse_args()
    paths = sorted(arguments.folder.glob("*.json"))
    if unmatched := {path.stem for path in paths} ^ set(CASES):
        sys.exit(f"each case needs a file and a function: {', '.join(sorted(unmatched))}")
    stale = {path: text for path in paths if (text := regenerated(path)) != path.read_text()}
    for path, text in stale.items():
        print(f"{path.name}: {'updated' if arguments.update else 'its values differ'}")
        if arguments.update:
            path.write_text(text)
    return 1 if stale and not arguments.update else 0


if __name__ == "__main__":
    sys.exit(main())
