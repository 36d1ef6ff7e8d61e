"""A round Earth, against textbook geodesy and an integration in axes at the Earth's centre."""

import itertools
import math

import numpy as np
import pytest
from program import events, read_rows, refusal, run, trajsim
from pytest import approx
from scipy.integrate import solve_ivp

A, FLATTENING, GM, J2, SPIN = 6378137, 1 / 298.257223563, 3.986004418e14, 1.08262982e-3, 7.292115e-5
E2, RADIUS = FLATTENING * (2 - FLATTENING), 6371007.1809
SITE = {"latitude": 43.56, "longitude": -116.21, "altitude": 874}
STILL = {"shape": "sphere", "rotating": False}
PLACE = ("--columns", "t,x,y,z,vx,vy,vz,speed,latitude,longitude,altitude")
LAND = {"name": "land", "on": "impact", "stop": True}


def centred(latitude, longitude, altitude):
    phi, lam = math.radians(latitude), math.radians(longitude)
    normal = A / math.sqrt(1 - E2 * math.sin(phi)**2)
    ring = (normal + altitude) * math.cos(phi)
    return np.array([ring * math.cos(lam), ring * math.sin(lam),
                     (normal * (1 - E2) + altitude) * math.sin(phi)])


def axes(latitude, longitude, altitude=0):
    """East, north and up, as rows."""
    phi, lam = math.radians(latitude), math.radians(longitude)
    east = np.array([-math.sin(lam), math.cos(lam), 0])
    up = np.array([math.cos(phi) * math.cos(lam), math.cos(phi) * math.sin(lam), math.sin(phi)])
    return np.array([east, np.cross(up, east), up])


def local(site, *place):
    return list(axes(**site) @ (centred(*place) - centred(**site)))


def weight(point):
    size = np.linalg.norm(point)
    bulge = 1.5 * J2 * (A / size)**2 * (np.array([1, 1, 3]) - 5 * (point[2] / size)**2)
    return -GM / size**3 * (1 + bulge) * point + SPIN**2 * point * [1, 1, 0]


def scenario(body=None, earth=SITE, **keys):
    return {"dt": 1, "duration": 10, "earth": earth, "bodies": [body or {}], **keys}


def vector(row, prefix=""):
    return [row[prefix + axis] for axis in "xyz"]


@pytest.mark.parametrize("origin", [(43.56, -116.21, 874), (90, 0, 0), (-90, 30, 2835),
                                    (0, 180, 0), (-35, 540, 4e5)])
def test_coordinates_are_geodetic_all_round(origin):
    site = dict(zip(SITE, origin))
    places = list(itertools.product([-89.9, -45, 0, 20, 70], [-179.99, -90, 0, 63.79, 179.99],
                                    [-1e4, 0, 1e5, 3.6e7]))
    bodies = [{"position": local(site, *place)} for place in places]
    rows = run(scenario(earth=site, duration=0, bodies=bodies), *PLACE)
    for row, place in zip(rows, places, strict=True):
        assert [row["latitude"], row["longitude"]] == approx(place[:2], rel=0, abs=6e-10)
        assert row["altitude"] == approx(place[2], rel=1e-15, abs=2e-8)


@pytest.mark.parametrize("latitude, longitude, shown", [(43.56, -116.21, -116.21), (90, 7, 7),
                                                        (-12, -180, 180), (0, 200, -160)])
def test_nothing_is_lost_near_the_origin(latitude, longitude, shown):
    bodies = [{}, {"position": [0, 0, 1e-12]}]
    site = {"latitude": latitude, "longitude": longitude}
    origin, above = run(scenario(earth=site, duration=0, bodies=bodies), *PLACE)
    assert [origin[name] for name in SITE] == [latitude, shown, 0]
    assert above["altitude"] == approx(1e-12, rel=1e-14, abs=0)


@pytest.mark.parametrize("integrator, dt, error", [("accurate", 100, 0.01), ("rk4", 1, 0.01),
                                                   ("verlet", 0.1, 5)])
def test_a_long_flight_matches_an_integration_about_the_centre(integrator, dt, error):
    def rates(_, state):
        return [*state[3:], *(weight(state[:3]) - 2 * np.cross([0, 0, SPIN], state[3:]))]
    velocity, turn = [3000, 4000, 3000], axes(**SITE)
    end = solve_ivp(rates, [0, 900], [*centred(**SITE), *(turn.T @ velocity)], "DOP853",
                    rtol=1e-13, atol=1e-9).y[:3, -1]
    row = run(scenario({"velocity": velocity}, dt=dt, duration=900, integrator=integrator))[-1]
    assert vector(row) == approx(turn @ (end - centred(**SITE)), abs=error)


