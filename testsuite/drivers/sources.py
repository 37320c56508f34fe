# SPDX-License-Identifier: GPL-3.0-or-later
"""The outside programs that the long runs compile, drawn at random from named groups."""

import random
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import outside
from compilers import Compiler
from outside import CACHE, Unavailable
from processes import run

# Each group's share of a sample. C++ and csmith programs cost several times what the others do.
WEIGHTS = {
    "torture": 28,
    "gcc.dg": 24,
    "gcc.target": 24,
    "g++.dg": 10,
    "gfortran.dg": 8,
    "csmith": 5,
    "zlib": 1,
}

# GCC's names for the folders under gcc.target, by how the target's triplet starts.
TARGET_FOLDERS = {"x86_64": "i386", "i686": "i386", "sh4": "sh"} | {
    name: name for name in "aarch64 alpha arm hppa m68k mips powerpc riscv s390 sparc tic6x".split()
}

LARGEST_SOURCE = 60_000
CSMITH_OPTIONS = (
    "--max-funcs 4 --max-block-depth 3 --max-block-size 3 --max-array-dim 2 "
    "--max-array-len-per-dim 4 --max-expr-complexity 6 --no-argc"
).split()

NOT_COMPILED = re.compile(r"dg-error|dg-ice|dg-do\s+preprocess|dg-module|__RTL|__GIMPLE")
OWN_OPTIONS = re.compile(r'\{\s*dg-(?:additional-)?options\s+"([^"]*)"\s*\}')
# Options that stop before RTL, hide or reshape messages, or only write reports.
UNWANTED_OPTION = re.compile(
    r"-(w$|W|pedantic|flto|fsyntax-only|fdump|fopt-info|fdiagnostics|fplugin|fanalyzer|fmodule"
    r"|save-temps|-save-temps|fcompare-debug|f(no-)?checking|ftime-report|[EMHv]$|d[a-zA-Z]+$)"
)


@dataclass(frozen=True)
class Source:
    path: Path
    flags: tuple[str, ...]  # What it needs in order to compile.


def own_flags(text: str) -> list[str]:
    """The options that a test from GCC's suite asks for on every target."""
    words = (word for options in OWN_OPTIONS.findall(text) for word in options.split())
    return [word for word in words if not UNWANTED_OPTION.match(word)]


def leniency(compiler: Compiler, path: Path, flags: Sequence[str] = ()) -> list[str]:
    """GCC 14 and later refuse much old C unless told otherwise."""
    if compiler.major < 14 or path.suffix != ".c":
        return []
    has_standard = any(flag.startswith(("-std=", "-ansi")) for flag in flags)
    return ["-fpermissive"] + ([] if has_standard else ["-std=gnu17"])


def test_source(compiler: Compiler, path: Path) -> Source | None:
    """A file from GCC's tree with its options, or None if it is not meant to compile."""
    text = path.read_text(errors="replace")
    if NOT_COMPILED.search(text) or path.name.startswith("limits-"):
        return None
    flags = own_flags(text)
    for folder, needed in (("sve2", "-march=armv8.5-a+sve2"), ("sve", "-march=armv8.2-a+sve")):
        if folder in path.parts and not any(flag.startswith("-march") for flag in flags):
            flags.append(needed)
    if path.parent.name == "vect":
        flags += ["-ftree-vectorize", "-fno-vect-cost-model"]
    if path.parent.name == "zlib":
        flags.append("-DHAVE_UNISTD_H")
    return Source(path, (*flags, *leniency(compiler, path, flags)))


def csmith_source(compiler: Compiler, seed: int) -> Source | None:
    """A small random program. It is kept in the cache, so that commands which name it go on working."""
    path = CACHE / "csmith" / f"{seed}.c"
    if not path.exists():
        csmith = outside.program("csmith", "csmith", "libcsmith-dev")
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            command = [csmith, "--seed", str(seed), *CSMITH_OPTIONS, "-o", "new.c"]
            if run(command, Path(scratch), seconds=10).status != 0:
                return None
            Path(scratch, "new.c").rename(path)
    return Source(path, ("-I/usr/include/csmith", *leniency(compiler, path)))


def zlib_files() -> list[Path]:
    programs = ("example.c", "minigzip.c")
    return sorted(p for p in (outside.gcc_source() / "zlib").glob("*.c") if p.name not in programs)


def group_files(compiler: Compiler, group: str) -> list[Path]:
    """The files of a group other than csmith. A path names the C files under it."""
    if group == "zlib":
        return zlib_files()
    tests = Path() if Path(group).is_absolute() else outside.gcc_source() / "gcc/testsuite"
    folder, pattern = tests / group, "*.c"
    if group == "torture":
        folder = tests / "gcc.c-torture"
    elif group == "gcc.target":
        names = (v for k, v in TARGET_FOLDERS.items() if compiler.cpu.startswith(k))
        folder /= next(names, compiler.cpu)
    elif group.startswith("g++"):
        pattern = "*.C" if compiler.has_front_end("cc1plus") else ""
    elif group.startswith("gfortran"):
        pattern = "*.f90" if compiler.has_front_end("f951") else ""
    if group not in WEIGHTS and not folder.exists():
        raise Unavailable(f"{group} is neither a path nor one of {', '.join(WEIGHTS)}")
    if folder.is_file():
        return [folder]
    files = sorted(folder.rglob(pattern)) if pattern else []
    # Thousands of near-identical tests of single intrinsics would crowd out the rest.
    crowded = ("acle", "advsimd-intrinsics", "intrinsics") if group == "gcc.target" else ()
    return [
        path
        for index, path in enumerate(files)
        if path.stat().st_size <= LARGEST_SOURCE
        and (index % 20 == 0 or not any(part in crowded for part in path.parts))
    ]


def draw(compiler: Compiler, groups: Sequence[str], chance: random.Random) -> Iterator[Source]:
    """Sources without end. A group repeats a file only after it has given all the others."""
    files = {group: group_files(compiler, group) for group in groups if group != "csmith"}
    present = [group for group in groups if group == "csmith" or files[group]]
    if not present:
        raise Unavailable(f"{compiler.name} can compile nothing in {', '.join(groups)}")
    weights = [WEIGHTS.get(group, 10) for group in present]
    remaining: dict[str, list[Path]] = {group: [] for group in present}
    refused = 0
    while refused < 1000:
        group = chance.choices(present, weights)[0]
        if group == "csmith":
            source = csmith_source(compiler, chance.randrange(1 << 31))
        else:
            remaining[group] = remaining[group] or chance.sample(files[group], len(files[group]))
            source = test_source(compiler, remaining[group].pop())
        refused = 0 if source else refused + 1
        if source:
            yield source
    raise Unavailable(f"nothing in {', '.join(groups)} is meant to compile")
