# SPDX-License-Identifier: GPL-3.0-or-later
"""Checks the shape of the source tree: who may include whom, that no files include each other in a
circle, that core/ names no target, and that each source carries its licence.

Its argument is the top of the tree, by default this one."""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from outside import TOP

# Inside core/, a folder includes only itself and folders earlier in this list.
LAYERS = """support ir text analysis terms decide memory semantics frame findings checks compare
    verify passes""".split()
# These know no RTL, and include only the folders given.
ONLY_INCLUDES = {"terms": ("support",), "decide": ("support", "terms")}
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


def include_fault(top: Path, path: Path, system: bool, header: Path) -> str:
    layer = path.parts[0]
    if system or not (top / header).exists():
        standard = system and header.stem in LIBC_HEADERS and len(header.parts) == 1
        needs_standard = layer in ("core", "targets")
        return f"{layer}/ may include only libc" if needs_standard and not standard else ""
    if header.parts[0] not in MAY_INCLUDE[layer]:
        return f"{layer}/ may not include {header.parts[0]}/"
    if layer == "plugin" and header.parts[:2] == ("core", "passes"):
        return "the reference passes serve the tool alone"
    own, other = path.parts[1], header.parts[1]
    if layer != "core" or own == other or own not in LAYERS:
        return ""
    if other not in ONLY_INCLUDES.get(own, LAYERS[: LAYERS.index(own)]):
        return f"core/{own} may not include core/{other}"
    return ""


def lines_of(path: Path) -> list[str]:
    return path.read_text(errors="replace").splitlines()


def faults(top: Path, path: Path) -> Iterator[str]:
    lines = lines_of(top / path)
    is_test_program = path.parts[0] == "testsuite" and path.suffix in (".c", ".cc", ".h")
    if not is_test_program and not any("SPDX-License-Identifier" in line for line in lines[:3]):
        yield f"{path}:1: no SPDX line"
    if path.parts[0] == "core" and path.parts[1] not in LAYERS:
        yield f"{path}:1: core/{path.parts[1]} is in no layer"
    for number, line in enumerate(lines, 1):
        include = INCLUDE.match(line) if path.parts[0] in MAY_INCLUDE else None
        if include and (fault := include_fault(top, path, include[1] == "<", Path(include[2]))):
            yield f"{path}:{number}: {fault}"
        if path.parts[0] == "core" and TARGET_NAME.search(line):
            yield f"{path}:{number}: core/ names a target"


def circles(top: Path, paths: list[Path]) -> Iterator[str]:
    """Each circle is given once."""
    included: dict[Path, set[Path]] = {}
    for path in paths:
        if path.parts[0] in MAY_INCLUDE:
            includes = filter(None, map(INCLUDE.match, lines_of(top / path)))
            included[path] = {Path(include[2]) for include in includes if include[1] == '"'}
    while True:
        try:
            graphlib.TopologicalSorter(included).prepare()
            return
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            included[circle[0]].remove(circle[1])
            yield f"{circle[0]}: includes in a circle: {' -> '.join(map(str, circle))}"


def main() -> int:
    top = Path(sys.argv[1]) if len(sys.argv) > 1 else TOP
    files = (path for folder in (*MAY_INCLUDE, "testsuite") for path in (top / folder).rglob("*"))
    paths = sorted(path.relative_to(top) for path in files if path.suffix in SOURCE_SUFFIXES)
    found = [*(fault for path in paths for fault in faults(top, path)), *circles(top, paths)]
    for fault in found:
        print(fault)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
