# SPDX-License-Identifier: GPL-3.0-or-later
"""Checks the shape of the source tree: who may include whom, that core/ names no target, and that
each source carries its licence."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from outside import TOP

# Inside core/, a folder includes only itself and folders on lower floors.
FLOORS = {
    "support": 0,
    "ir": 1,
    "text": 2,
    "analysis": 3,
    "values": 4,
    "terms": 4,
    "decide": 5,
    "memory": 6,
    "semantics": 7,
    "frame": 8,
    "findings": 9,
    "checks": 10,
    "compare": 11,
    "verify": 12,
    "passes": 13,
}
MAY_INCLUDE = {
    "core": ("core",),
    "targets": ("core", "targets"),
    "tools": ("core", "targets", "tools", "plugin"),
    "plugin": ("core", "targets", "plugin"),
}
LIBC_HEADERS = """assert ctype errno float fnmatch inttypes limits math setjmp stdalign stdarg
    stdbool stddef stdint stdio stdlib stdnoreturn string""".split()
TARGET_NAME = re.compile(
    r'"(x86|i[36]86|aarch64|arm|riscv|mips|sparc|s390|powerpc|(ti)?c6x|hexagon|spirv)\w*"', re.I
)
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])(.*)[>"]')
SOURCE_SUFFIXES = (".c", ".cc", ".h", ".def", ".mk", ".py", ".sh", ".exp")


def include_fault(path: Path, system: bool, header: Path) -> str:
    layer = path.parts[0]
    if system or not (TOP / header).exists():
        standard = system and header.stem in LIBC_HEADERS and len(header.parts) == 1
        needs_standard = layer in ("core", "targets")
        return f"{layer}/ may include only libc" if needs_standard and not standard else ""
    if header.parts[0] not in MAY_INCLUDE[layer]:
        return f"{layer}/ may not include {header.parts[0]}/"
    if layer == "plugin" and header.parts[:2] == ("core", "passes"):
        return "the reference passes serve the tool alone"
    if layer == "core":
        own, other = path.parts[1], header.parts[1]
        if own != other and FLOORS[other] >= FLOORS[own]:
            return f"core/{other} is not on a floor below core/{own}"
    return ""


def faults(path: Path) -> Iterator[str]:
    lines = (TOP / path).read_text(errors="replace").splitlines()
    is_test_program = path.parts[0] == "testsuite" and path.suffix in (".c", ".cc", ".h")
    if not is_test_program and not any("SPDX-License-Identifier" in line for line in lines[:3]):
        yield f"{path}:1: no SPDX line"
    for number, line in enumerate(lines, 1):
        include = INCLUDE.match(line) if path.parts[0] in MAY_INCLUDE else None
        if include and (fault := include_fault(path, include[1] == "<", Path(include[2]))):
            yield f"{path}:{number}: {fault}"
        if path.parts[0] == "core" and TARGET_NAME.search(line):
            yield f"{path}:{number}: core/ names a target"


def main() -> int:
    folders = [*MAY_INCLUDE, "testsuite"]
    paths = (path.relative_to(TOP) for folder in folders for path in (TOP / folder).rglob("*"))
    found = [f for path in sorted(paths) if path.suffix in SOURCE_SUFFIXES for f in faults(path)]
    for fault in found:
        print(fault)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
