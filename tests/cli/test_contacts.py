"""Rods, rigid ropes and collisions, against closed forms."""

import math

import pytest
from pytest import approx
from scipy.integrate import solve_ivp

from program import events, refusal, run, trajsim

G = 10
PLAIN = ["semi_implicit_euler", "euler", "verlet", "rk4"]


def body(name, x, z=0, vx=0, vz=0, **more):
    return {"name": name, "position": [x, 0, z], "velocity": [vx, 0, vz], **more}


def ball(name, x, z=0, vx=0, vz=0, **more):
    return body(name, x, z, vx, vz, **{"radius": 0.5, **more})


def link(kind, *bodies, **more):
    return {"type": kind, "name": "line", "bodies": list(bodies), **more}


def world(*bodies, **more):
    return {"dt": 0.25, "duration": 2, "gravity": G, "bodies": list(bodies), **more}


def space(*bodies, **more):
    return world(*bodies, **{"gravity": 0, "collisions": {}, **more})


def final(scenario, columns, *options):
    """Each body's last values of the columns."""
    rows = run(scenario, "--final", "--columns", f"body,{columns}", *options)
    return {row["body"]: [row[name] for name in columns.split(",")] for row in rows}


def log(scenario, *options):
    return [(row["event"], row["body"], row["detail"], approx(row["t"], abs=1e-7))
            for row in events(scenario, *options) if row["event"] != "apex"]


def pull(name, force):
    return {"type": "force", "bodies": [name], "value": [force, 0, 0]}


@pytest.mark.parametrize("order", [1, -1])
def test_a_blow_on_two_balls_at_once_keeps_its_symmetry(order):
    side = math.sqrt(0.75)
    balls = [ball("cue", -1, vx=1), ball("up", side, 0.5), ball("down", side, -0.5)]
    found = final(space(*balls[::order]), "vx,vz")
    assert found["cue"] == approx([-0.2, 0], abs=1e-9)
    assert found["up"] == approx([0.6, 0.4 * side], abs=1e-9)
    assert found["down"] == approx([0.6, -0.4 * side], abs=1e-9)


def test_a_blow_on_a_dumbbell_is_shared_by_its_rod():
    scenario = space(ball("cue", -1.5, vx=3), ball("near", 0), ball("far", 2),
                     links=[link("rod", "near", "far")])
    assert final(scenario, "vx") == {"cue": approx([-1]), "near": approx([2]), "far": approx([2])}


def test_a_starting_velocity_is_shared_out_and_a_set_one_too():
    scenario = world(body("a", 0, vx=4), body("b", 1, mass=3), gravity=0,
                     links=[link("rod", "a", "b")],
                     events=[{"name": "kick", "when": "t >= 1", "bodies": ["b"], "set": {"vx": 5}}])
    speeds = [row["vx"] for row in run(scenario, "--body", "a")]
    assert speeds == approx([1] * 4 + [4] * 5)


@pytest.mark.parametrize("integrator", ["accurate", *PLAIN])
def test_only_the_bodies_named_collide(integrator):
    scenario = space(ball("a", 0, vx=1), ball("b", 1.6), ball("ghost", 1.2, 0.1),
                     collisions={"bodies": ["a", "b"]}, integrator=integrator)
    assert final(scenario, "vx") == {"a": [0], "b": [1], "ghost": [0]}


@pytest.mark.parametrize("integrator", ["accurate", "verlet"])
def test_a_collision_reads_the_other_body_before_any_set(integrator):
    swap = {"name": "swap", "on": "collide", "set": {"tag": "other.tag", "met": "other.vx"}}
    scenario = space(ball("a", 0, vx=1, properties={"tag": 1, "met": 9}),
                     ball("b", 1.6, vx=-1, properties={"tag": 2, "met": 9}),
                     events=[swap], integrator=integrator)
    assert final(scenario, "tag,met") == {"a": [2, -1], "b": [1, 1]}


def test_a_detail_picks_the_other_body():
    scenario = space(ball("cue", 0, vx=2), {"name": "pin", "count": 2, "radius": 0.5,
                                            "position": ["2 + 2 * i", 0, 0]},
                     events=[{"name": "out", "on": "collide", "detail": "pin.0", "stop": True}])
    assert log(scenario) == [("collide", "cue", "pin.0", 0.5), ("out", "cue", "pin.0", 0.5),
                             ("collide", "pin.0", "cue", 0.5), ("collide", "pin.0", "pin.1", 1),
                             ("collide", "pin.1", "pin.0", 1), ("out", "pin.1", "pin.0", 1)]


