"""Between rows, plain steps are checked only now and then. Nothing that is written may show it."""

import pytest
from program import trajsim

PLAIN = ["semi_implicit_euler", "euler", "verlet", "rk4"]
DRAG = {"type": "quadratic_drag", "coefficient": 0.01, "wind": [1, 0, 0]}


def outcome(forces, integrator, *options):
    scenario = {"dt": 0.01, "steps": 1500, "integrator": integrator, "forces": forces,
                "bodies": [{"name": "b", "count": 7, "mass": "1 + i", "velocity": [9, "i", 20]},
                           {"name": "brief", "lifetime": 6.005}]}
    return trajsim("run", "-", *options, stdin=scenario, status=None)


@pytest.mark.parametrize("integrator", PLAIN)
@pytest.mark.parametrize("forces", [
    [], [DRAG], [DRAG, {"type": "spring", "stiffness": "2 + sin(t)"}]])
def test_sparse_rows_are_those_of_every_step(forces, integrator):
    dense = outcome(forces, integrator).stdout.splitlines()
    sparse = outcome(forces, integrator, "--every", 700).stdout.splitlines()
    assert len(sparse) > 25 and set(sparse) <= set(dense)


@pytest.mark.parametrize("integrator", PLAIN)
@pytest.mark.parametrize("force, status, words", [
    ({"type": "force", "value": ["sqrt(12.34 - i - t)", 0, 0]}, 3, '"b.6" at t=6.3'),
    ({"type": "linear_drag", "coefficient": "i == 3 && t > 7.77 ? 101 : 1"}, 0, '"b.3" at t=7.7'),
])
def test_messages_name_the_same_body_and_step(force, status, words, integrator):
    dense, sparse = (outcome([force], integrator, *more) for more in ([], ["--final"]))
    assert dense.returncode == sparse.returncode == status
    assert dense.stderr == sparse.stderr and words in sparse.stderr


@pytest.mark.parametrize("integrator", PLAIN)
def test_an_overflow_that_passes_is_still_a_failure(integrator):
    """x + y + vx overflows for part of each swing, though each of them stays finite."""
    scenario = {"dt": 0.01, "steps": 600, "gravity": 0, "integrator": integrator,
                "forces": [{"type": "force", "value": ["-x", 0, 0]}],
                "bodies": [{"position": [0, 1.6e308, 0], "velocity": [1.6e307, 0, 0]}]}
    dense, sparse = (trajsim("run", "-", *more, stdin=scenario, status=3)
                     for more in ([], ["--final"]))
    assert dense.stderr == sparse.stderr
