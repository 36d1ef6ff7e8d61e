"""What `make` requires, `make dist`, `make deb`, `make install` and `make uninstall`."""

import os
import re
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


def make_dist(folder, build):
    call("make", "dist", f"BUILD={build}", cwd=folder)
    return next(build.glob("*.tar.gz"))


@pytest.fixture(scope="module")
def tarball(tmp_path_factory):
    return make_dist(ROOT, tmp_path_factory.mktemp("dist"))


@pytest.fixture
def source(tarball, tmp_path):
    call("tar", "-xf", tarball, "--no-same-permissions", cwd=tmp_path, umask=0o077)
    return tmp_path / call(PROGRAM, "--version").strip().replace(" ", "-")


def make(source, *words):
    """The sources are the same, so the program under test stands in for a second compilation."""
    (source / "build").mkdir(exist_ok=True)
    shutil.copy(PROGRAM, source / "build/trajsim")
    call("make", "--assume-old=build/trajsim", "BUILD=build", *words, cwd=source, umask=0o077)


def dead_references(manual):
    """Links that lead nowhere, and files that a command names but that are not there."""
    pages = [*manual.glob("*.md"), *manual.glob("docs/*.md")]
    assert len(pages) > 20
    dead = []
    for page in pages:
        text = page.read_text()
        links = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", re.sub(r"`[^`]*`", "", text))
        commands = "".join(re.findall(r"```(?:sh|text)\n(.*?)```", text, re.S))
        files = re.findall(r"(?<![\w/])(?:build|scenarios|golden|scripts|tests)/[\w./-]+", commands)
        dead += [(page.name, link) for link in links if not (page.parent / link).exists()]
        dead += [(page.name, file) for file in files
                 if not (manual / file).exists()]
    return dead


def paths_in(man_page):
    return re.findall(r"/(?:opt|usr)/[\w&./-]+", man_page.read_text().replace("\\-", "-"))


def test_a_tarball_installs_a_program_that_needs_no_checkout(source, tmp_path):
    for folder in ("src", "scripts", "tests", "docs"):
        assert files_in(source / folder) == files_in(ROOT / folder), "`git add` any new file"
    stage = tmp_path / "my stage"
    where = [f"DESTDIR={stage}", "PREFIX=/opt/t"]
    make(source, "install", *where)
    shutil.rmtree(source)

    prefix = stage / "opt/t"
    assert {"share/man/man1/trajsim.1", "share/bash-completion/completions/trajsim",
            "share/trajsim/scenario.schema.json", "share/doc/trajsim/docs/keys.md",
            } < files_in(prefix)
    assert all(path.stat().st_mode & 0o004 for path in prefix.rglob("*"))
    assert dead_references(prefix / "share/doc/trajsim") == []
    data = prefix / "share/trajsim"
    report = call(prefix / "bin/trajsim", "check", data / "scenarios")
    assert files_in(data / "golden") == files_in(ROOT / "golden")
    assert report.endswith(" passed, 0 failed\n")
    merge = subprocess.run([data / "scripts/sweep-merge.sh"], capture_output=True, check=False)
    assert merge.returncode == 2 and b"usage" in merge.stderr

    (prefix / "bin/other").touch()
    call("make", "uninstall", *where, cwd=ROOT)
    assert files_in(prefix) == {"bin/other"} and not (prefix / "share/doc/trajsim").exists()


@pytest.mark.parametrize("where, program, man, manual", [
    ("prefix=/opt/p", "p/bin", "p/share/man", "p/share/doc/trajsim"),
    ("bindir=/opt/b mandir=/opt/m datadir=/opt/r&d-1 docdir=/opt/x/y", "b", "m", "x/y"),
])
def test_the_gnu_variables_place_each_part(source, tmp_path, where, program, man, manual):
    (source / "docs/images").mkdir(exist_ok=True)
    (source / "docs/images/new.png").touch()
    (source / "docs/new.md").write_text("[The start](../src/cli/main.c)")
    stage = tmp_path / "stage"
    opt = stage / "opt"
    make(source, "install", f"DESTDIR={stage}", *where.split())
    assert list(stage.iterdir()) == [opt] and (opt / program / "trajsim").exists()
    assert dead_references(opt / manual) == [] and (opt / manual / "docs/images/new.png").exists()
    paths = paths_in(opt / man / "man1/trajsim.1")
    assert len(paths) == 5 and all((stage / path[1:]).exists() for path in paths)

    (opt / manual / "mine.md").touch()
    make(source, "uninstall", f"DESTDIR={stage}", *where.split())
    assert files_in(opt) == {f"{manual}/mine.md"}


def test_the_tarball_depends_on_nothing_but_the_files_and_the_commit(tarball, source, tmp_path):
    assert make_dist(source, tmp_path / "again").read_bytes() == tarball.read_bytes()
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for words in (["init"], ["add", "."], ["commit", "-m", "All", "--no-gpg-sign"]):
        call(*git, *words, cwd=source)
    clone = tmp_path / "clone"
    call(*git, "clone", source, clone, umask=0o002)
    (clone / "docs/stray.csv").touch()
    os.utime(clone / "Makefile", (1e9, 1e9))
    first, second = (make_dist(folder, folder / "build") for folder in (source, clone))
    assert first.read_bytes() == second.read_bytes()


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs Debian's dpkg-dev")
def test_the_debian_package_names_its_libraries(source, tmp_path):
    make(source, "deb")
    package, = source.glob("build/trajsim_*.deb")
    needed = call("dpkg-deb", "-f", package, "Depends").split()
    assert {"libc6", "libcjson1", "libsleef3"} < set(needed)
    assert "gnuplot" in call("dpkg-deb", "-f", package, "Recommends")
    call("dpkg-deb", "-x", package, tmp_path / "root")
    assert "projectile" in call(tmp_path / "root/usr/bin/trajsim", "example")
    assert dead_references(tmp_path / "root/usr/share/doc/trajsim") == []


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
