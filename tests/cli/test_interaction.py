"""Bodies that act on one another: gravitation, pair forces, links and dotted names."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import solve_ivp

from program import events, refusal, run, trajsim

INTEGRATORS = ["accurate", "semi_implicit_euler", "euler", "verlet", "rk4"]
STEPS = [1, 0.1, "1/60"]
GRAVITATION = {"type": "gravitation", "constant": 1}


def space(*bodies, **more):
    named = [{"name": name, **body} for name, body in zip("abcdefgh", bodies)]
    return {"dt": 0.1, "duration": 4, "gravity": 0, "bodies": named, **more}


def at(x, y=0, vx=0, vy=0, **more):
    return {"position": [x, y, 0], "velocity": [vx, vy, 0], **more}


def spring(*bodies, **more):
    return {"type": "spring", "bodies": list(bodies), "stiffness": 1, **more}


def ends(scenario, *columns):
    """Each body's last row."""
    options = ["--columns", ",".join(["t", "body", *columns])] if columns else []
    return {row["body"]: row for row in run(scenario, "--final", *options)}


@pytest.mark.parametrize("far", [0, 1e6])
def test_a_binary_comes_round_wherever_it_is(far):
    # A relative orbit with a = 1 and e = 0.9 takes 2 pi.
    speed = math.sqrt(19)
    scenario = space(at(far, mass=0.75, vy=-speed / 4), at(far + 0.1, mass=0.25, vy=speed * 3 / 4),
                     forces=[GRAVITATION], duration=math.pi, dt=1)
    assert ends(scenario, "a.distance")["b"]["a.distance"] == approx(1.9, rel=1e-6)


def test_sources_feel_nothing_of_those_that_are_not():
    scenario = space(at(0), at(1, vy=1), forces=[{**GRAVITATION, "sources": ["a"]}])
    last = ends(scenario, "x", "y", "total_energy")
    assert (last["a"]["x"], last["b"]["x"]) == approx((0, math.cos(4)), abs=1e-8)
    assert last["a"]["total_energy"] == approx(-0.5)


@pytest.mark.parametrize("far", [0, 1000])
@pytest.mark.parametrize("miss", [0, 1e-9])
def test_points_that_fall_into_each_other_are_named(far, miss):
    scenario = space(at(far - 1), at(far + 1, vy=miss), forces=[GRAVITATION])
    message = refusal(scenario, "--final", status=3)
    assert '"a"' in message and '"b"' in message and "at t=2.22144" in message


def test_a_deep_pass_keeps_its_energy():
    scenario = space(at(-1), at(1, vy=2e-3), forces=[GRAVITATION])
    assert ends(scenario, "total_energy")["a"]["total_energy"] == approx(2e-6 - 0.5, rel=1e-5)


def test_a_fast_pass_is_felt_however_weak_it_is_from_afar():
    weak = {"type": "gravitation", "constant": 1e-9}
    scenario = space(at(0, fixed=True), at(-1234, 1e-6, vx=1000), forces=[weak], dt=4)
    assert ends(scenario)["b"]["vy"] == approx(-2e-9 / (1e-6 * 1000), rel=1e-3)


@pytest.mark.parametrize("dt", STEPS)
@pytest.mark.parametrize("miss", [0.003, 0.00999])
def test_a_pass_through_a_small_cutoff_is_felt(miss, dt):
    push = {"type": "pair", "value": 1e-3, "cutoff": 0.01}
    scenario = space(at(0, fixed=True), at(-12.34, miss, vx=10), forces=[push], dt=dt)
    kick = 1e-3 / 10 * 2 * miss * math.acosh(0.01 / miss)
    assert ends(scenario)["b"]["vy"] == approx(kick, rel=1e-3)


def test_a_narrow_shell_in_a_pair_formula_is_felt():
    shell = {"type": "pair", "value": "exp(-((distance - 3) / 1e-3)^2) / 1e-3"}
    scenario = space(at(0, fixed=True), at(1, vx=1), forces=[shell], dt=4)
    assert ends(scenario)["b"]["vx"] == approx(math.sqrt(1 + 2 * math.sqrt(math.pi)))


