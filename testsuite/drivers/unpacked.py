# SPDX-License-Identifier: GPL-3.0-or-later
"""Compilers from newer suites of Debian, unpacked into the cache and never installed.

Each has its suite's binutils and C library, and its folder is its sysroot. Its programs need a newer
C library than the system's, so each is replaced by a script that starts it through that library's
loader. What it links runs only if it is linked statically.
"""

import os
import platform
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import archive
import outside

# The suite that has each release of GCC.
SUITES = {14: "trixie", 16: "unstable"}
LIBRARIES = [
    *"libc6 libgcc-s1 libgmp10 libisl23 libmpc3 libmpfr6 libstdc++6 libzstd1 zlib1g".split(),
    *"libbinutils libctf0 libctf-nobfd0 libjansson4".split(),
    "?name(^libsframe[0-9]+$)",
]
UNUSED_FILES = ("./usr/share", "./usr/bin/*lto-dump*", "./usr/bin/*gcov*", "*/gconv", "*san.a")
DRIVERS = ("gcc", "g++", "gfortran")
BINUTILS = ("as", "ld", "ar")
# A file in the compiler's folder that lists its drivers.
CONTENTS = "drivers"
LAUNCHER = """#!/bin/sh
top=$(CDPATH= cd -P "${{0%/*}}/{top}" && echo "$PWD")
exec "$top/{loader}" --library-path "$top/{libraries}" --argv0 "$top/{program}" \\
    "$top/{program}.bin" {options}"$@"
"""


def is_program(path: Path) -> bool:
    if path.is_symlink() or not path.is_file() or path.suffix == ".so":
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def write_launcher(top: Path, script: Path, program: Path, options: str = "") -> None:
    loader = next(top.glob("usr/lib/*-linux-*/ld-linux*.so.*")).relative_to(top)
    script.parent.mkdir(exist_ok=True)
    script.write_text(
        LAUNCHER.format(
            top=os.path.relpath(top, script.parent),
            loader=loader,
            libraries=loader.parent,
            program=program.relative_to(top),
            options=options,
        )
    )
    script.chmod(0o755)


def keep_links_inside(top: Path) -> None:
    for link in top.rglob("*"):
        if link.is_symlink() and (target := link.readlink()).is_absolute():
            link.unlink()
            link.symlink_to(os.path.relpath(top / target.relative_to("/"), link.parent))


def add_stubs(top: Path) -> None:
    """glibc's headers serve every ABI of a target, such as -m32, but for each ABI's list of missing
    functions. With an empty list, programs for those ABIs compile too."""
    for stubs in top.glob("usr/**/gnu/stubs.h"):
        for name in re.findall(r"<gnu/(stubs-[-\w]+\.h)>", stubs.read_text()):
            if not (stubs.parent / name).exists():
                (stubs.parent / name).touch()


@dataclass(frozen=True)
class Toolchain:
    name: str
    release: int
    triple: str
    architecture: str  # Debian's name for it.

    @property
    def driver(self) -> Path:
        return outside.CACHE / self.name / f"bin/{self.triple}-gcc"

    def packages(self, all_languages: bool) -> list[str]:
        is_native = self.triple.startswith(platform.machine())
        triple = self.triple.replace("_", "-")
        programs = ["cpp", *(DRIVERS if all_languages else DRIVERS[:1])]
        runtimes = ["libgcc", *(["libstdc++", "libgfortran"] if all_languages else [])]
        libraries = ["libc6-dev", "linux-libc-dev", *(f"{r}-{self.release}-dev" for r in runtimes)]
        cross = "" if is_native else f"-{self.architecture}-cross"
        return [
            *(f"{program}-{self.release}-{triple}" for program in programs),
            f"gcc-{self.release}-plugin-dev" + ("" if is_native else f"-{triple}"),
            f"binutils-{triple}",
            *(library + cross for library in libraries),
            "linux-libc-dev",
            *LIBRARIES,
        ]

    def has(self, all_languages: bool) -> bool:
        contents = outside.CACHE / self.name / CONTENTS
        return contents.exists() and (
            not all_languages or tuple(contents.read_text().split()) == DRIVERS
        )

    def unpack(self, top: Path, all_languages: bool) -> None:
        unused = (f"--exclude={pattern}" for pattern in UNUSED_FILES)
        archive.unpack_binaries(SUITES[self.release], self.packages(all_languages), top, *unused)
        keep_links_inside(top)
        add_stubs(top)
        cc1 = next(top.glob("usr/libexec/*/*/*/cc1"))
        for program in filter(is_program, [*cc1.parent.iterdir(), *(top / "usr/bin").iterdir()]):
            program.rename(f"{program}.bin")
            write_launcher(top, program, program)
        for tool in BINUTILS:
            write_launcher(
                top, cc1.with_name(tool), (top / f"usr/bin/{self.triple}-{tool}").resolve()
            )
        drivers = DRIVERS if all_languages else DRIVERS[:1]
        for driver in drivers:
            program = top / f"usr/bin/{self.triple}-{driver}-{self.release}"
            write_launcher(top, top / f"bin/{self.triple}-{driver}", program, '--sysroot="$top" ')
        (top / CONTENTS).write_text(" ".join(drivers))

    def fetch(self, all_languages: bool) -> None:
        """Unpacks the compiler, unless the cache has it. One that lacks a language is replaced whole,
        since the suite may have moved on, and only once the new one is ready."""
        folder = outside.CACHE / self.name
        with outside.lock(self.name):
            if self.has(all_languages):
                return
            print(f"fetching {self.name} into {outside.CACHE}", file=sys.stderr)
            with outside.scratch_folder() as scratch:
                (scratch / "new").mkdir()
                self.unpack(scratch / "new", all_languages)
                if folder.exists():
                    folder.rename(scratch / "old")
                (scratch / "new").rename(folder)


def emulator(name: str, all_names: list[str]) -> Path:
    """One of the newest suite's qemu-user programs, which know the newest instructions. They are
    linked statically."""

    def unpack(top: Path) -> None:
        members = (f"./usr/bin/{each}" for each in all_names)
        archive.unpack_binaries(SUITES[max(SUITES)], ["qemu-user"], top, *members)

    return outside.cached_folder("qemu-user", unpack) / "usr/bin" / name