@pytest.mark.parametrize("integrator", ["accurate", "verlet"])
def test_a_collision_is_logged_with_all_bodies_as_they_were(integrator):
    scenario = space(ball("a", 0, vx=1), ball("b", 1.6, mass=3), integrator=integrator)
    scenario["expect"] = [{"event": "collide", "body": name, "holds": "total(mass * vx) == 1"}
                          for name in "ab"]
    trajsim("check", "-", stdin=scenario)


def test_a_scenarios_own_event_may_be_called_collide():
    scenario = world(body("a", 0), events=[{"name": "collide", "when": "t >= 1", "stop": True}],
                     expect=[{"event": "collide", "values": {"t": 1}}])
    trajsim("check", "-", stdin=scenario)


@pytest.mark.parametrize("integrator", ["accurate", "verlet"])
def test_spheres_that_start_inside_each_other_meet_only_after_they_part(integrator):
    scenario = space(ball("host", 0), ball("guest", 0.2, vx=2), integrator=integrator, dt=0.01,
                     walls=[{"point": [2.5, 0, 0], "normal": [-1, 0, 0]}])
    assert '"host" and "guest" overlap at t=0' in trajsim("run", "-", stdin=scenario).stderr
    assert final(scenario, "vx") == {"host": [-2], "guest": [0]}


def test_spheres_can_part_and_meet_again_within_one_step():
    scenario = world(ball("rock", 0, fixed=True), ball("pea", 0, vz=6), collisions={}, dt=2)
    assert log(scenario)[0] == ("collide", "rock", "pea", 1)


def test_a_sphere_that_swells_into_another_passes_through_it():
    scenario = space(ball("a", 0), ball("b", 1.5),
                     events=[{"name": "grow", "when": "t >= 1", "set": {"radius": 1}}])
    assert "overlap at t=1" in trajsim("run", "-", stdin=scenario).stderr
    assert final(scenario, "x") == {"a": [0], "b": [1.5]}


def test_a_path_strikes_as_if_its_mass_were_infinite():
    scenario = space(ball("bat", 0, path=["sin(t)", 0, 0]), ball("a", 1.5))
    speed = 2 * math.cos(math.pi / 6)
    assert final(scenario, "x")["a"] == approx([1.5 + speed * (2 - math.pi / 6)], abs=1e-8)


def test_added_mass_counts_in_a_collision():
    water = {"type": "fluid", "density": 6 / math.pi, "drag_coefficient": 0, "bodies": ["b"],
             "added_mass": 0.5}
    found = final(space(ball("a", 0, vx=1), ball("b", 1.5, mass=2.5), forces=[water]), "vx")
    assert found == {"a": approx([-0.5]), "b": approx([0.5])}


def test_a_rope_breaks_at_its_tension():
    """From level, the tension is 3 m g cos(angle)."""
    scenario = world(body("bob", 1), links=[link("rope", "bob", anchor=[0, 0, 0])],
                     events=[{"name": "snap", "when": "line_tension > 15", "cut": "line"}])
    (snap,) = [row for row in events(scenario) if row["event"] == "snap"]
    assert snap["z"] == approx(-0.5, abs=1e-8)
    assert final(scenario, "vx,line_tension")["bob"] == approx([snap["vx"], 0])


@pytest.mark.parametrize("integrator", ["accurate", "rk4"])
@pytest.mark.parametrize("kind", [{"type": "rod"}, {"type": "rope"},
                                  {"type": "spring", "stiffness": 20, "length": 0.5}])
def test_any_body_can_cut_a_link_even_as_it_stops(kind, integrator):
    scenario = world(body("bob", 0, -1), body("timer", 5), integrator=integrator,
                     links=[{**link("", "bob", anchor=[0, 0, 0]), **kind}],
                     events=[{"name": "snip", "when": "t >= 1", "bodies": ["timer"],
                              "cut": "line", "stop": True}])
    rows = run(scenario, "--body", "bob", "--columns", "z,line_tension")
    assert [rows[2]["line_tension"], rows[-1]["line_tension"]] == approx([G, 0])
    assert rows[-1]["z"] == approx(-1 - G / 2)