def test_a_pair_sees_the_other_body_and_the_rate():
    # Equal and opposite drags along the line: the relative speed decays at 6 (1 + 1/2).
    drag = {"type": "pair", "value": "-charge * other.charge * distance_rate"}
    scenario = space(at(0, properties={"charge": 2}), at(1, vx=3, mass=2, properties={"charge": 3}),
                     forces=[drag], duration=0.2)
    assert ends(scenario)["b"]["vx"] == approx(2 + math.exp(-1.8))


def gas(count, cutoff, **more):
    atoms = {"name": "atom", "count": count,
             "position": ["1.1 * (i % 6)", "1.1 * (floor(i / 6) % 6)", "1.1 * floor(i / 36)"],
             "velocity": ["normal(0, 2)", "normal(0, 2)", "normal(0, 2)"]}
    law = {"type": "pair", "potential": "4 * (distance^-12 - distance^-6)", "cutoff": cutoff}
    return {"dt": 0.005, "gravity": 0, "forces": [law], "bodies": [atoms], **more}


@pytest.mark.parametrize("integrator, count, steps", [("verlet", 400, 200), ("accurate", 72, 3)])
def test_cell_lists_give_the_bytes_of_all_pairs(integrator, count, steps):
    # A cutoff that reads the pair gets no cells.
    outputs = [run(gas(count, cutoff, integrator=integrator, steps=steps), "--final")
               for cutoff in (2, "2 + 0 * other.radius")]
    tolerance = 1e-9 if integrator == "accurate" else 0
    assert outputs[0] == [approx(row, rel=0, abs=tolerance) for row in outputs[1]]


@pytest.mark.parametrize("integrator", ["accurate", "verlet"])
def test_threads_share_an_island_and_change_no_byte(integrator):
    scenario = gas(300, 3, integrator=integrator, steps=1, dt=1e-5)
    scenario["forces"].append(GRAVITATION)
    outputs = {trajsim("run", "-", "--threads", threads, "--columns", "x,vx,total_energy",
                       stdin=scenario).stdout for threads in (1, 2, 5)}
    assert len(outputs) == 1


def test_a_plain_step_takes_all_forces_before_any_body_moves():
    scenario = space(at(0), at(3, mass=2), links=[spring("a", "b", length=1)], dt=0.5,
                     duration=0.5, integrator="semi_implicit_euler")
    assert [row["x"] for row in ends(scenario).values()] == [0.5, 2.75]


def test_a_chain_has_its_normal_modes():
    count = 20
    beads = {"name": "bead", "count": count,
             "position": [f"i + 1 + 0.1 * sin(3 * pi * (i + 1) / {count + 1})", 0, 0]}
    scenario = space(beads, at(count + 1, fixed=True), duration=10,
                     links=[spring("bead", "b", anchor=[0, 0, 0], length=1)])
    angle = 3 * math.pi / (count + 1)
    swing = 0.1 * math.cos(20 * math.sin(angle / 2))
    assert [row["x"] for row in ends(scenario).values()][:count] == approx(
        [k + swing * math.sin(angle * k) for k in range(1, count + 1)], abs=1e-8)


def test_a_tension_is_that_of_the_piece_which_ends_at_the_body():
    scenario = space(at(0), at(2), at(2.5), at(9), duration=0,
                     links=[spring("a", "b", "c", name="coil", length=1)])
    assert [row["coil_tension"] for row in ends(scenario, "coil_tension").values()] == [
        1, 1, -0.5, 0]


@pytest.mark.parametrize("stiffness, damping", [(1e9, 1e5), (1e12, 1e7), (1e10, 0)])
def test_a_stiff_spring_swings_as_a_pendulum_and_does_not_stall(stiffness, damping):
    scenario = space({"position": [1, 0, 0]}, gravity=10, duration=2,
                     links=[spring("a", anchor=[0, 0, 0], stiffness=stiffness, damping=damping)])
    angle = solve_ivp(lambda t, s: [s[1], -10 * math.sin(s[0])], (0, 2), [math.pi / 2, 0],
                      rtol=1e-12, atol=1e-12).y[0, -1]
    assert ends(scenario)["a"]["x"] == approx(math.sin(angle), abs=1e-6)


