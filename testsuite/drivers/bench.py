# SPDX-License-Identifier: GPL-3.0-or-later
"""Measures what the plugin costs, as ratios to the plain compile.

CPU time is summed over a workload's files and runs, with the two compiles of a ratio sharing one
core. Memory is the peak resident size of the whole workload, and beside it the worst ratio for one
file. Instructions are counted by callgrind, on one file of the workload. The programs in
testsuite/bench/ then measure the tool.
"""

import argparse
import fnmatch
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import compilers
import huge
import outside
import sources
from compilers import Compiler
from observation import STATS
from processes import Outcome, run, spelled
from tables import print_table

MEASURES = ("instructions", "checking", "clang")
HEADINGS = """workload, plain seconds, CPU time, instructions, peak memory, worst file, skipped,
    undecided, -fchecking=2, LLVM's verifier"""
LIMIT_SECONDS, LIMIT_MEGABYTES = 600, 4096
START_UPS = 200

Pair = tuple[list[str], list[str]]  # A command without something, and with it.


@dataclass(frozen=True)
class Workload:
    name: str
    flags: str
    files: Callable[[], list[Path]]  # The first is the one for callgrind.
    compiler: str = ""  # The name of a known one, if not the one under test.
    counted: bool = True  # Small enough for callgrind.
    settings: tuple[str, ...] = ()  # For the plugin.


def zlib() -> list[Path]:
    return sorted(sources.zlib_files(), key=lambda path: path.name != "trees.c")


def googletest() -> list[Path]:
    outside.install("googletest")
    names = ("gtest-filepath", "gtest-port", "gtest-printers", "gtest-death-test")
    return [Path(f"/usr/src/googletest/googletest/src/{name}.cc") for name in names]


def lua_loop() -> list[Path]:
    """Debian ships Lua's source in one binary package, which need not be installed."""

    def unpack(folder: Path) -> None:
        script = "apt-get -qq download librust-lua52-sys-dev && dpkg -x ./*.deb ."
        if subprocess.run(["sh", "-c", script], cwd=folder, check=False).returncode != 0:
            raise outside.Unavailable("Lua's source cannot be had")

    return list(outside.cached_folder("lua-5.2", unpack).rglob("lvm.c"))


def generated(path: Path, text: str) -> Callable[[], list[Path]]:
    path.write_text(text + "\n")
    return lambda: [path]


def workloads(scratch: Path) -> Iterator[Workload]:
    for name, flags in (("zlib-O0", "-O0"), ("zlib-O2-g", "-O2 -g"), ("zlib-O3", "-O3")):
        yield Workload(name, f"{flags} -DHAVE_UNISTD_H", zlib)
    yield Workload("zlib-from-ira", "-O2 -g -DHAVE_UNISTD_H", zlib, settings=("from=ira",))
    yield Workload("googletest", "-O2 -g -I/usr/src/googletest/googletest", googletest)
    yield Workload("lua-loop", "-O2 -g", lua_loop)
    yield Workload("zlib-mipsel", "-O2 -g -DHAVE_UNISTD_H", zlib, "mipsel")
    for name, (generate, small) in huge.GENERATORS.items():
        for size in (small, 10 * small):
            files = generated(scratch / f"{name}-{size}.c", generate(size))
            yield Workload(f"huge-{name}-{size}", "-O2", files, counted=False)


def compile_file(command: Sequence[str], path: Path) -> Outcome:
    whole = [*command, "-S", str(path), "-o", os.devnull]
    outcome = run(whole, None, LIMIT_SECONDS, LIMIT_MEGABYTES)
    if outcome.status != 0:
        raise outside.BuildFailed(f"{spelled(whole)} fails:\n{outcome.output}")
    return outcome


@cache
def launch_seconds() -> float:
    """What it costs to start a command under limits. Left in, it would flatter every ratio."""
    return statistics.median(run(["true"]).cpu_seconds for _ in range(20))


def side_by_side(pair: Pair, path: Path) -> tuple[Outcome, Outcome]:
    """A virtual core's speed drifts by tens of percent within a second. Two compiles that take
    turns on one core meet the same drift, so their ratio holds still."""
    core = {max(os.sched_getaffinity(0))}
    with ThreadPoolExecutor(2, initializer=os.sched_setaffinity, initargs=(0, core)) as threads:
        base, other = threads.map(lambda command: compile_file(command, path), pair)
    return base, other


def total_seconds(runs: Sequence[tuple[Outcome, Outcome]], side: int) -> float:
    return sum(each[side].cpu_seconds - launch_seconds() for each in runs)


def instructions(command: Sequence[str], path: Path) -> int:
    valgrind = outside.program("valgrind", "valgrind")
    wrapper = f"{valgrind},--tool=callgrind,--callgrind-out-file={os.devnull}"
    output = compile_file([*command, "-wrapper", wrapper], path).output
    return sum(int(count) for count in re.findall(r"Collected : (\d+)", output))


