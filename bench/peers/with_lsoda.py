"""The manual's rocket, flown by SciPy's LSODA. Prints the CPU seconds taken, then the method.

usage: PYTHONPATH=scripts with_lsoda.py RUNS.csv FINAL.csv
  RUNS.csv  the lines of a sweep, whose parameters say what to fly
"""

import csv
import sys
import time

import scipy  # type: ignore
from flight_reference import SCENARIOS, Rocket


def main(runs_path: str, final_path: str) -> None:
    with open(runs_path, newline="") as file:
        runs = [{name: float(text) for name, text in row.items() if name != "ended_by"}
                for row in csv.DictReader(file)]
    rocket = Rocket(SCENARIOS)
    began = time.process_time()
    flights = [rocket.fly(run, 1e-6) for run in runs]
    print(time.process_time() - began)
    print(f"SciPy {scipy.__version__}, LSODA")
    with open(final_path, "w", newline="") as file:
        csv.writer(file).writerows(
            [("x", "y"), *((flight["landing x"], flight["landing y"]) for flight in flights)])


if __name__ == "__main__":
    main(*sys.argv[1:])
