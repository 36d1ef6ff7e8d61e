"""`trajsim plot` of a scenario. What it draws is held against closed forms."""

import json
import math
import re
import shutil
import struct

import pytest

from drawing import FIRST, GROUND, LINK, REGION, SVG, WALL, WATER, drawn, points_of
from program import trajsim

HOP = {"dt": 100, "duration": 3, "gravity": 10, "parameters": {"lift": 10},
       "ground": {"restitution": 0.6, "friction": 0}, "bodies": [{"velocity": [4, 0, "lift"]}]}
SPACE = {"dt": 1, "duration": 6, "gravity": 0}


@pytest.fixture
def draw(tmp_path):
    return lambda scenario, *options: drawn(tmp_path, scenario, *options)


def test_a_path_is_smooth_to_scale_and_touches_the_ground_at_any_dt(draw):
    picture = draw(HOP)
    arc = [(4 * t, 10 * t - 5 * t * t) for t in (0.1, 0.77, 1.3, 2)]
    assert picture.is_to_scale() and picture.passes_through(FIRST, *arc, (10.4, 1.8))
    assert picture.passes_through(GROUND, (0, 0), (11, 0)) and picture.has_dot((12, 1))


def test_a_short_life_in_a_long_run_is_smooth(draw):
    landing = {"name": "lands", "on": "impact", "stop": True}
    picture = draw({**HOP, "duration": 1e6, "events": [landing]})
    assert picture.passes_through(FIRST, (2, 3.75), (4, 5), (8, 0))


def test_under_a_plain_integrator_the_motion_is_its_rows(draw):
    picture = draw(HOP, "--integrator", "euler", "--dt", "1", "--duration", "2", "--set", "lift=12")
    assert picture.passes_through(FIRST, (2, 6), (4, 12), (8, 14))


@pytest.mark.parametrize("gravity, velocity, labels, is_down", [
    ([0, 10, 0], [4, -10, 0], {"x (m)", "y (m)"}, True),
    ([0, -10, 0], [0, 10, 4], {"z (m)", "y (m)"}, False),
    ([-10, 0, 0], [10, 4, 0], {"y (m)", "x (m)"}, False),
    (10, [2.4, 3.2, 10], {"0.60 x + 0.80 y (m)", "z (m)"}, False),
])
def test_the_view_is_the_plane_of_motion_the_right_way_up(draw, gravity, velocity, labels, is_down):
    picture = draw({**HOP, "gravity": gravity, "bodies": [{"velocity": velocity}]})
    assert labels <= picture.words and (picture.scale(1) > 0) == is_down
    assert picture.passes_through(FIRST, (4, -5 if is_down else 5), (8, 0))
    assert picture.passes_through(GROUND, (5, 0))


def test_walls_regions_and_terrain_are_where_they_are(draw):
    picture = draw({
        **HOP, "ground": {"height": "sin(x) - 2"},
        "walls": [{"point": [9, 0, 0], "normal": [-1, 0, 0]}],
        "regions": {"pool": {"shape": "box", "min": [1, -1, 1], "max": [3, 1, 2]},
                    "zone": {"shape": "sphere", "center": [6, 0, 3], "radius": 1}},
        "forces": [{"type": "linear_drag", "coefficient": 0.01, "region": "pool"}]})
    assert picture.passes_through(GROUND, *((x, math.sin(x) - 2) for x in range(9)))
    assert picture.passes_through(WALL, (9, 1), (9, 4))
    assert picture.passes_through(WATER, (1, 1.5), (2, 2)) and "pool" in picture.words
    assert picture.passes_through(REGION, (6.6, 3.8), (5, 3))


def test_motion_along_one_axis_is_drawn_against_time_with_its_ground(draw):
    picture = draw({**HOP, "bodies": [{"position": [0, 0, 5]}]})
    assert {"t (s)", "z (m)"} <= picture.words
    assert picture.passes_through(FIRST, (0.5, 3.75), (1, 0), (1.6, 1.8))
    assert picture.passes_through(GROUND, (2, 0))


def test_a_region_is_cut_at_the_depth_of_the_motion(draw):
    picture = draw({**HOP, "regions": {
        "grazed": {"shape": "sphere", "center": [4, 2, 3], "radius": 2.5},
        "missed": {"shape": "box", "min": [1, 5, 1], "max": [3, 6, 4]}}})
    assert picture.passes_through(REGION, (2.5, 3), (4, 4.5)) and "missed" not in picture.words


def test_a_slanting_wall_is_cut_where_it_is_struck(draw):
    picture = draw({**HOP, "duration": 1.1, "bodies": [{"velocity": [8, 1, 10]}],
                    "walls": [{"point": [8, 1, 0], "normal": [-1, -0.5, 0]}]}, "-x", "x", "-y", "z")
    assert picture.passes_through(WALL, (8, 2)) and picture.passes_through(FIRST, (8, 5))


def test_against_time_a_path_is_not_drawn_in_what_it_is_outside(draw):
    assert not draw({**HOP, "ground": {"normal": [-0.5, 0, 1]}}, "-y", "x").lines(GROUND)
    box = {"shape": "box", "min": [0, -1, 1], "max": [3, 1, 2]}
    picture = draw({**HOP, "regions": {"near": box, "wide": {**box, "max": [99, 1, 2]}}}, "-y", "z")
    assert picture.words & {"near", "wide"} == {"wide"}


def test_the_view_does_not_depend_on_the_scale(draw):
    picture = draw({**HOP, "gravity": 1e-11, "bodies": [{"velocity": [0, 4e-12, 1e-11]}]})
    assert {"y (m)", "z (m)"} <= picture.words


