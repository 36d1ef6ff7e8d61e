"""highest(), lowest(), integral(), the work columns, and `run --by`, against closed forms."""

import json
import math

import pytest
from pytest import approx

from program import ROOT, read_rows, refusal, run, trajsim

LOB = {"dt": 1, "duration": 4, "gravity": 10, "bodies": [{"velocity": [3, 0, 22]}]}
DROP = {"dt": 0.3, "duration": 20, "gravity": 10, "ground": {"restitution": 0.5},
        "bodies": [{"mass": 2, "position": [0, 0, 5]}]}
ORBIT = {"dt": 1, "duration": 4, "gravity": 0, "forces": [{"type": "gravitation", "constant": 4}],
         "bodies": [{"name": "a", "position": [1, 0, 0], "velocity": [0, 0.5, 0]},
                    {"name": "b", "position": [-1, 0, 0], "velocity": [0, -0.5, 0]}]}


def final(scenario, formula, *options):
    return run(scenario, "--final", "--columns", f"f={formula}", *options)[0]["f"]


@pytest.mark.parametrize("dt", [4, 0.7, 0.01])
@pytest.mark.parametrize("formula, exact", [
    ("highest(z)", 24.2),
    ("lowest(speed)", 3),
    ("lowest(abs(vz))", 0),
    ("integral(abs(vz))", 24.2 + 16.2),
    ("integral(z > 24.15)", 0.2),
    ("integral(floor(t))", 6),
    ("highest(z < 20 ? z : 0)", 20),
    ("integral(z > 0 ? 1 : sqrt(-z))", 4),
    ("integral(sin(2 * pi * 90 * t) > 0)", 2),
    ("integral(cos(2 * pi * 90 * t)^2)", 2),
    ("highest(exp(-((x - 5.1) / 1e-4)^2))", 1),
    ("1e4 * integral(1e-4 + exp(-((t - 1.234) / 1e-4)^2))", 4 + math.sqrt(math.pi)),
    ("integral(exp(-((t - 1.234) / 1e-3)^2) > exp(-1))", 2e-3),
    ("highest(integral(vz))", 24.2),
    ("integral(highest(vz * (t > 1)))", 36),
    ("highest(kinetic_energy + potential_energy - 246.5)", 0),
])
def test_a_history_does_not_depend_on_dt(formula, exact, dt):
    assert final(LOB, formula, "--dt", dt) == approx(exact, rel=1e-7, abs=1e-8)


def test_both_sides_of_an_impact_count_and_time_goes_on_at_rest():
    assert final(DROP, "lowest(vz)") == approx(-10)
    assert final(DROP, "highest(vz)") == approx(5)
    assert final(DROP, "integral(1)") == approx(20)
    assert final(DROP, "integral(normal_force)") == approx(20 * 17, rel=1e-3)
    assert final(DROP, "impact_work") == approx(-100)
    assert final(DROP, "integral(z)", "--at", "impact") == approx(10 / 3)


def test_a_force_counts_up_to_its_last_instant():
    pushed = {**LOB, "forces": [{"type": "force", "name": "push", "value": [0, 0, "10 * t"],
                                 "until": 1.5}]}
    assert final(pushed, "highest(az)") == approx(5)
    assert final(pushed, "integral(push_fz)") == approx(11.25)


def test_a_path_is_followed_between_its_steps():
    path = ["t", 0, "sin(40 * t) + 5 * exp(-((t - 1.37) / 0.001)^2)"]
    scenario = {"dt": 1, "duration": 3, "gravity": 0, "bodies": [{"path": path}]}
    area = (1 - math.cos(120)) / 40 + 0.005 * math.sqrt(math.pi)
    assert final(scenario, "integral(z)") == approx(area)
    assert final(scenario, "lowest(z)") == approx(-1)


def test_an_event_sees_the_history_up_to_its_own_time():
    expect = [{"event": "apex", "values": {"integral(vz)": 24.2, "lowest(vz)": 0}, "abs": 1e-8}]
    trajsim("check", "-", stdin={**LOB, "expect": expect})


def test_a_plain_integrator_uses_its_rows():
    rows = run(DROP, "--integrator", "euler", "--columns", "z,top=highest(z),sum=integral(z)")
    heights = [row["z"] for row in rows]
    assert rows[-1]["top"] == max(heights)
    assert rows[-1]["sum"] == approx(0.3 * (sum(heights) - (heights[0] + heights[-1]) / 2))


def test_the_works_add_up_on_every_row():
    scenario = {
        "dt": 0.5, "duration": 8, "ground": {"friction": 0.3, "restitution": 0.6},
        "walls": [{"point": [6, 0, 0], "normal": [-1, 0, 0], "restitution": 0.8, "friction": 0.1}],
        "forces": [{"type": "quadratic_drag", "name": "drag", "coefficient": 0.05}],
        "bodies": [{"mass": 2, "position": [0, 0, 1], "velocity": [14, 3, 2]}]}
    balance = "f=kinetic_energy + potential_energy - drag_work - friction_work - impact_work"
    for row in run(scenario, "--columns", balance):
        assert row["f"] == approx(209 + 2 * 9.80665, rel=1e-7)


