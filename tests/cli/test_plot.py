"""`trajsim plot`, through the real gnuplot."""

import math
import os
import random
import re
import signal
import subprocess
import sys

import pytest

from drawing import FIRST, SECOND, Drawing, drawn
from program import ROOT, trajsim
from test_sweep import GUSTS

SWEEP = "run,g,angle,power,body,t,x,y,z,vx,vy,vz,ended_by\n"


def trajectory(*bodies):
    return "step,t,body,x,z,vz\n" + "".join(
        f"{step},{step / 10},{body},{step},{step * (10 + index - step)},{index - step}\n"
        for step in range(11) for index, body in enumerate(bodies)
    )


def sweep(rows):
    return SWEEP + "".join(
        f"{run},9.8,{angle},{power},ball,1,{x},{y},0,0,0,0,impact\n"
        for run, (angle, power, x, y) in enumerate(rows)
    )


@pytest.fixture
def draw(tmp_path):
    return lambda text, *options: drawn(tmp_path, text, *options)


def test_draws_height_against_time_in_the_terminal():
    text = trajsim("plot", stdin=trajectory("ball")).stdout
    assert all(part in text for part in ["z (m)", "t (s)", "ball", "****"])
    assert text.endswith("\n") and max(map(len, text.splitlines())) < 80


def test_writes_a_png(tmp_path):
    (tmp_path / "in.csv").write_text(trajectory("ball"))
    trajsim("plot", "in.csv", "-o", "out.PNG", cwd=tmp_path)
    assert (tmp_path / "out.PNG").read_bytes().startswith(b"\x89PNG")


def test_each_unit_has_a_panel_in_which_a_body_keeps_its_colour(draw):
    picture = draw(trajectory("a", "b"), "-y", "x,vz,z", "--title", "Two")
    assert {"Two", "t (s)", "x, z (m)", "vz (m/s)", "a", "b", "x", "z"} <= picture.words
    assert len(picture.lines(FIRST)) == len(picture.lines(SECOND)) == 3 + 1  # One is the legend's.


def test_many_bodies_have_no_legend(draw):
    assert "b0" not in draw(trajectory(*(f"b{index}" for index in range(30)))).words


awkward_texts = pytest.mark.parametrize("text", [
    "`touch made` @a $b x_1^2 {/x}", "'it''s' \\n \\101 +2 <b>&#x41;&é",
    "a[b[0]]>1 <![CDATA[]]]>", r"\U+221E \\U+0041 \U+005CU+221E \U+",
])


@awkward_texts
def test_titles_and_names_stay_text(draw, tmp_path, text):
    found = draw(trajectory(text), "--title", f'"{text}\n!touch made').words
    assert {text, f'"{text} !touch made'} <= found
    assert [path.name for path in tmp_path.iterdir()] == ["out.svg"]


@awkward_texts
def test_titles_and_names_stay_text_in_the_terminal(text):
    picture = trajsim("plot", "--title", f"({text})", stdin=trajectory(text)).stdout
    assert f"({text})" in picture and picture.count(text) == 2


def test_a_png_shows_a_code_point_as_typed(tmp_path):
    for name, title in [("typed.png", r"\U+221E"), ("read.png", "∞")]:
        trajsim("plot", "--title", title, "-o", name, stdin=trajectory("ball"), cwd=tmp_path)
    assert (tmp_path / "typed.png").read_bytes() != (tmp_path / "read.png").read_bytes()


@pytest.mark.parametrize("surroundings", [
    {"env": {**os.environ, "GNUTERM": "missing"}},
    {"preexec_fn": lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN)},
], ids=["unknown GNUTERM", "SIGCHLD ignored"])
def test_the_surroundings_change_nothing(surroundings):
    data = trajectory("ball")
    assert trajsim("plot", stdin=data, **surroundings).stdout == trajsim("plot", stdin=data).stdout