def test_a_jump_is_not_drawn_as_motion(draw):
    picture = draw({**HOP, "events": [{"name": "wrap", "when": "x > 6", "set": {"x": 0}}]})
    assert picture.passes_through(FIRST, (6, 3.75), (2, 0))
    assert not picture.passes_through(FIRST, (4, 3.75))


def test_a_formula_that_turns_faster_than_the_path_is_smooth(draw):
    picture = draw(HOP, "-y", "sin(1000*pi*t)", "--xrange", "1:1.1", "--yrange", "-9:9")
    assert picture.passes_through(FIRST, (1.0505, 1), (1.0515, -1))


def test_an_orbit_has_its_attractor(draw):
    picture = draw({**SPACE, "forces": [{"type": "attractor", "center": [2, 3, 0], "strength": 1}],
                    "bodies": [{"position": [3, 3, 0], "velocity": [0, 1, 0]}]})
    assert picture.has_dot((2, 3)) and picture.passes_through(FIRST, (1.4, 3.8))


def test_a_solid_body_has_its_size_and_its_link(draw):
    picture = draw({**SPACE, "duration": math.pi, "collisions": {},
                    "bodies": [{"name": "a", "radius": 0.5, "position": [2, 0, 0],
                                "velocity": [0, 1, 0]}],
                    "links": [{"type": "rod", "anchor": [0, 0, 0], "bodies": ["a"]}]})
    assert picture.has_dot((0, 0)) and picture.passes_through(LINK, (0, 1))
    [ball] = picture.root.iter(SVG + "polygon")
    for corner in points_of(ball.get("points")):
        radius = abs(corner - picture.pixel((0, 2))) / picture.scale(0)
        assert radius == pytest.approx(0.5, rel=0.02)


def test_axes_may_be_formulas(draw):
    picture = draw(HOP, "-x", "2*t", "-y", "T=vz+1")
    assert {"2*t", "T"} <= picture.words and picture.passes_through(FIRST, (2, 1), (4, -9), (4, 7))


@pytest.mark.parametrize("rows, point", [("x,z\n4,3\n", (4, 3)), ("t,z\n1,3\n", (1, 3))])
def test_an_overlay_chooses_the_view(draw, tmp_path, rows, point):
    (tmp_path / "lab.csv").write_text(rows)
    assert draw(HOP, "--against", "lab.csv").has_dot(point)


def test_the_terminal_has_the_ground_and_the_size_asked_for():
    lines = trajsim("plot", "--size", "50x20", stdin=HOP).stdout.splitlines()
    assert len(lines) <= 20 and max(map(len, lines)) <= 50 and any("====" in row for row in lines)


@pytest.mark.parametrize("speed, seconds", [(4, 0.75), (0.01, 300)])
def test_an_animation_plays_in_real_time(tmp_path, speed, seconds):
    trajsim("plot", "--speed", speed, "--size", "160x100", "-o", "a.gif", stdin=HOP, cwd=tmp_path)
    data = (tmp_path / "a.gif").read_bytes()
    delays = re.findall(rb"\x21\xf9\x04.(..).\x00\x2c", data, re.S)
    assert struct.unpack_from("<HH", data, 6) == (160, 100) and 10 < len(delays) <= 300
    total = sum(int.from_bytes(delay, "little") for delay in delays) / 100
    assert total == pytest.approx(seconds, rel=0.03)


def test_gnuplot_is_given_no_fill_to_cut(tmp_path, monkeypatch):
    spy = tmp_path / "gnuplot"
    spy.write_text(f'#!/bin/sh\ntee script | "{shutil.which("gnuplot")}" "$@"\n')
    spy.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    scenario = {**HOP, "walls": [{"point": [7, 0, 0], "normal": [-1, -0.3, 0]}]}
    trajsim("plot", "-x", "x", "-y", "y", "-o", "a.png", stdin=scenario, cwd=tmp_path)
    layers = re.findall(r"xrange \[(.*):(.*)]\n.*\[(.*):(.*)]\n(?:set .*\n)*"
                        r"plot (.*)\n([-\d.e \n]*)", (tmp_path / "script").read_text())
    fills = [(list(map(float, box)), list(map(float, block.split())))
             for *box, clauses, data in layers
             for clause, block in zip(clauses.split("'-'")[1:], data.split("e\n"))
             if "filledcurves" in clause]
    assert len(fills) == 2
    for (left, right, bottom, top), numbers in fills:
        assert all(left < x < right for x in numbers[::2])
        assert all(bottom < y < top for y in numbers[1::2])


def test_writes_a_pdf(tmp_path):
    trajsim("plot", "-o", "a.pdf", stdin=HOP, cwd=tmp_path)
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF-")


def test_a_table_is_never_overwritten(tmp_path):
    (tmp_path / "hill.svg").write_text("x,y\n0,-1\n20,-2\n")
    scenario = {**HOP, "tables": {"hill": {"file": "hill.svg"}}, "ground": {"height": "hill(x)"}}
    (tmp_path / "a.json").write_text(json.dumps(scenario))
    done = trajsim("plot", "a.json", "-o", "hill.svg", status=2, cwd=tmp_path)
    assert "also an input" in done.stderr


def test_a_label_does_not_take_the_place_of_the_other_axis(draw):
    assert draw(HOP, "-y", "t=2*z").passes_through(FIRST, (0.5, 7.5), (1, 10), (2, 0))
