#!/usr/bin/env python3
"""Fail if a folder of src/ includes or calls one that docs/architecture.md does not allow it, or
if files call each other in a circle.

usage: check-layers.py BUILD, the folder in which `make` has left its objects
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Who alone may include a library's header, or speak to the user.
OWNERS = {
    r"#include <cjson/": "scenario",
    r"#include <csv\.h>": "table",
    r"#include <sleef\.h>": "base",
    r"\b(exit|_Exit|printf|puts|perror)\(|\bstderr\b": "cli",
}
# The calls that may close a circle of files.
CALLS_BACK = {
    ("formula/functions.c", "formula_build"),
}


def read_layers() -> dict[str, set[str]]:
    """The table's rows, in order. A row may use only those above it, so there is no cycle."""
    layers: dict[str, set[str]] = {}
    page = (ROOT / "docs" / "architecture.md").read_text()
    for folder, uses in re.findall(r"^\| `(\w+)` \|[^|]*\|([^|]*)\|$", page, re.MULTILINE):
        allowed = set(re.findall(r"`(\w+)`", uses))
        if "all" in uses:
            allowed = set(layers)
        if allowed - layers.keys():
            sys.exit(f"docs/architecture.md: {folder} uses a folder that is not above it")
        layers[folder] = allowed | {"base", folder}
    return layers


def faults(path: Path, layers: dict[str, set[str]]) -> Iterator[str]:
    folder = path.relative_to(ROOT / "src").parts[0]
    code = re.sub(r"/\*.*?\*/|format\(printf", "", path.read_text(), flags=re.DOTALL)
    for used in re.findall(r'#include "(\w+)/', code):
        if used not in layers.get(folder, set()):
            yield f"{folder} may not use {used}"
    for pattern, owner in OWNERS.items():
        if folder != owner and (found := re.search(pattern, code)):
            yield f"only {owner} may have {found.group()}"


def read_calls(build: Path) -> Iterator[tuple[str, str, str]]:
    """Each file, a function or variable that it needs, and the file that defines that."""
    homes: dict[str, str] = {}
    needs: list[tuple[str, str]] = []
    for path in sorted((ROOT / "src").rglob("*.c")):
        file = path.relative_to(ROOT / "src")
        command = ["nm", "--extern-only", "--portability", f"{build}/src/{file.with_suffix('.o')}"]
        for line in subprocess.check_output(command, text=True).splitlines():
            symbol, kind = line.split()[:2]
            if kind == "U":
                needs.append((str(file), symbol))
            else:
                homes[symbol] = str(file)
    return ((file, symbol, homes[symbol]) for file, symbol in needs if symbol in homes)


def call_faults(build: Path, layers: dict[str, set[str]]) -> Iterator[str]:
    order: TopologicalSorter[str] = TopologicalSorter()
    for file, symbol, home in read_calls(build):
        folder, used = Path(file).parts[0], Path(home).parts[0]
        if used not in layers.get(folder, set()):
            yield f"src/{file}: {folder} may not use {used}, which defines {symbol}"
        if (file, symbol) not in CALLS_BACK:
            order.add(home, file)
    try:
        order.prepare()
    except CycleError as error:
        yield "files call each other: " + " -> ".join(error.args[1])


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    layers = read_layers()
    found = [
        f"{path.relative_to(ROOT)}: {fault}"
        for path in sorted((ROOT / "src").rglob("*.[ch]"))
        for fault in faults(path, layers)
    ]
    found += call_faults(Path(sys.argv[1]), layers)
    print("\n".join(found) or f"The {len(layers)} folders of src/ depend on one another one way.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
