"""`trajsim plot`, through the real gnuplot."""

import os
import random
import re
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from program import ROOT, trajsim
from test_sweep import GUSTS

SVG = "{http://www.w3.org/2000/svg}"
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
    """Draw to SVG, and return its root."""
    def root(text, *options):
        done = trajsim("plot", "-o", "out.svg", *options, stdin=text, cwd=tmp_path)
        assert not done.stdout and not done.stderr
        return ElementTree.parse(tmp_path / "out.svg").getroot()
    return root


def words(root):
    texts = ("".join(text.itertext()) for text in root.iter(SVG + "text"))
    return {text.strip() for text in texts}


def elements(root):
    return [group for group in root.iter(SVG + "g") if "gnuplot_plot" in group.get("id", "")]


def marks(element):
    return len(list(element.iter(SVG + "use")))


def test_draws_height_against_time_in_the_terminal():
    text = trajsim("plot", stdin=trajectory("ball")).stdout
    assert all(part in text for part in ["z (m)", "t (s)", "ball", "****"])
    assert text.endswith("\n") and max(map(len, text.splitlines())) < 80


def test_writes_a_png(tmp_path):
    (tmp_path / "in.csv").write_text(trajectory("ball"))
    trajsim("plot", "in.csv", "-o", "out.PNG", cwd=tmp_path)
    assert (tmp_path / "out.PNG").read_bytes().startswith(b"\x89PNG")


def test_each_body_and_column_is_a_named_line(draw):
    root = draw(trajectory("a", "b"), "-x", "x", "-y", "z,vz", "--title", "Two")
    assert {"Two", "x (m)", "z (m), vz (m/s)", "a, z", "b, z", "a, vz", "b, vz"} <= words(root)
    assert len(elements(root)) == 4


def test_many_bodies_have_no_legend(draw):
    assert "b0" not in words(draw(trajectory(*(f"b{index}" for index in range(30)))))


awkward_texts = pytest.mark.parametrize("text", [
    "`touch made` @a $b x_1^2 {/x}", "'it''s' \\n \\101 +2 <b>&#x41;&é",
    "a[b[0]]>1 <![CDATA[]]]>", r"\U+221E \\U+0041 \U+005CU+221E \U+",
])


@awkward_texts
def test_titles_and_names_stay_text(draw, tmp_path, text):
    found = words(draw(trajectory(text), "--title", f'"{text}\n!touch made'))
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


@pytest.mark.parametrize("name, height, is_to_scale", [
    ("z", 1, True), ("z", 0.1, False), ("vz", 1, False),
])
def test_a_path_is_drawn_to_scale_unless_it_is_flat(draw, name, height, is_to_scale):
    [element] = elements(draw(f"x,{name}\n0,0\n1,{height}\n", "-x", "x", "-y", name))
    line = list(element.iter(SVG + "path"))[-1].get("d")
    left, bottom, right, top = map(float, re.findall(r"[\d.]+", line)[-4:])
    assert ((bottom - top) / (right - left) == pytest.approx(height, rel=0.01)) == is_to_scale


@pytest.mark.parametrize("letter", [b"\xed\xa0\xbd", b"\xe0\x80\xac", b"\xef\xbf\xbf"],
                         ids=["surrogate", "overlong", "no character"])
def test_a_name_that_only_looks_like_utf8_leaves_the_svg_readable(tmp_path, letter):
    (tmp_path / "in.csv").write_bytes(b"t,body,z\n0,a%bb,0\n1,a%bb,1\n" % (letter, letter))
    trajsim("plot", "in.csv", "-o", "out.svg", cwd=tmp_path)
    assert "a???b" in words(ElementTree.parse(tmp_path / "out.svg").getroot())


def test_measurements_are_overlaid_as_points(draw, tmp_path):
    (tmp_path / "lab.csv").write_text("T;Height cm\n0,1;900\n0,5;2400\n0,7;\n")
    root = draw(trajectory("ball"), "--against", "lab.csv", "--map", "z=height_cm/100")
    assert "lab.csv" in words(root)
    assert [marks(element) for element in elements(root)] == [0, 2 + 1]  # One is in the legend.


def test_a_grid_is_curves_over_its_finest_parameter(draw):
    rows = [(a, p, a * (90 - a) * p, 0) for p in (1, 2) for a in range(10, 90, 10)]
    assert {"angle", "x (m)", "power = 1", "power = 2"} <= words(draw(sweep(rows)))


def test_random_runs_are_a_scatter_of_landing_points(draw):
    gauss = random.Random(1).gauss
    root = draw(sweep((gauss(45, 1), 1, gauss(40, 2), gauss(0, 1)) for _ in range(50)))
    assert {"x (m)", "y (m)"} <= words(root)
    assert marks(elements(root)[0]) == 50 + 1


def test_statistics_show_their_percentiles(draw):
    text = "angle,body,count,missed,t_mean,x_mean,x_p5,x_p95\n"
    text += "30,a,9,0,1,8,7,9\n45,a,9,0,2,10,9,11\n"
    assert {"angle", "x_mean (m)", "a, bars from 5% to 95%"} <= words(draw(text))


@pytest.mark.parametrize("options, labels", [
    ("--vary angle=20:60:10 --columns range=hypot(x,y)", {"angle", "range"}),
    ("--vary angle=20:60:10 --runs 9 --stats", {"angle", "x_mean (m)", "bars from 5% to 95%"}),
    ("--runs 5", {"x (m)", "y (m)"}),
    ("--runs 30 --columns y", {"wind", "y (m)"}),
])
def test_the_axes_suit_a_real_sweep(draw, options, labels):
    done = trajsim("sweep", "-", "--at", "impact", "--body", "a,b", *options.split(), stdin=GUSTS)
    assert labels <= words(draw(done.stdout))


@pytest.mark.parametrize("text, options, message", [
    (trajectory("a"), ["-y", "vzz"], 'did you mean "vz"?'),
    (trajectory("a"), ["-y", "-vz"], "is a formula"),
    (trajectory("a"), ["-y", "v=2*vz"], "is a formula"),
    ("", ["ball.json"], "trajsim run ball.json | trajsim plot"),
    ("count,missed,failed,x_mean\n9,0,0,1\n", [], "leave out --stats"),
    (trajectory("a"), ["-y", "body"], '"a" is not a number'),
    (trajectory("a"), ["-o", "out.pdf"], ".png or .svg"),
    (trajectory("a"), ["--against", "none.csv"], "none.csv: cannot read"),
    ("t,z\n", [], "no rows"),
    ("t,z\n1,nan\n", [], "no row has numbers"),
])
def test_refusals(tmp_path, text, options, message):
    assert message in trajsim("plot", *options, stdin=text, status=2, cwd=tmp_path).stderr


def test_without_gnuplot_it_says_what_to_install(tmp_path):
    done = trajsim("plot", stdin=trajectory("a"), status=2, env={"PATH": str(tmp_path)})
    assert "apt install gnuplot-nox" in done.stderr


def test_a_very_long_file_is_thinned_with_a_warning():
    done = trajsim("plot", stdin="t,body,z\n" + "0,a,0\n0,b,0\n" * 1_100_000 + "9,a,70\n9,b,70\n")
    assert "only 1 in 2 of each body's rows" in done.stderr
    assert "70" in done.stdout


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