def test_a_chain_parts_where_a_body_ends():
    scenario = world(body("top", 0, -1), body("middle", 0, -2, lifetime=1), body("end", 0, -3),
                     links=[link("rod", "top", "middle", "end", anchor=[0, 0, 0])])
    first = run(scenario, "--columns", "line_tension")[:3]
    assert [row["line_tension"] for row in first] == approx([3 * G, 2 * G, G])
    found = final(scenario, "z,line_tension")
    assert found["top"] + found["end"] == approx([-1, G, -3 - G / 2, 0])


@pytest.mark.parametrize("integrator", PLAIN)
def test_a_plain_rope_catches_a_falling_body(integrator):
    scenario = world(body("bob", 0, -1), links=[link("rope", "bob", anchor=[0, 0, 0], length=2)],
                     integrator=integrator, dt=0.01)
    (taut,) = events(scenario)
    assert (taut["event"], taut["detail"]) == ("taut", "line")
    assert taut["t"] == approx(math.sqrt(2 / G), abs=0.016)
    assert final(scenario, "z,vz,line_tension")["bob"] == approx([-2, 0, G], abs=1e-12)


@pytest.mark.parametrize("kind", ["rod", "rope"])
@pytest.mark.parametrize("heavy", [1, 1000])
def test_joined_blocks_share_their_static_friction(kind, heavy):
    """The pull grows to their whole static friction at t = 1."""
    total = 1 + heavy
    scenario = world(body("front", 1), body("back", 0, mass=heavy),
                     ground={"friction": 0.25, "static_friction": 0.5},
                     links=[link(kind, "back", "front")],
                     forces=[pull("front", f"{5 * total} * t")])
    slips = [entry for entry in log(scenario) if entry[0] == "slip"]
    assert slips == [("slip", "front", "ground", 1), ("slip", "back", "ground", 1)]
    assert final(scenario, "vx") == {"front": approx([5]), "back": approx([5])}


def test_a_block_swings_about_the_one_that_holds_it():
    scenario = world(body("light", 0, 0), {"name": "heavy", "mass": 100, "position": [0, 1, 0]},
                     ground={"friction": 0.5}, links=[link("rod", "heavy", "light")],
                     forces=[pull("light", 8)], duration=0.5)
    swing = solve_ivp(lambda _, s: [s[1], 8 * math.cos(s[0]) - 5], [0, 0.5], [0, 0], rtol=1e-12,
                      atol=1e-14)
    found = final(scenario, "x")
    assert found == {"light": approx([math.sin(swing.y[0][-1])], abs=1e-7), "heavy": [0]}


def test_a_leaning_pair_stands_by_friction_alone():
    scenario = world(body("left", -3), body("top", 0, 4, mass=2), body("right", 3),
                     ground={"friction": 0.4}, links=[link("rod", "left", "top", "right")])
    assert final(scenario, "x,normal_force,friction_force,line_tension")["left"] == approx(
        [-3, 2 * G, 0.75 * G, -1.25 * G])
    scenario["ground"]["friction"] = 0.37
    assert final(scenario, "x")["left"][0] < -3.01


def test_a_stiff_drag_on_one_end_of_a_rod_does_not_stall_it():
    """The dragged end all but stays, and the other swings round it as on a pivot."""
    scenario = world(body("pivot", 0), body("bob", 1), links=[link("rod", "pivot", "bob")],
                     forces=[{"type": "linear_drag", "coefficient": 1e9, "bodies": ["pivot"]}])
    pendulum = world(body("bob", 1), links=[link("rod", "bob", anchor=[0, 0, 0])])
    assert final(scenario, "x,z")["bob"] == approx(final(pendulum, "x,z")["bob"], abs=1e-6)


def test_a_stiff_spring_beside_a_rod_does_not_stall_it():
    stiff = {"type": "spring", "bodies": ["bob", "weight"], "stiffness": 1e10, "damping": 1e6}
    bodies = [body("bob", 1), body("weight", 2)]
    scenario = world(*bodies, links=[link("rod", "bob", anchor=[0, 0, 0]), stiff], duration=1)
    rigid = world(*bodies, links=[link("rod", "bob", "weight", anchor=[0, 0, 0])], duration=1)
    assert final(scenario, "x,z")["weight"] == approx(final(rigid, "x,z")["weight"], abs=1e-6)