@pytest.mark.parametrize("name, height, options, is_to_scale", [
    ("z", 1, [], True), ("z", 0.01, [], True), ("z", 50, [], True), ("vz", 1, [], False),
    ("z", 1, ["--xrange", "0:2"], True), ("z", 1, ["--xrange", "0:1", "--yrange", "0:1"], False),
])
def test_coordinates_are_to_scale_unless_ranges_differ(draw, name, height, options, is_to_scale):
    picture = draw(f"x,{name}\n0,0\n1,{height}\n", "-x", "x", "-y", name, *options)
    assert picture.is_to_scale() == is_to_scale


@pytest.mark.parametrize("low, step", [(6371000, 1), (1, 1e-11), (0, 1e-30), (-1e20, 1e10), (5, 0)])
def test_tics_tell_their_values_apart(draw, low, step):
    picture = draw(f"t,z\n0,{low!r}\n1,{low + step!r}\n")
    values = [value for _, value in picture.tics(1)]
    assert len(set(values)) == len(values) > 1
    assert picture.passes_through(FIRST, (0, low), (1, low + step))


def test_labels_ranges_and_bodies_are_as_asked(draw):
    picture = draw(trajectory("a.0", "a.1", "ab"), "--body", "a", "--xlabel", "Along",
                   "--ylabel", "h_max", "--xrange", "0.2:0.6", "--yrange", "40:0")
    assert {"Along", "h_max", "a.0", "a.1"} <= picture.words and "ab" not in picture.words
    assert [picture.tics(0)[end][1] for end in (0, -1)] == [0.2, 0.6]
    assert picture.scale(1) > 0


@pytest.mark.parametrize("options, labels", [
    ("", {"t (s)", "y (m)"}),
    ("--final", {"t (s)", "z (m)"}),
    ("--by x=0:2:1", {"t (s)", "y (m)"}),
    ("--columns x,y", {"x (m)", "y (m)"}),
    ("--columns body,speed", {"row", "speed (m/s)"}),
    ("--columns step,T=2*t", {"step", "T"}),
    ("--columns t,x_max=x", {"t (s)", "x_max"}),
    ("--columns body", {"row"}),
    ("--events - -o /dev/null", {"t (s)", "y (m)"}),
    ("--events - -o /dev/null --duration 0.1", {"t (s)"}),
])
def test_whatever_run_writes_needs_no_options(draw, options, labels):
    scenario = {"dt": 0.1, "duration": 2, "gravity": [0, -10, 0], "ground": {"restitution": 0.5},
                "bodies": [{"velocity": [3, 5, 0]}]}
    assert labels <= draw(trajsim("run", "-", *options.split(), stdin=scenario).stdout).words


@pytest.mark.parametrize("letter", [b"\xed\xa0\xbd", b"\xe0\x80\xac", b"\xef\xbf\xbf"],
                         ids=["surrogate", "overlong", "no character"])
def test_a_name_that_only_looks_like_utf8_leaves_the_svg_readable(tmp_path, letter):
    (tmp_path / "in.csv").write_bytes(b"t,body,z\n0,a%bb,0\n1,a%bb,1\n" % (letter, letter))
    trajsim("plot", "in.csv", "-o", "out.svg", cwd=tmp_path)
    assert "a???b" in Drawing(tmp_path / "out.svg").words


def test_measurements_are_overlaid_as_points(draw, tmp_path):
    (tmp_path / "lab.csv").write_text("T;Height cm\n0,1;900\n0,5;2400\n0,7;\n")
    picture = draw(trajectory("ball"), "--against", "lab.csv", "--map", "z=height_cm/100")
    assert "lab.csv" in picture.words
    assert picture.dot_count() == 2 + 1 + 2  # The legend's, and the end's marker with its rim.


def test_a_grid_is_curves_over_its_finest_parameter(draw):
    rows = [(a, p, a * (90 - a) * p, 0) for p in (1, 2) for a in range(10, 90, 10)]
    assert {"angle", "x (m)", "power = 1", "power = 2"} <= draw(sweep(rows)).words


def test_random_runs_are_a_scatter_of_landing_points(draw):
    gauss = random.Random(1).gauss
    picture = draw(sweep((gauss(45, 1), 1, gauss(40, 2), gauss(0, 1)) for _ in range(50)))
    assert {"x (m)", "y (m)"} <= picture.words
    assert picture.dot_count() == 50 + 1


