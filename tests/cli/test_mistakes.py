"""Scenarios as people type and save them: read correctly, or refused with place, cause and fix."""

import json

import pytest

from program import refusal, run, trajsim

BALL = {"dt": 0.1, "steps": 1, "bodies": [{}]}
DRAG = {"type": "linear_drag", "coefficient": 1}


def body(**keys):
    return {"bodies": [keys]}


def force(**keys):
    return {"forces": [{**DRAG, **keys}]}


def event(**keys):
    return {"events": [{"name": "a", **keys}]}


def table(value):
    return {"tables": {"a": value}}


@pytest.mark.parametrize("text, line, column, cause", [
    ('{"dt":0,1}', 1, 8, "a decimal comma"),
    ('{"a":[0, 1,05]}', 1, 11, "a decimal comma"),
    ('{"a":[0,5;1;2]}', 1, 10, "not semicolons"),
    ('{"dt":1/60}', 1, 8, "needs double quotes"),
    ('{"dt":1 s}', 1, 9, "takes no unit"),
    ('{"dt":-.1}', 1, 8, "a digit before its point"),
    ('{"dt":+1}', 1, 7, "no + before it"),
    ('{"dt":010}', 1, 7, "needless 0"),
    ('{"a":1.000.000}', 1, 11, "thousands"),
    ('{dt:1}', 1, 2, "a key needs double quotes"),
    ("{'dt':1}", 1, 2, "not single ones"),
    ('{\u201cdt\u201d:1}', 1, 2, "not curly ones"),
    ('{"\u00e9":\u22121}', 1, 6, "typographic minus"),
    ('{\u00a0"dt":1}', 1, 2, "no-break space"),
    ('{"dt":1,\u200b"a":1}', 1, 9, "invisible character"),
    ('{"dt":1,\n}', 1, 8, "trailing comma"),
    ('{"a":[1,2, ]}', 1, 10, "trailing comma"),
    ('{"dt":1,,"a":2}', 1, 9, "one too many"),
    ('{"a":[1,,2]}', 1, 9, "a value is missing"),
    ('{"dt":1\n "steps":2}', 1, 8, "a comma is missing"),
    ('{"a":[1 -2 3]}', 1, 8, "a comma is missing"),
    ('{"dt"=1}', 1, 6, "colon"),
    ('// note\n{}', 1, 1, "no comments"),
    ('{"dt":1,\r\n # note\r\n}', 2, 2, "no comments"),
    ('{"dt":1\r/* note */}', 2, 1, "no comments"),
    ('{"a":[\n{}\n}', 3, 1, "the [ at line 1, column 6 is not closed"),
    ('{"a":[{}]\n', 2, 1, "the { at line 1, column 1 is not closed"),
    ('{"a":1,', 1, 8, "the { at line 1, column 1 is not closed"),
    ('{"a":1,"b', 1, 8, "quote is not closed"),
    ('{"a":', 1, 6, "a value is missing"),
    ('{"a":Falsehood}', 1, 6, "needs double quotes"),
    ('{"a":[{"b":1, {}]}', 1, 15, "a } before the comma"),
    ('{"a":"b,\n"c":1}', 1, 6, "quote is not closed"),
    ('{"a":"b, "c":1}', 1, 11, "a quote is missing"),
    ('{"a":1}}', 1, 8, "more after the scenario's end"),
    ('dt: 1', 1, 1, "starts with {"),
    ('```json\n{}\n```', 1, 1, "Markdown"),
    ('{\\rtf1', 1, 2, "rich text"),
    ('{"a":NaN}', 1, 6, "must be finite"),
    ('{"a":True}', 1, 6, "lower case"),
    ('{"a":(1,2,3)}', 1, 6, "a vector goes in [ ]"),
    ('{"a":{1,2,3}}', 1, 7, "a vector goes in [ ]"),
    ('{"a":["b":1]}', 1, 10, "a key belongs in { }"),
    ('{"a":"C:\\users"}', 1, 9, "backslash"),
    ('{"a":"x\\u0000"}', 1, 8, "\\u0000"),
    ('{"a":"\\ud800"}', 1, 7, "half of a \\u pair"),
    ('{"a":1}\0', 1, 8, "NUL"),
])
def test_syntax(text, line, column, cause):
    message = refusal(text)
    assert f"standard input: line {line}, column {column}: " in message and cause in message


