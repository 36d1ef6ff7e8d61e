"""Reads a picture that `plot` wrote as SVG, in the values of its tics."""

import math
import re
from xml.etree import ElementTree

from program import trajsim

SVG = "{http://www.w3.org/2000/svg}"
FIRST, SECOND = "1f6fb2", "e0612b"
GROUND, WALL, WATER, REGION, LINK = "94764a", "6c737d", "5ba3d0", "8f7fb5", "565c66"


def distance(point, a, b):
    share = ((point - a) / (b - a)).real if a != b else 0
    return abs(a + (b - a) * min(1, max(0, share)) - point)


def points_of(text):
    return [complex(float(x), float(y)) for x, y in re.findall(r"([-\d.]+),([-\d.]+)", text)]


class Drawing:
    def __init__(self, path):
        self.root = ElementTree.parse(path).getroot()
        self.words = {"".join(text.itertext()).strip() for text in self.root.iter(SVG + "text")}

    def tics(self, axis):
        """The pixel and the value of each label along x (0) or y (1)."""
        found = []
        for group in self.root.iter(SVG + "g"):
            label = "".join(group.itertext()).strip()
            is_number = re.fullmatch(r"[-\d.]+(e-?\d+)?", label)
            if is_number and group.get("text-anchor") == ("middle", "end")[axis]:
                [place] = points_of(group.get("transform"))
                middle = place.imag - 0.325 * float(group.get("font-size"))
                found.append(((place.real, middle)[axis], float(label)))
        return sorted(found)

    def scale(self, axis):
        (first, a), *_, (last, b) = self.tics(axis)
        return (last - first) / (b - a)

    def is_to_scale(self):
        return math.isclose(self.scale(0), abs(self.scale(1)), rel_tol=0.005)

    def pixel(self, point):
        return complex(*(self.tics(axis)[0][0] + (value - self.tics(axis)[0][1]) * self.scale(axis)
                         for axis, value in enumerate(point)))

    def lines(self, colour):
        wanted = "rgb({},{},{})".format(*bytes.fromhex(colour))
        return [points_of(stroke) for path in self.root.iter(SVG + "path")
                if path.get("stroke", "").replace(" ", "") == wanted
                for stroke in path.get("d").split("M") if stroke.strip()]

    def passes_through(self, colour, *points):
        pieces = [piece for line in self.lines(colour) for piece in zip(line, line[1:])]
        return all(any(distance(pixel, *piece) < 1.5 for piece in pieces)
                   for pixel in map(self.pixel, points))

    def dots(self):
        return [points_of(dot.get("transform"))[0] for dot in self.root.iter(SVG + "use")
                if "translate" in dot.get("transform", "")]

    def dot_count(self):
        return len(self.dots())

    def has_dot(self, point):
        return any(abs(dot - self.pixel(point)) < 1.5 for dot in self.dots())


def drawn(folder, source, *options):
    done = trajsim("plot", "-o", "out.svg", *options, stdin=source, cwd=folder)
    assert not done.stdout and not done.stderr
    return Drawing(folder / "out.svg")