def test_a_stiff_chain_moves_as_one():
    beads = {"name": "bead", "count": 200, "position": ["i", 0, 0]}
    pull = {"type": "force", "bodies": ["bead.199"], "value": [200, 0, 0]}
    scenario = space(beads, forces=[pull], links=[spring("bead", stiffness=1e10, damping=1e8)])
    assert ends(scenario)["bead.0"]["x"] == approx(8, abs=1e-5)


def test_stiff_springs_written_with_names_do_not_stall():
    pulls = [{"type": "force", "bodies": [own],
              "value": [f"1e10 * ({other}.x - x) + 1e7 * ({other}.vx - vx)", 0, 0]}
             for own, other in ("ab", "ba")]
    last = ends(space(at(0, vx=4), at(0, mass=3), forces=pulls))
    assert (last["a"]["x"], last["b"]["vx"]) == approx((4, 1))


@pytest.mark.parametrize("dt", STEPS)
def test_a_damped_rope_never_pushes(dt):
    def slope(t, state):
        x, v = state
        return [v, -max(0, 50 * (x - 1) + 4 * v) if x > 1 else 0]
    rope = {"type": "rope", "anchor": [0, 0, 0], "bodies": ["a"], "length": 1, "stiffness": 50,
            "damping": 4}
    true = solve_ivp(slope, (0, 1), [1, 2], rtol=1e-12, atol=1e-12, max_step=0.01).y[:, -1]
    last = ends(space(at(1, vx=2), links=[rope], dt=dt, duration=1))["a"]
    assert (last["x"], last["vx"]) == approx(true, abs=1e-8)


@pytest.mark.parametrize("dt", STEPS)
def test_a_path_drives_a_spring(dt):
    scenario = space({"path": ["sin(2 * t)", 0, 0]}, at(5), links=[spring("a", "b")], dt=dt)
    assert ends(scenario)["b"]["x"] == approx(5 + (2 * math.sin(4) - math.sin(8)) / 3)


@pytest.mark.parametrize("dt", STEPS)
def test_a_source_loses_mass(dt):
    pull = {"type": "pair", "value": "-other.mass", "bodies": ["b"], "sources": ["a"]}
    scenario = space(at(100, mass="10 - min(t, 2.5)"), at(0), forces=[pull], dt=dt)
    assert ends(scenario)["b"]["vx"] == approx(25 - 2.5**2 / 2 + 7.5 * 1.5)


@pytest.mark.parametrize("dt", STEPS)
def test_bodies_join_an_island_and_leave_it_between_rows(dt):
    push = {"type": "pair", "value": 1, "bodies": ["a"], "sources": ["puff"]}
    puff = {"name": "puff", "position": [-1, 0, 0], "rate": 1.3, "from": 0.13, "until": 2,
            "lifetime": 0.91}
    assert ends(space(at(0), forces=[push], emitters=[puff], dt=dt))["a"]["vx"] == approx(3 * 0.91)


def test_a_piece_ends_with_either_body():
    scenario = space(at(0, fixed=True, lifetime=0.55), at(2), links=[spring("a", "b", length=1)])
    assert ends(scenario)["b"]["vx"] == approx(-math.sin(0.55))


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_a_body_that_has_ended_keeps_its_last_values(integrator):
    chase = {"type": "acceleration", "bodies": ["b"], "from": 2, "value": ["a.x + a.vx", 0, 0]}
    scenario = space(at(0, vx=2, lifetime=1), at(0), at(0), forces=[chase], dt=0.125,
                     integrator=integrator)
    last = ends(scenario, "vx", "a.x")
    assert last["b"]["vx"] == approx(8, abs=1e-12 if integrator == "accurate" else 0.3)
    assert last["c"]["a.x"] == 2


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_the_events_of_one_instant_read_the_state_before_any_set(integrator):
    swaps = [{"name": own, "bodies": [own], "when": "a.x > b.x", "set": {"vx": f"{other}.vx"}}
             for own, other in ("ab", "ba")]
    last = ends(space(at(0, vx=3), at(1, vx=1), events=swaps, integrator=integrator))
    assert (last["a"]["vx"], last["b"]["vx"]) == (1, 3)


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_one_bodys_set_is_news_to_another(integrator):
    chain = [{"name": "kick", "bodies": ["a"], "when": "t >= 1", "set": {"vx": 2}},
             {"name": "answer", "bodies": ["b"], "when": "a.vx > 1"},
             {"name": "meet", "bodies": ["b"], "when": "a.x == x", "repeat": True}]
    log = events(space(at(0), at(3.05), events=chain, integrator=integrator))
    assert [(row["event"], row["t"]) for row in log] == [
        ("kick", 1), ("answer", 1), ("meet", approx(2.525, abs=0.08))]


