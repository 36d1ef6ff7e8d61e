"""What `make` requires, `make dist`, `make install` and `make uninstall`."""

import os
import shutil
import subprocess

import pytest
from program import PROGRAM, ROOT


def call(*words, status=0, **options):
    environment = {name: value for name, value in os.environ.items()
                   if not name.startswith("MAKE") and name != "TRAJSIM"}
    done = subprocess.run(words, env=environment, capture_output=True, text=True, check=False,
                          **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stderr if status else done.stdout


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*")
            if path.is_file() and "__pycache__" not in path.parts}


def test_a_tarball_installs_a_program_that_needs_no_checkout(tmp_path):
    call("make", "dist", f"BUILD={tmp_path}", cwd=ROOT)
    call("tar", "-xf", *tmp_path.glob("*.tar.gz"), cwd=tmp_path)
    source = tmp_path / call(PROGRAM, "--version").strip().replace(" ", "-")
    for folder in ("src", "scripts", "tests", "docs"):
        assert files_in(source / folder) == files_in(ROOT / folder)

    # The sources are the same, so the program under test stands in for a second compilation.
    (source / "build").mkdir()
    shutil.copy(PROGRAM, source / "build/trajsim")
    stage = tmp_path / "my stage"
    where = ["BUILD=build", f"DESTDIR={stage}", "PREFIX=/opt/t"]
    call("make", "--assume-old=build/trajsim", "install", *where, cwd=source, umask=0o077)
    shutil.rmtree(source)

    prefix = stage / "opt/t"
    assert {"share/man/man1/trajsim.1", "share/bash-completion/completions/trajsim",
            "share/trajsim/scenario.schema.json", "share/doc/trajsim/docs/keys.md",
            } < files_in(prefix)
    assert all(path.stat().st_mode & 0o004 for path in prefix.rglob("*"))
    data = prefix / "share/trajsim"
    report = call(prefix / "bin/trajsim", "check", data / "scenarios")
    assert files_in(data / "golden") == files_in(ROOT / "golden")
    assert report.endswith(" passed, 0 failed\n")
    merge = subprocess.run([data / "scripts/sweep-merge.sh"], capture_output=True, check=False)
    assert merge.returncode == 2 and b"usage" in merge.stderr

    (prefix / "bin/other").touch()
    call("make", "uninstall", *where, cwd=ROOT)
    assert files_in(prefix) == {"bin/other"}


@pytest.mark.parametrize("header, flags, message", [
    ("#define SLEEF_VERSION_MAJOR 4", "", "needs SLEEF 3.x"),
    ("#include <absent.h>", "", "Missing packages (Debian's names): libsleef-dev\n"),
    ("", "-U__SIZEOF_POINTER__ -D__SIZEOF_POINTER__=4", "needs a 64-bit system"),
])
def test_an_unfit_system_is_named_before_anything_is_compiled(tmp_path, header, flags, message):
    (tmp_path / "sleef.h").write_text(header + "\n")
    assert message in call("make", f"BUILD={tmp_path}/build", f"CPPFLAGS=-I{tmp_path}",
                           f"CFLAGS={flags}", cwd=ROOT, status=2)
    assert not (tmp_path / "build").exists()
