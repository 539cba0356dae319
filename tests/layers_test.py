"""Holds the includes within each part to the order of the tables in docs/architecture.md."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def tables() -> dict[str, list[str]]:
    """Returns the rows of each part that has a table of its own."""
    page = (ROOT / "docs/architecture.md").read_text()
    found = re.findall(r"^\| in (\w+) \|.*\n((?:\|.*\n)+)", page, re.MULTILINE)
    return {part: re.findall(r"^\| `(.+?)` \|", rows, re.MULTILINE) for part, rows in found}


def row_of(path: str, rows: list[str]) -> int:
    return rows.index(max((row for row in rows if path.startswith(row)), key=len))


def faults(part: str, rows: list[str]) -> list[str]:
    found = [f"{row} does not exist" for row in rows if not (ROOT / row).exists()]
    for file in sorted(file for pattern in ("*.h", "*.cpp") for file in (ROOT / part).rglob(pattern)):
        path = file.relative_to(ROOT).as_posix()
        for included in re.findall(rf'^#include "({part}/.+)"', file.read_text(), re.MULTILINE):
            if row_of(included, rows) > row_of(path, rows):
                found.append(f"{path} includes {included}, which is in a later row")
    return found


if __name__ == "__main__":
    parts = tables()
    assert parts, "docs/architecture.md has no tables of folders"
    sys.exit("\n".join(fault for part, rows in parts.items() for fault in faults(part, rows)) or 0)