@pytest.mark.parametrize("dt", STEPS)
def test_a_block_sticks_to_a_cart_that_speeds_up(dt):
    forces = [{"type": "acceleration", "bodies": ["a"], "value": ["t", 0, 0]},
              {"type": "acceleration", "bodies": ["b"], "value": ["3 * sign(a.vx - vx)", 0, 0]}]
    assert ends(space(at(0, vx=1), at(0), forces=forces, dt=dt))["b"]["vx"] == approx(5.5 + 3)


@pytest.mark.parametrize("integrator, time", [("accurate", math.sqrt(0.4)), ("verlet", 0.7)])
def test_columns_see_the_others_at_a_last_row_and_at_an_event(integrator, time):
    expect = [{"event": "impact", "values": {"b.x": 3 * time, "px": 6}}]
    scenario = space({"position": [0, 0, 2]}, {"position": [0, 0, 99], "velocity": [3, 0, 0],
                                               "mass": 2},
                     gravity=10, ground={}, integrator=integrator, expect=expect,
                     events=[{"name": "lands", "on": "impact", "stop": True}],
                     output={"columns": ["body", "b.x", "px=total(mass * vx)", "n=total(1)"]})
    assert [(row["b.x"], row["n"]) for row in run(scenario, "--final")] == approx(
        [(approx(3 * time), 2), (approx(12), 1)])
    trajsim("check", "-", stdin=scenario)


def test_totals_nest():
    spread = "spread=total(mass * (x - total(mass * x) / total(mass))^2)"
    assert ends(space(at(0), at(4, mass=3)), spread)["a"]["spread"] == 12


def test_total_energy_has_every_potential_that_always_acts():
    forces = [{"type": "spring", "stiffness": 2, "bodies": ["a"]},
              {"type": "attractor", "strength": 3, "min_distance": 1.5},
              {**GRAVITATION, "max_distance": 2},
              {"type": "pair", "potential": "exp(-distance)", "cutoff": 2.5}]
    scenario = space(at(1, vy=1), at(-2, vy=-1, mass=2), forces=forces, gravity=1,
                     links=[spring("a", "b", length=1)])
    energies = [row["total_energy"] for row in run(scenario, "--columns", "total_energy")]
    start = 1.5 + 1 + (-2 - 3 / 1.5**2 * 0.5) - 3 + (-1 + 0.5) + 2
    assert energies == approx([start] * len(energies), rel=1e-7)


@pytest.mark.parametrize("integrator", ["accurate", "rk4"])
def test_other_islands_and_the_output_change_no_byte(integrator):
    links = [spring("a", "b", length=1), spring("c", "d", length=1, stiffness=900)]
    both = space(at(0, vy=1), at(2), at(5), at(7, vy=3, lifetime=1.23), at(9, vx=1), links=links,
                 integrator=integrator)
    alone = {**both, "bodies": both["bodies"][:2], "links": links[:1]}
    assert run(both, "--body", "a", "--every", 40, "--columns", "x,vy,n=total(1)")[-1] == {
        **run(alone, "--body", "a", "--columns", "x,vy")[-1], "n": 4}