def test_dry_friction_written_as_a_formula_stops_a_pendulum():
    scenario = world(body("bob", 0.6, -0.8), links=[link("rod", "bob", anchor=[0, 0, 0])],
                     forces=[pull("bob", "-2 * sign(vx)")], duration=10)
    x, z, speed = final(scenario, "x,z,speed")["bob"]
    assert speed < 1e-8 and abs(x / z) < 2 / G


def test_a_dumbbell_settles_across_a_valley_of_terrain():
    scenario = world(body("a", -0.7, 2), body("b", 1.3, 2), links=[link("rod", "a", "b")],
                     ground={"height": "abs(x)", "friction": 2}, duration=5)
    for x, z, speed in final(scenario, "x,z,speed").values():
        assert [z, speed] == approx([abs(x), 0], abs=1e-9)


def test_two_balls_slide_down_a_crease_together():
    balls = [{"name": name, "radius": 0.5, "position": [0.1, y, 2]}
             for name, y in [("a", 0), ("b", 1.2)]]
    scenario = world(*balls, collisions={"restitution": 0}, duration=5,
                     ground={"height": "abs(x) + 0.5 * abs(y)", "friction": 0.05})
    found = final(scenario, "x,y,z,speed")
    assert math.dist(found["a"][:3], found["b"][:3]) >= 1 - 1e-9
    for x, y, z, _ in found.values():
        assert (z - abs(x) - 0.5 * abs(y)) / 1.5 >= 0.5 - 1e-9


@pytest.mark.parametrize("integrator", PLAIN)
def test_one_ball_with_collisions_is_a_solid_ball(integrator):
    scenario = world(ball("a", 0, 2, vx=3), integrator=integrator, dt=0.01, duration=5,
                     ground={"restitution": 0.6})
    solid = {**scenario, "bodies": [ball("a", 0, 2, vx=3, solid=True)]}
    assert final({**scenario, "collisions": {}}, "x,z,vx")["a"] == approx(
        final(solid, "x,z,vx")["a"], abs=1e-12)


def test_a_plain_stack_stands():
    scenario = world({"name": "b", "count": 3, "radius": 0.5, "position": [0, 0, "0.6 + 1.1 * i"]},
                     collisions={"restitution": 0}, ground={}, dt=0.01, duration=5,
                     integrator="semi_implicit_euler")
    assert [z for z, in final(scenario, "z").values()] == approx([0.5, 1.5, 2.5], abs=1e-3)
    assert len(events(scenario)) < 20


@pytest.mark.parametrize("integrator", ["accurate", "verlet"])
def test_a_gas_keeps_its_energy_and_no_spheres_pass_through_each_other(integrator):
    gas = {"name": "g", "count": 125, "radius": "0.1 + 0.2 * (i == 62)",
           "position": ["i % 5", "floor(i / 5) % 5", "floor(i / 25)"],
           "velocity": ["normal(0, 1)"] * 3}
    scenario = space(gas, dt=0.01, integrator=integrator)
    rows = run(scenario, "--columns", "t,x,y,z,radius,total_energy", "--every", 4)
    assert rows[-1]["total_energy"] == approx(rows[0]["total_energy"], rel=1e-12)
    assert len(events(scenario)) > 10
    for first in range(0, len(rows), 125):
        spheres = [([row[axis] for axis in "xyz"], row["radius"])
                   for row in rows[first:first + 125]]
        assert min(math.dist(p, q) / (r + s) for index, (p, r) in enumerate(spheres)
                   for q, s in spheres[:index]) > 1 - 1e-9


def test_a_distant_bullet_does_not_end_a_balls_bouncing():
    scenario = world(ball("a", 0, 0.011, radius=0.01), ball("bullet", 5, 1000, vx=1e5),
                     collisions={}, ground={"restitution": 0.9})
    (stick,) = [row["t"] for row in events(scenario) if row["event"] == "stick"]
    assert stick == approx(19 * math.sqrt(2e-3 / G), abs=1e-4)


def test_a_floor_that_takes_a_blow_and_keeps_its_ball_logs_no_impact():
    scenario = world(ball("a", 0, 0.5), ball("b", -2, 0.6, vx=5, radius=0.6), collisions={},
                     ground={})
    assert [row["event"] for row in events(scenario, "--body", "a")] == ["collide", "slip"]