def pairs(compiler: Compiler, workload: Workload, measures: Sequence[str]) -> dict[str, Pair]:
    flags = workload.flags.split()
    plain = [*compiler.driver, *flags]
    commands = {"plugin": (plain, [*plain, *compiler.plugin_flags("stats", *workload.settings)])}
    if "checking" in measures:
        commands["checking"] = (plain, [*plain, "-fchecking=2"])
    if "clang" in measures:
        clang = [outside.program("clang", "clang"), f"--target={compiler.target}", "-w", *flags]
        commands["clang"] = (clang, [*clang, "-mllvm", "-verify-machineinstrs"])
    return commands


def measure(workload: Workload, compiler: Compiler, options: argparse.Namespace) -> list[object]:
    measures = options.measures.split()
    commands = pairs(compiler, workload, measures)
    files = workload.files()
    runs = {
        name: [side_by_side(pair, path) for path in files * options.repeats]
        for name, pair in commands.items()
    }

    def ratio(name: str) -> str:
        if name not in runs:
            return "-"
        return f"{total_seconds(runs[name], 1) / total_seconds(runs[name], 0):.3f}"

    counted = "-"
    if workload.counted and "instructions" in measures:
        plain, plugin = (instructions(command, files[0]) for command in commands["plugin"])
        counted = f"{plugin / plain:.3f}"
    by_file = [runs["plugin"][i :: len(files)] for i in range(len(files))]
    peaks = [
        [statistics.median(pair[side].peak_kilobytes for pair in each) for side in (1, 0)]
        for each in by_file
    ]
    memory = max(plugin for plugin, _ in peaks) / max(plain for _, plain in peaks)
    stats = [counts for each in by_file for counts in STATS.findall(each[0][1].output)]
    return [
        workload.name,
        f"{total_seconds(runs['plugin'], 0) / options.repeats:.2f}",
        ratio("plugin"),
        counted,
        f"{memory:.3f}",
        f"{max(plugin / plain for plugin, plain in peaks):.3f}",
        sum(int(counts[1]) for counts in stats),
        sum(int(counts[3]) for counts in stats),
        ratio("checking"),
        ratio("clang"),
    ]


def print_start_up(compiler: Compiler, scratch: Path) -> None:
    empty = scratch / "empty.c"
    empty.touch()
    pair = pairs(compiler, Workload("start-up", "-O2", list), ())["plugin"]
    runs = [side_by_side(pair, empty) for _ in range(START_UPS)]
    plain, plugin = (
        1000 * (statistics.median(each[side].cpu_seconds for each in runs) - launch_seconds())
        for side in (0, 1)
    )
    print(f"\nstart-up: the plugin adds {plugin - plain:.2f} ms to an empty file's {plain:.2f} ms")


def run_tool_benchmark(program: Path, compiler: Compiler, scratch: Path) -> bool:
    print(f"\n{program.stem}:", flush=True)
    settings = {
        "GCC": " ".join(compiler.driver),
        "MIRVERIFY_TOOL": str(compiler.build / "mirverify"),
        "MIRVERIFY_PLUGIN": str(compiler.build / "mirverify.so"),
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONPATH": str(Path(__file__).parent),
    }
    folder = tempfile.mkdtemp(dir=scratch)
    return (
        subprocess.run([program], cwd=folder, env=os.environ | settings, check=False).returncode
        == 0
    )


def bench(compiler: Compiler, scratch: Path, options: argparse.Namespace) -> bool:
    compiles = list(workloads(scratch))
    programs = sorted(p for p in outside.TOP.glob("testsuite/bench/*") if os.access(p, os.X_OK))
    names = [*(each.name for each in compiles), "start-up", *(each.stem for each in programs)]
    wanted = set()
    for pattern in options.rows.split():
        if not fnmatch.filter(names, pattern):
            raise outside.Unavailable(f"no row matches {pattern}; the rows are {' '.join(names)}")
        wanted.update(fnmatch.filter(names, pattern))

    rows = []
    for workload in (each for each in compiles if each.name in wanted):
        try:
            other = workload.compiler and compilers.prepare(workload.compiler, options.common)
            rows.append(measure(workload, other or compiler, options))
            print("...", *rows[-1], file=sys.stderr, flush=True)
        except outside.Unavailable as reason:
            print(f"UNSUPPORTED: {workload.name}: {reason}")
    if rows:
        print_table([heading.strip() for heading in HEADINGS.split(",")], rows)
    if "start-up" in wanted:
        print_start_up(compiler, scratch)
    return all([run_tool_benchmark(p, compiler, scratch) for p in programs if p.stem in wanted])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    compilers.add_arguments(parser)
    parser.add_argument("--rows", default="*", help="globs that choose rows")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--measures", default=" ".join(MEASURES), help="the slow columns wanted")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        return 0 if bench(compilers.chosen(options, ("all",)), Path(scratch), options) else 1


if __name__ == "__main__":
    outside.run_driver(main)