def test_a_force_that_holds_a_speed_does_the_work_of_its_blend():
    cruise = {"dt": 0.5, "duration": 5, "gravity": 0, "bodies": [{}],
              "forces": [{"type": "force", "name": "motor", "value": ["vx < 2 ? 5 : 0", 0, 0]},
                         {"type": "force", "value": [-1, 0, 0]}]}
    assert final(cruise, "motor_fx") == approx(1)
    assert final(cruise, "motor_work") == approx(5 * 0.5 + 9)


def test_a_history_reads_the_bodies_of_its_island_and_fixed_ones():
    assert final(ORBIT, "lowest(b.distance)") == approx(2 / 7, rel=1e-6)
    assert final(ORBIT, "highest(total_energy)") == approx(-1.75, rel=1e-6)
    mast = {"name": "mast", "fixed": True, "position": [6.6, 0, 30]}
    assert final({**LOB, "bodies": [*LOB["bodies"], mast]}, "lowest(mast.distance)") == approx(5.8)
    apart = {**ORBIT, "forces": []}
    assert "a history can read only" in refusal(apart, "--columns", "lowest(b.distance)", status=3)


@pytest.mark.parametrize("name", ["bouncing_ball", "binary_star", "coupled_oscillators"])
def test_no_choice_of_output_changes_a_bit(name):
    def table(columns):
        return trajsim("run", ROOT / "scenarios" / f"{name}.json", "--columns", columns).stdout
    columns = "t,x,z,vx,vz"
    for added in (",a=integral(speed)", ",b=highest(az),c=integral(vx > 0),impact_work"):
        lines = zip(table(columns).splitlines(), table(columns + added).splitlines(), strict=True)
        assert all(longer.startswith(shorter + ",") for shorter, longer in lines)
        columns += added


def test_a_history_is_refused_in_a_condition_and_hidden_by_a_name_of_ones_own():
    assert "history" in refusal({**LOB, "events": [{"name": "e", "when": "highest(z) > 1"}]})
    assert "history" in refusal({**LOB, "events": [{"name": "e", "when": "impact_work < 0"}]})
    own = {**LOB, "parameters": {"highest": 2, "impact_work": 3, "potential_energy": 4}}
    assert final(own, "highest + impact_work + potential_energy + lowest(x)") == 9
    assert "constant gravity" in refusal({**LOB, "gravity": "z"}, "--columns", "potential_energy")


def test_each_run_of_a_sweep_has_its_own_history():
    scenario = {**LOB, "parameters": {"up": 1}, "bodies": [{"velocity": [0, 0, "up"]}]}
    text = trajsim("sweep", "-", "--vary", "up=1:39:0.1", "--columns", "top=highest(z)",
                   stdin=json.dumps(scenario)).stdout
    rows = read_rows(text)
    assert len(rows) == 381
    assert [row["top"] for row in rows] == approx([row["up"] ** 2 / 20 for row in rows])


def test_rows_come_where_a_body_first_has_each_value():
    rows = run(LOB, "--by", "z=0,24.2,24,30", "--columns", "step,t,z,area=integral(vx)")
    assert [(row["step"], row["z"]) for row in rows] == [(0, 0), (2, 24), (3, 24.2)]
    assert [row["t"] for row in rows] == approx([0, 2, 2.2])
    assert [row["area"] for row in rows] == approx([0, 6, 6.6])


def test_a_history_follows_waves_and_pulses_that_read_an_acceleration():
    swing = {"dt": 2, "duration": 2, "gravity": 0, "bodies": [{"position": [1, 0, 0]}],
             "forces": [{"type": "force", "value": ["-x", 0, 0]}]}  # ax = -cos t
    assert final(swing, "integral(ax*sin(t))") == approx(-math.sin(2) ** 2 / 2)
    assert final(swing, "integral(ax*exp(-(1000*(t-0.777))^2))") == approx(
        -math.cos(0.777) * math.sqrt(math.pi) / 1000)
    assert final(swing, "integral(exp(-(1e5*(ax+0.6))^2))") == approx(math.sqrt(math.pi) / 0.8e5)


def test_a_value_on_which_a_body_ends_counts_and_one_that_it_jumps_does_not():
    rows = run(DROP, "--by", "z=0:5:2.5", "--at", "impact")
    assert [row["t"] for row in rows] == approx([0, math.sqrt(0.5), 1])
    assert [row["t"] for row in run(DROP, "--by", "vz=2,7")] == approx([1.3])
    assert len(run(LOB, "--by", "x=0:3:1", "--duration", 0)) == 1


def test_rows_go_by_a_column_of_ones_own_and_between_plain_steps():
    for integrator in ("accurate", "rk4"):
        rows = run(LOB, "--columns", "t,half=x/2", "--by", "half=0:9:2", "--integrator", integrator)
        assert [row["half"] for row in rows] == [0, 2, 4, 6]
        assert [row["t"] for row in rows] == approx([0, 4 / 3, 8 / 3, 4])


@pytest.mark.parametrize("options, cause", [
    (["--by", "x"], "FROM:TO:STEP"),
    (["--by", "sped=1,2"], '"speed"'),
    (["--by", "body=1,2"], "choose a column"),
    (["--by", "x=0:1:1e-9"], "million"),
    (["--by", "x=1,2", "--final"], "leave out"),
])
def test_a_bad_by_is_refused_with_its_cause(options, cause):
    assert cause in refusal(LOB, *options)