def test_the_runs_of_a_sweep_never_see_each_other():
    puff = {"position": [0, 3, 0], "rate": 1, "lifetime": 1.5, "mass": 0.1}
    scenario = space(at(0), at("far", vy=1), forces=[{**GRAVITATION, "min_distance": 0.3}],
                     emitters=[puff], parameters={"far": 1}, links=[spring("a", "b")])
    options = ["--columns", "x,total_energy", "--body", "b"]
    swept = trajsim("sweep", "-", "--vary", "far=1:3:0.5", *options, stdin=scenario).stdout
    for line, far in zip(swept.splitlines()[1:], np.arange(1, 3.1, 0.5), strict=True):
        single = trajsim("run", "-", "--final", "--set", f"far={far}", *options, stdin=scenario)
        assert single.stdout.splitlines()[1] in line


PAIR = {"type": "pair", "value": 1}


@pytest.mark.parametrize("more, message", [
    ({"gravity": None, "forces": [GRAVITATION]}, 'must give "gravity"'),
    ({"forces": [{"type": "pair"}]}, 'either "value" or "potential"'),
    ({"forces": [{**PAIR, "value": "other.charge"}]}, 'no variable or property "charge"'),
    ({"forces": [{**PAIR, "sources": ["z"]}]}, 'there is no body "z"'),
    ({"forces": [{"type": "force", "value": ["other.x", 0, 0]}]}, "have an other body"),
    ({"forces": [{"type": "force", "value": ["total(x)", 0, 0]}]}, "only for columns"),
    ({"forces": [{"type": "force", "value": ["c.x", 0, 0]}]}, "as in c.0.x"),
    ({"forces": [{"type": "force", "value": ["puff.0.x", 0, 0]}]}, "not an emitted one"),
    ({"gravity": "a.x"}, "only forces, events, columns and expectations"),
    ({"forces": [{"type": "pair", "potential": "distance < 1 ? 10 : 0"}]}, "must not jump"),
    ({"forces": [{"type": "pair", "potential": "(x - other.x)^2"}]}, 'only through "distance"'),
    ({"forces": [{"type": "pair", "potential": "b.distance"}]}, 'only through "distance"'),
    ({"forces": [{**PAIR, "value": "distance"}], "parameters": {"distance": 1}}, "rename yours"),
    ({"forces": [{**GRAVITATION, "constant": "distance"}]}, 'use a "pair"'),
    ({"links": [spring("a")]}, "needs two bodies"),
    ({"links": [spring("a", "a")]}, "to itself"),
    ({"links": [spring("a", "puff")]}, "emitted bodies have no links"),
    ({"links": [spring("a", "b", stiffness="t")]}, "use a parameter"),
    ({"bodies": [at(0, vx=1, fixed=True)]}, "a fixed body never moves")])
def test_a_mistake_is_named(more, message):
    scenario = space(at(0), at(1), {"count": 2}, emitters=[{"name": "puff", "rate": 1}])
    scenario = {key: value for key, value in {**scenario, **more}.items() if value is not None}
    assert message in refusal(scenario)


def test_predict_refuses():
    done = trajsim("predict", "-", stdin=space(at(0), at(1), forces=[PAIR]), status=2)
    assert "no closed form" in done.stderr


@pytest.mark.parametrize("force", [GRAVITATION, {"type": "attractor", "strength": 1}])
def test_a_body_cannot_leave_a_point_that_attracts_it(force):
    message = refusal(space(at(0, vx=1), at(0), forces=[force]), "--final", status=3)
    assert "singular" in message or "not a finite number" in message


@pytest.mark.parametrize("dt", STEPS)
@pytest.mark.parametrize("forces", [
    [{"type": "pair", "value": "-3 * sign(distance_rate)"}],
    [{"type": "force", "bodies": [own], "value": [f"-3 * sign(vx - {other}.vx)", 0, 0]}
     for own, other in ("ab", "ba")]])
def test_dry_friction_between_two_bodies_makes_them_one(forces, dt):
    last = ends(space(at(5, vx=4), at(0, mass=3), forces=forces, dt=dt))
    assert [last[name][column] for name in "ab" for column in ("x", "vx")] == approx(
        [10.5, 1, 3.5, 1], abs=1e-7)


