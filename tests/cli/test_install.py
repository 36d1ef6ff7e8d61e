"""`make dist`, `make install` and `make uninstall`."""

import os
import shutil
import subprocess

from program import PROGRAM, ROOT


def call(*words, **options):
    environment = {name: value for name, value in os.environ.items()
                   if not name.startswith("MAKE") and name != "TRAJSIM"}
    done = subprocess.run(words, env=environment, capture_output=True, text=True, check=False,
                          **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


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