def test_total_energy_is_kept():
    case = scenario({"velocity": [3000, 6000, 3000]}, dt=100, duration=2000)
    for row in run(case, "--columns", "total_energy,sum=kinetic_energy+potential_energy"):
        assert row["sum"] == approx(27e6, rel=1e-8)
        assert row["total_energy"] == approx(27e6, rel=1e-8)


def test_the_apex_is_the_greatest_altitude():
    case = scenario({"velocity": [0, 3000, 1000]}, duration=200, dt=50,
                    events=[{"name": "top", "on": "apex", "stop": True}])
    row = run(case, *PLACE)[-1]
    up = axes(**SITE) @ axes(row["latitude"], row["longitude"])[2]
    assert up @ vector(row, "v") == approx(0, abs=1e-6)


def test_a_circular_orbit_has_no_apex():
    body = {"velocity": {"speed": math.sqrt(GM / RADIUS), "azimuth": 30}}
    assert events(scenario(body, STILL, dt=60, duration=60000)) == []


@pytest.mark.parametrize("place", [(43.56, -116.21), (43.57, -116.2), (-43.56, 63.79), (90, 0)])
@pytest.mark.parametrize("radius", [0, 0.25])
def test_a_ball_bounces_to_rest_anywhere(place, radius):
    body = {"position": local(SITE, *place, 875 + radius), "radius": radius, "solid": radius > 0}
    case = scenario(body, ground={"restitution": 0.5})
    pull = -weight(centred(*place, 874 + radius)) @ axes(*place)[2]
    log = events(case)
    assert log[0]["t"] == approx(math.sqrt(2 / pull), rel=1e-6)
    # Far from the origin, the last hops are lost in the rounding of the position.
    cut = 1e-3 if place[0] == approx(SITE["latitude"], abs=1) else 2e-2
    assert log[-1]["event"] == "stick" and log[-1]["t"] == approx(3 * log[0]["t"], rel=cut)
    rows = run(case, "--columns", "altitude,speed,normal_force")
    assert rows[3] == rows[-1]
    assert rows[-1] == approx({"altitude": 874 + radius, "speed": 0, "normal_force": pull},
                              rel=1e-10)


@pytest.mark.parametrize("azimuth", [0, 90])
def test_a_puck_slides_over_the_date_line_and_the_poles(azimuth):
    body = {"velocity": {"speed": 4000, "azimuth": azimuth}}
    case = scenario(body, STILL, ground={"friction": 0}, dt=500, duration=10000)
    for row in run(case, "--columns", "t,z,altitude,normal_force"):
        assert row["z"] == approx(RADIUS * (math.cos(4000 * row["t"] / RADIUS) - 1), abs=0.5)
        assert row["altitude"] == approx(0, abs=1e-6)
        assert row["normal_force"] == approx(GM / RADIUS**2 - 4000**2 / RADIUS, rel=1e-7)


@pytest.mark.parametrize("east, north", [(3000, 0), (0, 3000), (2000, -2000)])
def test_the_ellipsoid_has_two_radii_of_curvature(east, north):
    case = scenario({"velocity": [east, north, 0]}, {**SITE, "rotating": False}, ground={})
    point, squared = centred(**SITE), 1 - E2 * math.sin(math.radians(SITE["latitude"]))**2
    pull = (SPIN**2 * point * [1, 1, 0] - weight(point)) @ axes(**SITE)[2]
    turn = east**2 / (A / squared**0.5 + 874) + north**2 / (A * (1 - E2) / squared**1.5 + 874)
    row = run(case, "--columns", "normal_force")[0]
    assert row["normal_force"] == approx(pull - turn, rel=1e-12)


@pytest.mark.parametrize("start", [0, 100, 179, -170])
@pytest.mark.parametrize("sense", [1, -1])
def test_a_condition_on_longitude_is_located_beside_the_date_line(start, sense):
    speed = math.sqrt(GM / RADIUS)
    case = scenario({"velocity": [sense * speed, 0, 0]}, {**STILL, "longitude": start}, dt=1000,
                    duration=5060, events=[{"name": "over", "when": "longitude < -179.9"}])
    angle = ((-180 - start) % 360 if sense > 0 else (start + 179.9) % 360)
    assert events(case)[0]["t"] == approx(math.radians(angle) * RADIUS / speed, abs=1e-4)


def test_the_ground_is_a_table_of_latitude_and_longitude(tmp_path):
    def height(latitude, longitude):
        return 300 * abs(latitude - 43.6) + 400 * (longitude + 116.3)
    grid = itertools.product([43, 43.6, 44], [-117, -116.1, -115])
    file = tmp_path / "map.csv"
    file.write_text("a,b,h\n" + "".join(f"{a},{b},{height(a, b)}\n" for a, b in grid))
    case = scenario({"velocity": [300, 300, 300]}, duration=200,
                    tables={"map": {"file": str(file), "x": ["a", "b"], "y": "h"}},
                    ground={"height": "map(latitude, longitude)", "friction": 0.8})
    row = run(case, *PLACE)[-1]
    assert row["speed"] == 0 and row["latitude"] > 43.6 and row["longitude"] > -116.1
    assert row["altitude"] == approx(height(row["latitude"], row["longitude"]), abs=1e-8)