def test_an_ellipse_holds_its_share_of_a_normal(draw):
    picture = draw(sweep((45, 1, x, y) for x, y in [(-3, 0), (3, 0), (0, -1), (0, 1)]),
                   "--ellipse", "50,95")
    for percent in (50, 95):
        reach = math.sqrt(-2 * math.log(1 - percent / 100) * 2 / 3)
        assert f"{percent}%" in picture.words
        assert picture.passes_through("c8372d", (3 * reach, 0), (0, -reach))


def test_thousands_of_points_are_shaded_by_density(draw):
    gauss = random.Random(1).gauss
    picture = draw(sweep((45, 1, gauss(40, 2), gauss(0, 1)) for _ in range(2000)))
    assert {"sparse", "dense"} <= picture.words


def test_a_histogram_counts_each_value(draw):
    picture = draw(sweep((45, 1, x, 0) for x in [0.5] * 7 + [3.5] * 2), "--histogram", "x")
    assert {"count", "x (m)"} <= picture.words
    assert picture.passes_through("ffffff", (0.5, 7), (3.5, 2))


def test_a_histogram_fits_its_bins_to_a_range_with_one_end(draw):
    rows = sweep((45, 1, x, 0) for x in [0.5] * 7 + [3.5] * 2 + [1e6])
    picture = draw(rows, "--histogram", "x", "--xrange", ":4")
    assert picture.passes_through("ffffff", (0.5, 7), (3.5, 2))


def test_a_crowd_that_never_moves_keeps_a_series_for_each_body():
    crowd = {"count": 1000, "position": ["i", 0, "i * i / 1000"]}
    scenario = {"dt": 0.1, "duration": 0, "integrator": "euler", "bodies": [crowd]}
    picture = trajsim("plot", stdin=scenario).stdout
    assert "z (m)" in picture and "dense" not in picture


def test_the_time_may_be_a_capital(draw):
    assert draw("x,z,T\n0,5,10\n1,7,11\n4,6,12\n").passes_through(FIRST, (10, 5), (11, 7))


def test_a_csv_file_may_have_a_title_in_braces(tmp_path):
    (tmp_path / "in.csv").write_text("{run 3}\nt,z\n0,1\n1,2\n")
    assert "z (m)" in trajsim("plot", "in.csv", cwd=tmp_path).stdout


def test_an_animation_takes_rows_in_order_of_time(tmp_path):
    rows = ["0,0,0\n", "0.05,1,1\n", "0.1,2,0\n", ",1,0\n"]
    for name, order in [("a.gif", rows), ("b.gif", rows[::-1])]:
        trajsim("plot", "-o", name, "--size", "200x150", stdin="t,x,z\n" + "".join(order),
                cwd=tmp_path)
    assert (tmp_path / "a.gif").read_bytes() == (tmp_path / "b.gif").read_bytes()


def test_the_count_of_runs_is_no_parameter(draw):
    text = "angle,body,count,missed,x_mean,x_p5,x_p95\n30,a,9,0,1,0,2\n30,b,8,1,2,1,3\n"
    assert "angle" in draw(text + "45,a,7,2,3,2,4\n45,b,6,3,4,3,5\n").words


def test_statistics_show_their_percentiles(draw):
    text = "angle,body,count,missed,t_mean,x_mean,x_p5,x_p95\n"
    text += "30,a,9,0,1,8,7,9\n45,a,9,0,2,10,9,11\n"
    assert {"angle", "x_mean (m)", "a", "bars from 5% to 95%"} <= draw(text).words


@pytest.mark.parametrize("options, labels", [
    ("--vary angle=20:60:10 --columns range=hypot(x,y)", {"angle", "range"}),
    ("--vary angle=20:60:10 --runs 9 --stats", {"angle", "x_mean (m)", "bars from 5% to 95%"}),
    ("--vary angle=20:60:10 --columns range=hypot(x,y),flight=t", {"angle", "range"}),
    ("--vary angle=20:60:10 --columns range=x,flight=t --digits 3", {"angle", "range"}),
    ("--runs 60 --columns drift=y,flight=t", {"wind", "drift"}),
    ("--runs 5", {"x (m)", "y (m)"}),
    ("--runs 30 --columns y", {"wind", "y (m)"}),
])
def test_the_axes_suit_a_real_sweep(draw, options, labels):
    done = trajsim("sweep", "-", "--at", "impact", "--body", "a,b", *options.split(), stdin=GUSTS)
    assert labels <= draw(done.stdout).words