@pytest.mark.parametrize("rebound", [0, 0.5])
def test_two_bodies_that_events_keep_apart_do_not_sink_through(rebound):
    blows = [{"name": own, "bodies": [own], "when": f"{other}.distance < 1", "repeat": True,
              "set": {"vx": f"(vx + {other}.vx + {rebound} * ({other}.vx - vx)) / 2"}}
             for own, other in ("ab", "ba")]
    push = {"type": "force", "bodies": ["a"], "value": [2, 0, 0]}
    scenario = space(at(0), at(2), events=blows, forces=[push], duration=6)
    assert "cannot keep the body" in refusal(scenario, "--final", status=3)


def test_a_pulse_in_another_bodys_mass_is_felt():
    feel = {"type": "acceleration", "bodies": ["b"], "value": ["a.mass - 1", 0, 0]}
    scenario = space(at(0, mass="1 + 1000 * exp(-((t - 2.345) / 0.001)^2)"), at(0), forces=[feel],
                     dt=1)
    assert ends(scenario)["b"]["vx"] == approx(math.sqrt(math.pi))


def test_a_pair_counts_once_however_it_is_written():
    forces = [{**GRAVITATION, "bodies": [own], "sources": [other]} for own, other in ("ab", "ba")]
    assert ends(space(at(0), at(2), forces=forces, duration=0), "total_energy")["a"][
        "total_energy"] == -0.5


@pytest.mark.parametrize("dt", STEPS)
def test_the_ends_of_a_spring_may_touch(dt):
    last = ends(space(at(7), at(9), links=[spring("a", "b", length=1)], dt=dt), "a.distance")
    assert last["b"]["a.distance"] == approx(1 + math.cos(4 * math.sqrt(2)), abs=1e-6)


def test_an_equality_on_another_body_fires_once_at_its_impact():
    watch = {"name": "lands", "bodies": ["b"], "when": "a.z == 0", "repeat": True}
    scenario = space({"position": [0, 0, 5]}, {"position": [0, 0, 99]}, events=[watch], gravity=10,
                     ground={"restitution": 1})
    assert [row["t"] for row in events(scenario) if row["event"] == "lands"] == approx([1, 3])


@pytest.mark.parametrize("sun", [{"fixed": True}, {"path": ["0.1 * sin(t)", 0, 0]}])
def test_bodies_round_a_source_that_they_cannot_move_keep_their_own_clocks(sun):
    forces = [{**GRAVITATION, "sources": ["c"]}]
    options = ["--body", "b", "--columns", "x,vy,n=total(1),c.x"]
    crowded = run(space(at(0.3, vy=1.5), at(1, vy=1), sun, forces=forces), *options)
    alone = run(space({"count": 0}, at(1, vy=1), sun, forces=forces), *options)
    assert crowded == [{**row, "n": 3} for row in alone]


def test_a_column_may_name_a_body_that_no_force_does():
    follow = {"type": "acceleration", "bodies": ["c"], "value": ["a.x", 0, 0]}
    last = ends(space(at(1, lifetime=1), at(2), at(0), forces=[follow]), "vx", "b.x")["c"]
    assert (last["vx"], last["b.x"]) == approx((4, 2))


def test_a_name_of_the_users_own_hides_a_new_column():
    assert ends(space(at(0), parameters={"total_energy": 7}), "total_energy")["a"][
        "total_energy"] == 7


@pytest.mark.parametrize("dt", STEPS)
def test_two_bodies_that_friction_has_made_one_speed_up_together(dt):
    forces = [{"type": "acceleration", "bodies": ["a"], "value": ["-sign(vx - b.vx)", 0, 0]},
              {"type": "acceleration", "bodies": ["b"], "value": ["0.25 - sign(vx - a.vx)", 0, 0]}]
    last = ends(space(at(0, vx=4), at(0), forces=forces, dt=dt))
    assert [last[name]["vx"] for name in "ab"] == approx([2.5, 2.5], abs=1e-7)