@pytest.mark.parametrize("change, place, cause", [
    ({"dt": "0,1"}, "dt", "decimal comma"),
    ({"dt": "1/60 s"}, "dt", "takes no unit"),
    ({"dt": -1}, "dt", "must be a positive number, but it is -1"),
    ({"seed": "a", "parameters": {"a": 1}}, "seed", "sees no parameter"),
    ({"duration": 1}, "", '"duration" or "steps", not both'),
    ({"DT": 1}, "", '"DT" is repeated'),
    ({"timestep": 1}, "", 'did you mean "dt"?'),
    ({"floor": {}}, "", 'did you mean "ground"?'),
    (body(velocity={"speed": 1, "cone": 2}), "bodies[0].velocity", 'did you mean "spread"?'),
    (body(mass="random(1, 2)"), "bodies[0].mass", "write uniform(lo, hi)"),
    ({"output": {"columns": ["hypot(x, y)"]}}, "output.columns[0]", "write LABEL=FORMULA"),
    ({"_comment": "a"}, "", 'did you mean "description"?'),
    ({"friction": 1}, "", 'that is a key of "ground"'),
    ({"ground": {"frction": 1}}, "ground", 'unknown key "frction"; did you mean "friction"?'),
    ({"ground": True}, "ground", "{} takes the defaults"),
    ({"ground": None}, "ground", "leave the key out"),
    ({"gravity": False}, "gravity", "0 turns it off"),
    ({"gravity": [0, -9.8]}, "gravity", "three numbers, not two"),
    ({"gravity": "g"}, "gravity", 'unknown name "g"; define it in "parameters"'),
    ({"gravity": "np.pi"}, "gravity", "take no prefix"),
    ({"gravity": "not z"}, "gravity", "write !"),
    ({"gravity": "uniform(0, 1)"}, "gravity", "allowed only in parameters"),
    ({"integrator": "semi-implicit euler"}, "integrator", 'did you mean "semi_implicit_euler"?'),
    ({"parameters": {"speed": 1}}, "parameters.speed", 'such as "speed0"'),
    ({"parameters": {"a": "b", "b": 1}}, "parameters.a", "only the parameters above it"),
    ({"bodies": {"ball": {}}}, "bodies", "expected a list"),
    ({"bodies": [{"name": "a"}, {"name": "a"}]}, "bodies[1]", "must be unique"),
    (body(gravity=1), "bodies[0]", "a key of the scenario itself"),
    (body(x=1), "bodies[0]", 'unknown key "x"; the keys here are'),
    (body(name="=a"), "bodies[0].name", "spreadsheet"),
    (body(position=[1, 5, 2, 5, 3, 5]), "bodies[0].position", "decimal comma"),
    (body(mass="w", properties={"v": 1}), "bodies[0].mass", "unknown name"),
    (body(density=3), "bodies[0].density", 'needs a "radius" or a "volume"'),
    (body(velocity={"speed": 1, "angle": 2}), "bodies[0].velocity", 'did you mean "elevation"?'),
    (body(velocity={"speed": 1, "elevation": "30 * deg"}), "bodies[0].velocity.elevation",
     "in degrees already"),
    ({"emitters": [{"rate": 1, "from": 2, "until": 1}]}, "emitters[0]", "would emit nothing"),
    (force(type="drag"), "forces[0].type", "linear_drag, quadratic_drag"),
    (force(body="body1"), "forces[0]", 'did you mean "bodies"?'),
    (force(bodies=["ball"]), "forces[0].bodies", 'the first is called "body1"'),
    (force(region="pool"), "forces[0].region", 'define it in "regions"'),
    (force(region={"shape": "box"}), "forces[0].region", "expected the name of"),
    (table({"points": [{"x": 1, "y": 2}]}), "tables.a.points[0]", "two numbers, [x, y]"),
    (table({"points": [[0, 1], [2, 1], [1, 1]]}), "tables.a", "sort them"),
    (table({"file": "data\table.csv", "x": "a", "y": "b"}), "tables.a.file", "with /"),
    (event(when="z = 0"), "events[0].when", "write =="),
    (event(when="0 < z < 1"), "events[0].when", "do not chain"),
    (event(when="impact"), "events[0].when", 'goes under "on"'),
    (event(on="apex", set={"vx": 1, "VX": 2}), "events[0].set.VX", "set twice"),
    ({"output": {"columns": ["t,x"]}}, "output.columns[0]", "a text of its own"),
    ({"output": {"columns": ["z>=0"]}}, "output.columns[0]", "needs a label"),
    ({"output": {"columns": ["z", "Z"]}}, "output.columns[1]", "listed twice"),
    ({"expect": [{"at": "final", "holds": 1}]}, "expect[0].at", 'write a time, or "end"'),
], ids=lambda value: json.dumps(value) if isinstance(value, dict) else "")
def test_meaning(change, place, cause):
    message = refusal({**BALL, **change})
    assert message.startswith(f"trajsim: standard input: {place}{': ' * bool(place)}")
    assert cause in message