@pytest.mark.parametrize("text, options, message", [
    (trajectory("a"), ["-y", "vzz"], 'did you mean "vz"?'),
    (trajectory("a"), ["-y", "-vz"], "is a formula"),
    (trajectory("a"), ["-y", "v=2*vz"], "is a formula"),
    ("t,v (m/s)\n0,1\n", ["-y", "w (m/s)"], "no column"),
    (trajectory("a"), ["--histogram", "z", "-o", "a.gif"], "is a still picture"),
    (trajectory("ball"), ["--body", "bal"], 'did you mean "ball"?'),
    (trajectory("a"), ["--set", "g=1"], "--set applies to a scenario"),
    (trajectory("a"), ["--size", "640", "-o", "a.png"], "WIDTHxHEIGHT in pixels"),
    (trajectory("a"), ["--xrange", "1:1"], "two different numbers"),
    (trajectory("a"), ["--yrange", ":-1.7e308"], "two different numbers"),
    (trajectory("a"), ["--ellipse", "100"], "between 0 and 100"),
    (trajectory("a"), ["--speed", "2"], "add -o FILE.gif"),
    (trajectory("a"), ["--histogram", "z", "-x", "t"], "leave out -x"),
    ("x,z\n0,0\n1,1\n", ["-o", "a.gif"], "a .gif needs"),
    ("count,missed,failed,x_mean\n9,0,0,1\n", [], "leave out --stats"),
    (trajectory("a"), ["-y", "body"], '"a" is not a number'),
    (trajectory("a"), ["-o", "out.jpg"], ".png, .svg, .pdf or .gif"),
    (trajectory("a"), ["--against", "none.csv"], "none.csv: cannot read"),
    ("t,z\n", [], "no rows"),
    ("t,z\n1,nan\n", [], "no row has numbers"),
    ("t,z\n0,1\n1,about 2\n2,3\n", [], '"about 2" is not a number'),
    ("t,z\n0,1e308\n1,-1e308\n", [], "no row has numbers"),
])
def test_refusals(tmp_path, text, options, message):
    assert message in trajsim("plot", *options, stdin=text, status=2, cwd=tmp_path).stderr


def test_without_gnuplot_it_says_what_to_install(tmp_path):
    done = trajsim("plot", stdin=trajectory("a"), status=2, env={"PATH": str(tmp_path)})
    assert "apt install gnuplot-nox" in done.stderr


def test_a_very_long_file_is_thinned_to_its_extremes():
    half = "0,a,0\n0,b,0\n" * 550_000
    done = trajsim("plot", stdin=f"t,body,z\n{half}0,a,70\n0,b,-30\n{half}9,a,1\n")
    assert "only the ends and the extremes" in done.stderr
    assert re.search(r"^ *60 .*^-20 ", done.stdout, re.S | re.M)


@pytest.mark.parametrize("names", [["1.1", "1.10", "01"], ["NA", "null", "ball"]])
def test_the_manuals_recipe_for_pandas_keeps_bodies_apart(tmp_path, names):
    heights = {name: index + 0.5 for index, name in enumerate(names)}
    bodies = [{"name": name, "position": [0, 0, height]} for name, height in heights.items()]
    scenario = {"dt": 0.5, "duration": 1, "bodies": bodies}
    trajsim("run", "-", "-o", "run.csv", stdin=scenario, cwd=tmp_path)
    [recipe] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/plot.md").read_text(), re.S)
    printed = subprocess.check_output([sys.executable, "-c", recipe], cwd=tmp_path, text=True)
    peaks = map(str.split, printed.splitlines()[1:-1])
    assert {name: float(peak) for name, peak in peaks} == heights
