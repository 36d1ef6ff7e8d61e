#!/usr/bin/python3
"""Print how closely trajsim matches the published data sets of docs/validation.md.

usage: scripts/measure-agreement.py DATA_FOLDER [PROGRAM]
"""

import csv
import io
import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
BUILT = str(ROOT / "build" / "trajsim")
Scenario = dict[str, Any]
Rows = list[dict[str, float]]


def read_rows(text: str) -> Rows:
    return [{name: float(cell) for name, cell in row.items()}
            for row in csv.DictReader(io.StringIO(text))]


def world_case(name: str) -> Scenario:
    case: Scenario = json.loads((ROOT / "tests" / "cases" / "world" / f"{name}.json").read_text())
    return case


@dataclass
class Bench:
    data: Path
    program: str

    def published(self, name: str) -> Rows:
        return read_rows((self.data / name).read_text())

    def table(self, name: str, x: str, y: str) -> dict[str, str]:
        return {"file": str(self.data / name), "x": x, "y": y}

    def run(self, scenario: Scenario, *options: str) -> str:
        return subprocess.check_output([self.program, "run", "-", *options],
                                       input=json.dumps(scenario), text=True)

    def diff(self, name: str, scenario: Scenario, *options: str) -> None:
        """Print the report of `trajsim diff`, whether or not the files agree."""
        done = subprocess.run([self.program, "diff", str(self.data / name), "-", *options],
                              input=self.run(scenario), text=True, stdout=subprocess.PIPE,
                              check=False)
        print(done.stdout, end="")


def standard_atmosphere(bench: Bench) -> None:
    """At 1 m/s, a probe of area 2 and diameter 1 feels a drag of density * coefficient."""
    published = bench.published("us1976.csv")

    def drags(coefficient: str) -> list[float]:
        scenario = {
            "dt": 1, "steps": 0,
            "forces": [{"type": "fluid", "name": "air", "medium": "us1976",
                        "drag_coefficient": coefficient}],
            "bodies": [{"area": 2, "radius": 0.5, "velocity": [-1, 0, 0],
                        "position": [0, 0, row["geometric_altitude_m"]]} for row in published]}
        return [row["air_fx"] for row in read_rows(bench.run(scenario, "--columns", "air_fx"))]

    densities = drags("1")
    found = {"rho_kgm3": densities,
             "sound_mps": [rho / drag for rho, drag in zip(densities, drags("mach"))],
             "mu_Pas": [rho**2 / drag for rho, drag in zip(densities, drags("re"))]}
    for column, values in found.items():
        worst = max(abs(value / row[column] - 1) for value, row in zip(values, published))
        print(f"{column}: largest relative difference {worst:.2g} at {len(values)} heights")


def sphere_drop(bench: Bench) -> None:
    bench.diff("nesc04_drop.csv", world_case("nasa_sphere_drop"), "--by", "t", "--abs", "0.002",
               "--map", "t=t_s", "--map", "z=altitude_m", "--map", "vz=v_up_mps")


def turning_earth(bench: Bench) -> None:
    """The published figures are the cases' own expectations."""
    for name in ("vacuum_drop", "turning_drop", "wind_shear", "eastward_shot"):
        case = world_case(f"nasa_{name}")
        rows = read_rows(bench.run(case, "--columns", "t,altitude,longitude"))
        at = {row["t"]: row for row in rows}
        for column, millimetres in (("altitude", 1e3), ("longitude", 111319.49e3)):
            worst = max(abs(at[item["at"]][column] - item["values"][column])
                        for item in case["expect"] if column in item["values"])
            print(f"{name}: largest difference in {column} {worst * millimetres:.2g} mm")


def range_table(bench: Bench) -> None:
    for law in ("g1(mach)", "g1(2600 * 0.3048 / 340.294)"):
        print(f"drag_coefficient {law}")
        scenario = {
            "dt": 0.05, "duration": 2.5,
            "tables": {"g1": bench.table("cd_mach_g1.csv", "mach", "cd")},
            "forces": [{"type": "fluid", "density": 1.21885, "sound_speed": 340.294,
                        "drag_coefficient": law}],
            "bodies": [{"mass": "0.365 * 703.0696", "area": "pi / 4",
                        "position": [0, 0, "-2.5 * 0.0254"],
                        "velocity": {"speed": "2600 * 0.3048", "elevation": "0.00145613 / deg"}}]}
        bench.diff("range_table_g1.csv", scenario, "--by", "x", "--abs", "0.003",
                   "--map", "x=range_yd*0.9144", "--map", "z=path_in*0.0254")


