"""How `-o` treats the file that it names. Every command shares this code."""

import json
import os
import resource
import signal
import subprocess

import pytest

from program import PROGRAM, ROOT, trajsim, wait_for_files

DATA = "t,z\n0,0\n1,1\n"
DROP = {"dt": 0.5, "duration": 1, "gravity": 10, "bodies": [{"position": [0, 0, 9]}]}


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "out.svg"
    path.write_text("old")
    return path


def assert_untouched(path):
    assert path.read_text() == "old"
    assert list(path.parent.iterdir()) == [path]


def test_a_replaced_file_keeps_its_permissions_and_its_links(old):
    old.chmod(0o640)
    link = old.with_name("link.svg")
    link.symlink_to(old.name)
    trajsim("plot", "-o", link, stdin=DATA)
    assert link.is_symlink() and "<svg" in old.read_text()
    assert old.stat().st_mode & 0o777 == 0o640


def test_a_new_file_follows_the_umask(tmp_path):
    trajsim("plot", "-o", tmp_path / "new.svg", stdin=DATA, umask=0o027)
    assert (tmp_path / "new.svg").stat().st_mode & 0o777 == 0o640


def test_a_failure_leaves_the_old_file(old):
    trajsim("plot", "-o", old, stdin="t,z\n0,oops\n", status=2)
    assert_untouched(old)


def test_an_input_is_never_replaced(old):
    assert "also an input" in trajsim("plot", old, "-o", old, status=2).stderr
    assert_untouched(old)


def test_a_size_limit_is_an_ordinary_error(old):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))
    done = trajsim("plot", "-o", old, stdin=DATA, status=2, preexec_fn=limit)
    assert f"cannot write to {old}: File too large" in done.stderr
    assert_untouched(old)


def test_a_missing_folder_is_named(tmp_path):
    done = trajsim("plot", "-o", "none/out.svg", stdin=DATA, status=2, cwd=tmp_path)
    assert "cannot write to none/out.svg: No such file or directory" in done.stderr


def test_a_full_device_is_an_error():
    with open("/dev/full", "w", encoding="utf-8") as full:
        done = subprocess.run([PROGRAM, "plot"], input=DATA, text=True, stdout=full,
                              stderr=subprocess.PIPE, check=False)
    assert done.returncode == 2 and "No space left on device" in done.stderr


def test_redirected_standard_output_is_written_in_place(old):
    link = old.with_name("link.svg")
    link.symlink_to("/dev/stdout")
    with old.open("a") as log:
        subprocess.run([PROGRAM, "plot", "-o", link], input=DATA, text=True, stdout=log, check=True)
    assert old.read_text().startswith("old<?xml")


def test_a_closed_pipe_ends_quietly():
    read_end, write_end = os.pipe()
    os.close(read_end)
    done = subprocess.run([PROGRAM, "plot"], input=DATA, text=True, stdout=write_end,
                          stderr=subprocess.PIPE, check=False)
    os.close(write_end)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, "")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interruption_leaves_no_temporary_file(old, number):
    with subprocess.Popen(
        [PROGRAM, "plot", "-o", old], stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        wait_for_files(process, old.parent)
        process.send_signal(number)
        assert "interrupted" in process.stderr.read()
    assert process.returncode == -number
    assert_untouched(old)


@pytest.mark.parametrize("command", [["plot"], ["converge", "a.json"],
                                     ["check", "a.json", "--golden", "."]])
def test_temporary_files_obey_tmpdir(tmp_path, command):
    (tmp_path / "a.json").write_text(json.dumps(DROP))
    trajsim("run", "a.json", "-o", "a.csv", cwd=tmp_path)
    spool = tmp_path / "spool"
    options = {"stdin": DATA, "cwd": tmp_path, "env": {**os.environ, "TMPDIR": str(spool)}}
    assert f"temporary file in {spool}" in trajsim(*command, status=2, **options).stderr
    spool.mkdir()
    trajsim(*command, **options)
    assert not list(spool.iterdir())


@pytest.mark.parametrize("command", [
    ["run", "-", "-o"], ["run", "-", "--events"], ["predict", "-", "-o"], ["sweep", "-", "-o"],
    ["sweep", "-", "--replay", 0, "-o"], ["plot", "-o"], ["check", "-", "--junit"],
])
def test_no_command_replaces_a_scenario(old, command):
    old.write_text(json.dumps(DROP))
    done = trajsim(*command, old, stdin=DROP, status=2)
    assert f"{old} looks like a scenario" in done.stderr
    assert json.loads(old.read_text()) == DROP


@pytest.mark.parametrize("name, saved", [
    ("a", b'\xef\xbb\xbf\r\n  {"dt": 1}'), ("a", '{"dt": 1}'.encode("utf-16")),
    ("a.txt", b'{"dt": 1,, '), ("a.JSON", b'// my ball\n{"dt": 1}'),
])
def test_a_scenario_with_a_mistake_is_spared_too(tmp_path, name, saved):
    (tmp_path / name).write_bytes(saved)
    (tmp_path / "link.csv").symlink_to(name)
    trajsim("run", "-", "-o", tmp_path / "link.csv", stdin=DROP, status=2)
    assert (tmp_path / name).read_bytes() == saved


def test_rows_are_replaced_whatever_their_file_is_called(tmp_path):
    for steps in (1, 2):
        trajsim("run", "-", "--duration", steps / 2, "-o", tmp_path / "a.json", stdin=DROP)
        assert (tmp_path / "a.json").read_text().count("\n") == steps + 2


@pytest.mark.parametrize("closed", [(2,), (1, 2), (0, 1, 2)])
def test_a_warning_for_a_closed_stream_stays_out_of_the_file(tmp_path, closed):
    path = tmp_path / "a.json"
    path.write_text(json.dumps({**DROP, "integrator": "euler", "bodies": [{"velocity": [1, 0, 0]}],
                                "forces": [{"type": "linear_drag", "coefficient": 5}]}))
    expected = trajsim("run", path)
    assert "warning" in expected.stderr
    trajsim("run", path, "-o", tmp_path / "a.csv",
            preexec_fn=lambda: os.closerange(closed[0], closed[-1] + 1))
    assert (tmp_path / "a.csv").read_text() == expected.stdout


@pytest.fixture(scope="module")
def without_tmpfile(tmp_path_factory):
    """An environment in which no file system has O_TMPFILE."""
    library = tmp_path_factory.mktemp("mock") / "no_tmpfile.so"
    subprocess.run(["cc", "-shared", "-fPIC", ROOT / "tests/cli/no_tmpfile.c", "-o", library],
                   check=True)
    return {**os.environ, "LD_PRELOAD": str(library), "ASAN_OPTIONS": "verify_asan_link_order=0"}


def test_named_temporary_files_vanish_too(old, without_tmpfile):
    environment = {**without_tmpfile, "TMPDIR": str(old.parent)}
    with subprocess.Popen([PROGRAM, "plot", "-o", old], stdin=subprocess.PIPE,
                          env=environment) as process:
        wait_for_files(process, old.parent)
        assert len(list(old.parent.iterdir())) == 2
        process.terminate()
    assert_untouched(old)
    trajsim("plot", "-o", old, stdin="t,z\n0,oops\n", status=2, env=environment)
    assert_untouched(old)
    trajsim("plot", "-o", old, stdin=DATA, env=environment)
    assert "<svg" in old.read_text() and list(old.parent.iterdir()) == [old]
