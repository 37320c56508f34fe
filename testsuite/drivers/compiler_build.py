# SPDX-License-Identifier: GPL-3.0-or-later
"""Builds GCC 12 from Debian's source with its internal checks on, and follows the recipe of
docs/rebuilds.md twice in that tree: as it is, and with a one-line bug in an RTL pass. The first
report must be clean, and the second must blame only the passes that run the changed line.

The tree stays in the cache, so only the first call builds the whole compiler."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import outside
from outside import Unavailable
from tables import print_table

PACKAGES = "g++ make patch flex dejagnu libgmp-dev libmpfr-dev libmpc-dev zlib1g-dev".split()
# The compiler is built at -O0, and with few pieces, to be ready sooner.
LEFT_OUT = """analyzer bootstrap decimal-float gcov libatomic libcc1 libgomp libitm libquadmath
    libsanitizer libssp libstdcxx-pch libvtv lto multilib nls shared""".split()
OPTIONS = """--enable-checking=yes,rtl --enable-plugin --without-isl --without-zstd
    --with-system-zlib CFLAGS=-O0 CXXFLAGS=-O0 CFLAGS_FOR_BUILD=-O0 CXXFLAGS_FOR_BUILD=-O0
    CFLAGS_FOR_TARGET=-O2 CXXFLAGS_FOR_TARGET=-O2 MAKEINFO=missing""".split()
# Debian removes the sources of the manuals, and this patch of Debian's lets GCC build without them.
NO_MANUALS = Path("/usr/src/gcc-12/debian/patches/gcc-gfdl-build.diff")
# GCC's makefiles must not see the settings of the make that started this.
KEPT_VARIABLES = ("PATH", "HOME", "TMPDIR", "XDG_CACHE_HOME", "MIRVERIFY_CACHE")
COLUMNS = ("compiles", "checked", "skipped", "compared", "undecided", "tested")

# With this change, copy propagation no longer knows that a call clobbers registers.
FAULTY_FILE = "gcc/regcprop.cc"
FAULTY_PASS = "cprop_hardreg"
CALLING_PASS = "pro_and_epilogue"  # Shrink-wrapping calls the same function.
SOUND_TEXT = "kill_value_regno (regno, 1, vd);"
FAULTY_TEXT = "kill_value_regno (regno, 0, vd);"


@dataclass(frozen=True)
class Tree:
    source: Path
    objects: Path
    jobs: str

    def step(self, title: str, *command: str | Path) -> None:
        """Runs one command in the build tree. Its output goes to the log there."""
        print(f"... {title}", file=sys.stderr, flush=True)
        log = self.objects / "build.log"
        with log.open("a") as output:
            status = subprocess.call(
                command,
                cwd=self.objects,
                env={name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        if status != 0:
            sys.exit(f"compiler_build.py: {title} failed; see {log}")

    def set_fault(self, is_planted: bool) -> None:
        text = (outside.gcc_source() / FAULTY_FILE).read_text()
        if text.count(SOUND_TEXT) != 1:
            raise Unavailable(f"{FAULTY_FILE} does not have the line that is to be changed")
        wanted = text.replace(SOUND_TEXT, FAULTY_TEXT) if is_planted else text
        if (self.source / FAULTY_FILE).read_text() != wanted:
            (self.source / FAULTY_FILE).write_text(wanted)


def copy_source(folder: Path) -> None:
    subprocess.run(["cp", "-a", f"{outside.gcc_source()}/.", folder], check=True)
    subprocess.run(["patch", "-s", "-p2", "-d", folder, "-i", NO_MANUALS], check=True)


def build_compiler(languages: str, jobs: int) -> Tree:
    """Goes on from wherever an earlier build stopped."""
    outside.install("gcc-12-source", *PACKAGES)
    source = outside.cached_folder(
        f"compiler-build-{languages.replace(',', '-')}/source", copy_source
    )
    tree = Tree(source, source.parent / "objects", f"-j{jobs}")
    tree.objects.mkdir(exist_ok=True)
    tree.set_fault(False)
    if not (tree.objects / "Makefile").exists():
        options = [f"--enable-languages={languages}", *(f"--disable-{name}" for name in LEFT_OUT)]
        tree.step("configuring", source / "configure", *options, *OPTIONS)
    tree.step(f"building the compiler in {tree.objects}", "make", tree.jobs, "all-gcc")
    return tree


def follow_recipe(tree: Tree, tool: Path, logs: Path, tests: str) -> None:
    def watched(name: str, *command: str) -> None:
        watch = ["run", f"--log={logs / name}", "--package=gcc", "--"]
        tree.step(f"{logs.name}: {' '.join(command)}", tool, *watch, *command)

    shutil.rmtree(logs, ignore_errors=True)
    tree.step(f"{logs.name}: make clean-target", "make", "clean-target")
    watched("make", "make", tree.jobs)
    watched("check-gcc", "make", "-C", "gcc", "check-gcc", f"RUNTESTFLAGS=execute.exp={tests}")
    shutil.copy(tree.objects / "gcc/testsuite/gcc/gcc.sum", logs)


def report(tool: Path, *arguments: str | Path) -> tuple[int, Any]:
    command: list[str | Path] = [tool, "report", "--format=json", *arguments]
    answer = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    return answer.returncode, json.loads(answer.stdout)


def judge(tool: Path, sound: Path, faulty: Path) -> list[str]:
    """Prints the counts, and returns what is wrong."""
    rows, faults = [], []
    for logs, statuses in ((sound, (0,)), (faulty, (0, 1))):
        for name in ("make", "check-gcc"):
            status, summary = report(tool, logs / name)
            counts = [summary["coverage"][column] for column in COLUMNS]
            rows.append([logs.name, name, *counts, summary["findings"]])
            if status not in statuses or summary["incomplete"]:
                faults.append(f"see mirverify report {logs / name}: {summary['verdict']}")
        results = [line.split(":")[0] for line in (logs / "gcc.sum").read_text().splitlines()]
        print(f"{logs.name}: {results.count('PASS')} tests pass, {results.count('FAIL')} fail")
    print_table(["compiler", "step", *COLUMNS, "findings"], rows)

    arguments = [f"--baseline={sound}", "--fail-on=new", str(faulty)]
    print(f"\n$ mirverify report {' '.join(arguments)}")
    text = subprocess.run([tool, "report", *arguments], stdout=subprocess.PIPE, check=False).stdout
    for number, line in enumerate(text.decode().splitlines()):
        if number == 0 or line.startswith("new bug"):
            print(line)
    status, summary = report(tool, *arguments)
    blamed = {bug.get("pass") for bug in summary["bugs"] if bug["status"] == "new"}
    if status != 1 or blamed - {CALLING_PASS} != {FAULTY_PASS}:
        faults.append(f"the new bugs should name {FAULTY_PASS}, and name {blamed or 'nothing'}")
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--tests", default="*", help="a glob for the tests of execute.exp")
    parser.add_argument("--languages", choices=["c", "c,c++"], default="c")
    options = parser.parse_args()
    tool = options.build.resolve() / "mirverify"
    sound, faulty = (tool.parent / "compiler-build" / name for name in ("sound", "faulty"))
    tree = build_compiler(options.languages, options.jobs)
    follow_recipe(tree, tool, sound, options.tests)
    tree.set_fault(True)
    follow_recipe(tree, tool, faulty, options.tests)
    faults = judge(tool, sound, faulty)
    for fault in faults:
        print(f"compiler_build.py: {fault}", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    outside.run_driver(main)