def busy():
    return world({"name": "b", "count": 4, "radius": 0.3, "velocity": ["push", 0, 0],
                  "position": ["0.7 * i", "0.01 * i", "1 + uniform(0, 1)"]},
                 parameters={"push": 1}, collisions={"restitution": 0.5}, ground={},
                 walls=[{"point": [3, 0, 0], "normal": [-1, 0, 0], "restitution": 0.5}],
                 links=[link("rope", "b.0", "b.1")])


def test_logging_and_spacing_the_rows_change_no_bit(tmp_path):
    rows = run(busy(), "--final")
    assert run(busy(), "--final", "--events", tmp_path / "log.csv") == rows
    assert run(busy())[-4:] == rows


@pytest.mark.parametrize("threads", [1, 3])
def test_the_runs_of_a_sweep_never_meet_on_any_thread(threads):
    table = trajsim("sweep", "-", "--vary", "push=0.5:2:0.5", "--columns", "x",
                    "--threads", threads, stdin=busy()).stdout.splitlines()
    column = table[0].split(",").index("x")
    alone = [row["x"] for push in [0.5, 1, 1.5, 2]
             for row in run(busy(), "--final", "--set", f"push={push}")]
    assert [float(line.split(",")[column]) for line in table[1:]] == alone


TOWER = {"name": "b", "count": 300, "radius": 0.5, "position": [0, 0, "0.5 + i"]}


@pytest.mark.parametrize("scenario, message", [
    (space(ball("piston", 0, path=["t", 0, 0]), ball("nut", 1.5), collisions={"restitution": 0},
           walls=[{"point": [2.5, 0, 0], "normal": [-1, 0, 0], "restitution": 0}]), "it jams"),
    (space(body("tug", 1, 1, path=["t", 0, 0]), body("knot", 1),
           links=[link("rod", "knot", "tug", anchor=[0, 0, 0])]), "it jams"),
    (space(body("a", 0, fixed=True), body("b", 1, path=["t", 0, 0]), links=[link("rod", "a", "b")]),
     "it jams"),
    (world(TOWER, collisions={}, ground={}), "the limit of 256"),
    (world({"name": "plank", "count": 3, "position": ["1 + i", 0, 0]}, body("post", 4, fixed=True),
           links=[link("rope", "plank", "post", anchor=[0, 0, 0])]), "one straight line"),
    (world(body("bob", 1), links=[link("rod", "bob", anchor=[0, 0, 0])], dt=1, integrator="verlet"),
     "no move after this step"),
    (world(body("bob", 1), links=[link("rod", "bob", anchor=[0, 0, 0])],
           events=[{"name": "cap", "when": "vz < -1", "set": {"vz": -1}, "repeat": True}]),
     "holds a body at a limit"),
    (world(body("a", 0, 1), body("b", 1, 1), links=[link("rod", "a", "b")],
           ground={"restitution": "vz"}), "must be finite numbers")])
def test_what_cannot_go_on_ends_with_its_cause(scenario, message):
    assert message in refusal(scenario, "--final", status=3)


@pytest.mark.parametrize("more, message", [
    ({"links": [link("rope", "a", "b", length=1)]}, "more than its length of 1"),
    ({"links": [link("rod", "a", anchor=[0, 0, 1])]}, "cannot have a length of 0"),
    ({"links": [link("rod", "a", "b", length=1)]}, 'unknown key "length"'),
    ({"links": [link("rope", "a", "b", damping=1)]}, 'has no "damping"'),
    ({"links": [link("rod", "a", "b")], "ground": {}, "integrator": "rk4"}, '"accurate"'),
    ({"links": [link("rod", "a", "b")], "collisions": {}, "integrator": "rk4"}, '"accurate"'),
    ({"collisions": {"restitution": 1.1}}, "must be from 0 to 1"),
    ({"events": [{"name": "e", "when": "t > 1", "cut": "line"}]}, 'there is no link "line"'),
    ({"events": [{"name": "e", "on": "impact", "set": {"vx": "other.vx"}}]}, "an other body")])
def test_a_mistake_is_named(more, message):
    assert message in refusal(world(body("a", 0, 1), body("b", 2, 1), **more))


def test_predict_refuses_collisions():
    trajsim("predict", "-", stdin=space(ball("a", 0)), status=2)
