#!/usr/bin/env python3
"""Fail if a folder of src/ includes from one that docs/architecture.md does not allow it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Who alone may include a library's header, or speak to the user.
OWNERS = {
    r"#include <cjson/": "scenario",
    r"#include <csv\.h>": "table",
    r"#include <sleef\.h>": "base",
    r"\b(exit|_Exit|printf|puts|perror)\(|\bstderr\b": "cli",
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


def main() -> int:
    layers = read_layers()
    found = [
        f"{path.relative_to(ROOT)}: {fault}"
        for path in sorted((ROOT / "src").rglob("*.[ch]"))
        for fault in faults(path, layers)
    ]
    print("\n".join(found) or f"The {len(layers)} folders of src/ depend on one another one way.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