def test_a_repeated_name_is_refused():
    assert 'parameters: the name "a" is repeated' in refusal(
        '{"dt": 1, "parameters": {"a": 1, "b": 1, "a": 2}}')


def with_each_part_replaced(value, other):
    yield other
    if isinstance(value, dict):
        for key, part in value.items():
            yield from ({**value, key: new} for new in with_each_part_replaced(part, other))
    elif isinstance(value, list):
        yield from ([new, *value[1:]] for new in with_each_part_replaced(value[0], other))


@pytest.mark.parametrize("other", [None, "=", [[]]])
def test_a_value_of_the_wrong_kind_is_refused_wherever_it_stands(other):
    scenario = {
        **BALL, **force(region="r", bodies=["body1"]), **table({"points": [[0, 1]]}),
        **event(on="apex", set={"vx": 1}), **body(velocity={"speed": 1}, properties={"p": 1}),
        "emitters": [{"bursts": [{"count": 1}]}], "walls": [{"normal": [1, 0, 0]}], "ground": {},
        "regions": {"r": {"shape": "sphere", "radius": 1}}, "output": {"columns": ["t"]},
        "expect": [{"values": {"z": 0}}],
    }
    run(scenario)
    for changed in with_each_part_replaced(scenario, other):
        refusal(json.dumps(changed))


@pytest.mark.parametrize("start, line_end", [("\ufeff", "\r\n"), ("", "\r")])
def test_a_file_saved_elsewhere_gives_the_same_rows(start, line_end):
    assert run(start + json.dumps(BALL, indent="\t").replace("\n", line_end)) == run(BALL)


def test_keys_and_keywords_match_in_any_letter_case():
    assert run({"DT": 0.1, "Steps": 1, "BODIES": [{}], "Integrator": "RK4", "Forces": [
        {"Type": "Linear_Drag", "COEFFICIENT": 1}]}) == run({**BALL, **force()}, "--integrator=rk4")


@pytest.mark.parametrize("encoding, cause", [
    ("utf-16", "is UTF-16"), ("utf-16-le", "is UTF-16"), ("utf-16-be", "is UTF-16"),
    ("cp1252", "bodies[0].name: the name is not UTF-8"),
])
def test_another_encoding_is_named(tmp_path, encoding, cause):
    path = tmp_path / "s.json"
    path.write_text(json.dumps({**BALL, **body(name="bal\u00f3n")}, ensure_ascii=False), encoding)
    assert cause in trajsim("run", path, status=2).stderr


@pytest.mark.parametrize("name", [b"\xed\xa0\xbd", b"\xe0\x80\xac", b"\xf4\x90\x80\x80"],
                         ids=["surrogate", "overlong", "too large"])
def test_a_name_that_only_looks_like_utf8_stays_out_of_the_rows(tmp_path, name):
    path = tmp_path / "s.json"
    path.write_bytes(json.dumps({**BALL, **body(name="NAME")}).encode().replace(b"NAME", name))
    assert "the name is not UTF-8" in trajsim("run", path, status=2).stderr


@pytest.mark.parametrize("text", [
    "height,pull\n0,1.5\n10,2.5\n",
    "\ufeffMeasured in May\r\n\r\n Height ;\"PULL\"\r\n10;2,5\r\n;\r\n0;1,5",
    "note\theight\tpull\ra\t0\t1.5\r\t1E1\t2.5\r",
])
def test_a_table_beside_the_scenario_as_a_spreadsheet_saves_it(tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text.encode())
    (tmp_path / "s.json").write_text(
        json.dumps({**BALL, **table({"file": "a.csv", "x": "height", "y": "pull"})}))
    done = trajsim("run", tmp_path / "s.json", "--final", "--columns", "v=a(5)")
    assert done.stdout == "v\n2\n"