def g7_range_table(bench: Bench) -> None:
    scenario = {
        "dt": 0.25, "duration": 1.5,
        "forces": [{"type": "fluid", "density": 1.21885, "sound_speed": 340.294,
                    "drag_coefficient": "g7(mach)"}],
        "bodies": [{"mass": "0.465 * lb", "area": "pi / 4 * inch^2",
                    "position": [0, 0, "-3.2 * inch"],
                    "velocity": {"speed": "3200 * ft", "elevation": 0.1037818}}]}
    rows = read_rows(bench.run(scenario, "--by", "x=0:1000*yd:50*yd",
                               "--columns", "inches=z/inch,fps=speed/ft,t"))
    lines = (bench.data / "g7_nowind.txt").read_text(encoding="utf-8").splitlines()[6:]
    for column, place in (("inches", 1), ("fps", 5), ("t", 8)):
        worst = max(abs(row[column] - float(line.split(";")[place]))
                    for row, line in zip(rows, lines, strict=True))
        print(f"{column}: largest difference {worst:.2g} in {len(rows)} rows")


def raindrops(bench: Bench) -> None:
    published = bench.published("gunn_kinzer_1949.csv")
    scenario = {
        "dt": 1, "duration": 30,
        "forces": [{"type": "fluid", "density": 1.204, "viscosity": 1.813e-5}],
        "bodies": [{"density": 998.2, "radius": row["diameter_mm"] / 2000} for row in published]}
    for row, drop in zip(published, read_rows(bench.run(scenario, "--final", "--columns", "vz"))):
        error = -drop["vz"] / row["terminal_speed_mps"] - 1
        print(f"{row['diameter_mm']:g} mm: {-drop['vz']:.3f} m/s, {error:+.1%}")


def rocket(bench: Bench) -> None:
    scenario = {
        "dt": 0.01, "duration": 12, "gravity": 9.81, "ground": {},
        "tables": {"thrust": bench.table("rocket_k828fj_thrust.csv", "t_s", "thrust_N"),
                   "propellant": {"points": [[0, 1.373], [1, 0.68], [2, 0.08], [2.5, 0]]}},
        "forces": [{"type": "force", "value": [0, 0, "thrust(t)"]},
                   {"type": "fluid", "medium": "us1976", "altitude": 407,
                    "drag_coefficient": 0.43}],
        "bodies": [{"mass": "18.227 + propellant(t)", "area": "pi * 0.078^2"}]}
    rows = read_rows(bench.run(scenario, "--columns", "t,z"))
    flight = bench.published("rocket_bella_lui_flight.csv")
    apex, measured = max(rows, key=lambda row: row["z"]), max(flight, key=lambda r: r["height_m"])
    print(f"apex {apex['z']:.1f} m at {apex['t']} s; "
          f"measured {measured['height_m']:.1f} m at {measured['t_s']} s")
    worst = max(abs(rows[round(row["t_s"] * 100)]["z"] - row["height_m"])
                for row in flight if row["t_s"] <= measured["t_s"])
    print(f"largest difference in height on the way up {worst:.1f} m")


def golf(bench: Bench) -> None:
    carry = read_rows(bench.run(world_case("golf_drive"), "--final", "--columns", "x"))[0]["x"]
    print(f"carry {carry / 0.9144:.1f} yards")


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    program = sys.argv[2] if len(sys.argv) == 3 else shutil.which(BUILT) or "trajsim"
    bench = Bench(Path(sys.argv[1]), program)
    for measure in (standard_atmosphere, sphere_drop, turning_earth, range_table, g7_range_table,
                    raindrops, rocket, golf):
        print(f"\n{measure.__name__}")
        measure(bench)


if __name__ == "__main__":
    main()