@pytest.mark.parametrize("force", [{"type": "linear_drag", "coefficient": 1},
                                   {"type": "quadratic_drag", "coefficient": 0.2},
                                   {"type": "fluid", "density": 0.4, "drag_coefficient": 1}])
def test_a_wind_is_east_north_and_up_at_the_body(force):
    case = scenario({"position": local(SITE, -20, 100, 0), "area": 1},
                    forces=[{**force, "name": "air", "wind": [3, 0, "latitude / 5"]}], duration=0)
    push = vector(run(case, "--columns", "air_fx,air_fy,air_fz")[0], "air_f")
    assert push == approx(axes(**SITE) @ axes(-20, 100).T @ [3, 0, -4])


def test_turbulence_takes_a_steady_wind():
    eddies = {"type": "turbulence", "name": "gust", "amplitude": 1, "scale": 50, "wind": [5, 0, 0]}
    flat = {"dt": 1, "duration": 1, "forces": [eddies], "bodies": [{}]}
    gusts = [run(case, "--columns", "gust_fx")[-1] for case in (flat, {**flat, "earth": SITE})]
    assert gusts[1] == approx(gusts[0], abs=1e-3)
    eddies["wind"] = ["altitude", 0, 0]
    assert "mean wind" in refusal({**flat, "earth": SITE})


def test_a_path_lands_on_the_round_ground_and_a_fixed_body_stays():
    bodies = [{"name": "plane", "path": ["1000 * t", 0, 100]},
              {"name": "mast", "fixed": True, "position": [0, 0, 5]}]
    case = scenario(bodies=bodies, ground={})
    rows = run(case, "--body", "plane", *PLACE)
    pull = axes(**SITE) @ weight(centred(**SITE))
    assert vector(rows[2]) == approx([2000, 0, 100] + 2 * pull)
    assert rows[-1]["altitude"] == approx(874, abs=1e-9) and rows[-1]["z"] < -7
    assert run(case, "--body", "mast", *PLACE)[-1]["altitude"] == approx(879, abs=1e-12)


def test_a_size_can_follow_the_altitude():
    case = scenario({"radius": "altitude / 1000", "velocity": [2000, 0, 100]})
    row = run(case, "--columns", "radius,altitude")[-1]
    assert row["radius"] == approx(row["altitude"] / 1000) and row["altitude"] > 1400


def test_the_site_can_be_swept():
    case = scenario({"velocity": [100, 0, 100]}, {"latitude": "north", "altitude": "10 + north"},
                    parameters={"north": 0}, ground={}, events=[LAND], duration=60)
    lines = read_rows(trajsim("sweep", "-", "--vary", "north=-90:90:45", *PLACE, stdin=case).stdout)
    assert len(lines) == 5
    for line in lines:
        alone = run(case, "--set", f"north={line['north']}", *PLACE)[-1]
        assert {name: line[name] for name in alone} == approx(alone, rel=1e-14)


def test_a_name_of_the_users_own_hides_the_earths():
    case = scenario({"properties": {"altitude": 7}}, parameters={"latitude": 3}, duration=0,
                    ground={"height": "latitude"})
    assert run(case, "--columns", "latitude,longitude,altitude,sum=latitude+altitude") == [
        {"latitude": 3, "longitude": -116.21, "altitude": 7, "sum": 10}]
    assert run(scenario(duration=0), "--columns", "altitude=altitude/2,twice=2*altitude") == [
        {"altitude": 437, "twice": 874}]


@pytest.mark.parametrize("keys, words", [
    ({"gravity": 9.81}, "its own gravity"),
    ({"forces": [{"type": "coriolis", "latitude": 4}]}, "its own Coriolis"),
    ({"forces": [{"type": "fluid", "medium": "us1976", "altitude": 4}]}, "leave it out here"),
    ({"earth": {"latitude": 91}}, "from -90 to 90"),
    ({"earth": {"radius": 6e6}}, "only a sphere"),
    ({"earth": {"altitude": -7e6}}, "centre"),
    ({"ground": {"normal": [0, 0, 1]}}, "the ground is round"),
    ({"ground": {"height": "altitude"}}, "cannot change the ground"),
    ({"ground": {"height": 900}}, "behind the ground"),
])
def test_what_cannot_stand_beside_it_is_refused(keys, words):
    assert words in refusal(scenario(**keys))


def test_predict_refuses_it_by_name():
    assert '"earth"' in trajsim("predict", "-", stdin=scenario(), status=2).stderr
