"""Runs what the manual shows, page by page, in a scratch copy of the examples.

A ```sh block must succeed. A block whose fence line ends in file=NAME is saved under that name.
An ```output block after a ```sh block must match its standard output, where ... matches anything.
"""

import os
import re
import shutil
import subprocess

import pytest

from program import PROGRAM, ROOT

PAGES = sorted(ROOT.glob("README.md")) + sorted(ROOT.glob("docs/*.md"))
BLOCK = re.compile(r"^( *)```(\w*) *(?:file=(\S+))?\n(.*?)^\1```$", re.M | re.S)
# Any command may fail a block, also within a pipeline, except by a pipe that `head` has closed.
STRICT = "set -o pipefail; trap 'status=$?; [ $status = 141 ] || exit $status' ERR\n"

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def matches(shown, actual):
    def tidy(text):
        return re.sub(r" +$", "", text, flags=re.M).strip("\n")
    pattern = ".*".join(map(re.escape, tidy(shown).split("...")))
    return re.fullmatch(pattern, tidy(actual), re.S) is not None


def run_blocks(text, folder):
    for name in ("scenarios", "golden", "scripts"):
        shutil.copytree(ROOT / name, folder / name)
    (folder / "build").mkdir()
    (folder / "build" / "trajsim").symlink_to(PROGRAM)
    environment = {**os.environ, "PATH": f"{folder / 'build'}:{os.environ['PATH']}"}
    output = None
    for indent, language, name, body in BLOCK.findall(text):
        body = re.sub(f"^{indent}", "", body, flags=re.M)
        if name:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(body)
        elif language == "sh":
            done = subprocess.run(
                ["bash", "-c", STRICT + body], cwd=folder, env=environment, text=True,
                stdin=subprocess.DEVNULL, capture_output=True, timeout=120, check=False)
            assert done.returncode == 0, f"{body}\n{done.stdout}{done.stderr}"
            output = done.stdout
        elif language == "output":
            assert output is not None and matches(body, output), f"shown:\n{body}got:\n{output}"


@each_page
def test_the_commands_work_as_shown(page, tmp_path):
    run_blocks(page.read_text(), tmp_path)


def anchors(page):
    """The anchors that Markdown viewers make of a page's headings. A repeat gets -1, -2, ..."""
    slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
             for heading in re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)]
    return {f"{slug}-{slugs[:i].count(slug)}" if slug in slugs[:i] else slug
            for i, slug in enumerate(slugs)}


def broken_links(page):
    def leads_somewhere(link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        return target.exists() and (not anchor or anchor in anchors(target))
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text()))
    return [link for link in re.findall(r"\]\(([^):]+)\)", prose) if not leads_somewhere(link)]


@pytest.mark.parametrize("page", sorted({*PAGES, *ROOT.glob("*.md")}), ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    assert broken_links(page) == []


def test_a_broken_link_is_caught(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("# The `dt`, again\n[1](#the-dt-again) [2](a.md#gone) [3](#lost) [4](b.md)\n")
    assert broken_links(page) == ["a.md#gone", "#lost", "b.md"]


def test_the_index_lists_every_page():
    index = (ROOT / "docs/README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md")
            if page.name != "README.md" and f"]({page.name}" not in index] == []


@pytest.mark.parametrize("text", [
    "```sh\nfalse\ntrue\n```",
    "```sh\ntrajsim run missing.json | cat\n```",
    "```sh\necho 1 2\n```\n```output\n1 ... 3\n```",
])
def test_a_wrong_page_is_caught(text, tmp_path):
    with pytest.raises(AssertionError):
        run_blocks(text, tmp_path)
