# SPDX-License-Identifier: GPL-3.0-or-later
"""Measures what the plugin costs, as ratios to the plain compile.

CPU time is summed over a workload's files and runs, with the two compiles of a ratio sharing one
core. Memory is the peak resident size of the whole workload. Instructions are counted by callgrind,
on one file of the workload. The programs in testsuite/bench/ measure the tool.
"""

import argparse
import fnmatch
import os
import queue
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import compilers
import huge
import outside
import sources
from compilers import Compiler
from observation import STATS
from processes import Outcome, in_parallel, run, spelled
from tables import print_table

MEASURES = ("checking", "clang", "instructions")
HEADINGS = """workload, plain seconds, CPU time, peak memory, skipped, undecided, -fchecking=2,
    LLVM's verifier, instructions"""
LIMIT_SECONDS, LIMIT_MEGABYTES = 600, 4096
START_UPS = 100
GOOGLETEST = "/usr/src/googletest/googletest"
# A short compile is repeated until the plain ones have taken this long.
LEAST_SECONDS, MOST_REPEATS = 0.5, 5

# The sizes of a shape that are measured by default, if not only 400. GCC is slow on most shapes at
# 4,000, so the other rows of that size have to be asked for.
SIZES = {
    "nest": (10, 100),
    "switch": (400, 4000),
    "calls": (400, 4000),
    "block": (400, 4000),
    "checks": (400, 4000),
    "goto": (400, 1200),
    "ehlive": (400, 2000),
    "sha": (),
    "limbs": (),
}

Pair = tuple[list[str], list[str]]  # A command without something, and with it.


@dataclass(frozen=True)
class Workload:
    name: str
    flags: str
    files: Callable[[], list[Path]]  # The first is the one for callgrind.
    compiler: str = ""  # The name of a known one, if not those under test.
    is_reference: bool = False  # The slow columns are filled too.
    is_default: bool = True
    settings: tuple[str, ...] = ()  # For the plugin.


def zlib() -> list[Path]:
    return sorted(sources.zlib_files(), key=lambda path: path.name != "trees.c")


def googletest() -> list[Path]:
    outside.install("googletest")
    names = ("gtest-filepath", "gtest-port", "gtest-printers", "gtest-death-test")
    return [Path(f"{GOOGLETEST}/src/{name}.cc") for name in names]


def lua_loop() -> list[Path]:
    """Debian ships Lua's source in one binary package, which need not be installed."""

    def unpack(folder: Path) -> None:
        script = "apt-get -qq download librust-lua52-sys-dev && dpkg -x ./*.deb ."
        if subprocess.run(["sh", "-c", script], cwd=folder, check=False).returncode != 0:
            raise outside.Unavailable("Lua's source cannot be had")

    return list(outside.cached_folder("lua-5.2", unpack).rglob("lvm.c"))


def generated(scratch: Path, shape: str, size: int) -> list[Path]:
    path = Path(tempfile.mkdtemp(dir=scratch), f"{shape}{huge.suffix(shape)}")
    path.write_text(huge.source(shape, size))
    return [path]


def programs(scratch: Path) -> Iterator[Workload]:
    usual = "-O2 -g -DHAVE_UNISTD_H"
    yield Workload("zlib-O2-g", usual, zlib, is_reference=True)
    yield Workload("zlib-log", usual, zlib, settings=(f"log={scratch / 'logs'}",))
    yield Workload("zlib-from-ira", usual, zlib, settings=("from=ira",))
    yield Workload("zlib-O0", "-O0 -DHAVE_UNISTD_H", zlib, is_reference=True)
    yield Workload("zlib-O3", "-O3 -DHAVE_UNISTD_H", zlib)
    yield Workload("zlib-mipsel", usual, zlib, "mipsel")
    yield Workload("lua-loop", "-O2 -g", lua_loop, is_reference=True)
    yield Workload("lua-from-ira", "-O2 -g", lua_loop, settings=("from=ira",))
    includes = f"-I{GOOGLETEST} -I{GOOGLETEST}/include"
    yield Workload("googletest", f"-O2 -g {includes}", googletest, is_reference=True)


def shapes(scratch: Path) -> Iterator[Workload]:
    def of(shape: str, size: int, flags: str = "", is_default: bool = True) -> Workload:
        files = partial(generated, scratch, shape, size)
        name = f"huge-{shape}-{size}{flags}"
        return Workload(name, f"-O2 {flags}", files, is_default=is_default)

    for shape in huge.SHAPES:
        sizes = SIZES.get(shape, (400,))
        yield from (of(shape, size) for size in sizes)
        if 400 in sizes and 4000 not in sizes:
            yield of(shape, 4000, is_default=False)
    for shape in ("calls", "locals", "localsif"):
        yield of(shape, 10000, "-O0")
    yield of("sha", 80, "-m32")
    yield of("limbs", 12, "-m32")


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


CORES: queue.SimpleQueue[int] = queue.SimpleQueue()


def side_by_side(pair: Pair, path: Path) -> tuple[Outcome, Outcome]:
    """A virtual core's speed drifts by tens of percent within a second. Two compiles that take
    turns on one core meet the same drift, so their ratio holds still."""
    core = CORES.get()
    try:
        with ThreadPoolExecutor(2, initializer=os.sched_setaffinity, initargs=(0, {core})) as pool:
            base, other = pool.map(lambda command: compile_file(command, path), pair)
    finally:
        CORES.put(core)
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


def repeated(pair: Pair, files: list[Path], repeats: int) -> list[tuple[Outcome, Outcome]]:
    runs = [side_by_side(pair, path) for path in files * repeats]
    while total_seconds(runs, 0) < LEAST_SECONDS and len(runs) < MOST_REPEATS * len(files):
        runs += [side_by_side(pair, path) for path in files]
    return runs


def measure(
    workload: Workload, compiler: Compiler, measures: Sequence[str], repeats: int
) -> list[object]:
    measures = measures if workload.is_reference else ()
    commands = pairs(compiler, workload, measures)
    files = workload.files()
    runs = {name: repeated(pair, files, repeats) for name, pair in commands.items()}

    def ratio(name: str) -> str:
        if name not in runs:
            return "-"
        return f"{total_seconds(runs[name], 1) / total_seconds(runs[name], 0):.3f}"

    counted = "-"
    if "instructions" in measures:
        plain, plugin = (instructions(command, files[0]) for command in commands["plugin"])
        counted = f"{plugin / plain:.3f}"
    by_file = [runs["plugin"][i :: len(files)] for i in range(len(files))]
    plain_peak, plugin_peak = (
        max(statistics.median(pair[side].peak_kilobytes for pair in each) for each in by_file)
        for side in (0, 1)
    )
    stats = [counts for each in by_file for counts in STATS.findall(each[0][1].output)]
    if len(stats) != len(files):
        raise outside.BuildFailed(f"the plugin printed no counts for some file of {workload.name}")
    return [
        workload.name,
        f"{total_seconds(runs['plugin'], 0) / len(by_file[0]):.2f}",
        ratio("plugin"),
        f"{plugin_peak / plain_peak:.3f}",
        sum(int(counts[1]) for counts in stats),
        sum(int(counts[3]) for counts in stats),
        ratio("checking"),
        ratio("clang"),
        counted,
    ]


def print_compiles(
    workloads: list[Workload], compiler: Compiler, is_first: bool, options: argparse.Namespace
) -> None:
    """Rows with a compiler of their own, and the slow columns, go with the first compiler."""

    def row_of(workload: Workload) -> list[object] | None:
        try:
            other = workload.compiler and compilers.prepare(workload.compiler, options.common)
            measures = options.measures.split() if is_first else ()
            row = measure(workload, other or compiler, measures, options.repeats)
        except outside.Unavailable as reason:
            print(f"UNSUPPORTED: {workload.name}: {reason}")
            return None
        print("...", *row, file=sys.stderr, flush=True)
        return row

    chosen = [each for each in workloads if is_first or not each.compiler]
    rows = [row for row in in_parallel(row_of, chosen, options.jobs) if row]
    if not rows:
        return
    headings = [heading.strip() for heading in HEADINGS.split(",")]
    filled = [i for i in range(len(headings)) if any(row[i] != "-" for row in rows)]
    print(f"\nGCC {compiler.version} ({compiler.name}):")
    print_table([headings[i] for i in filled], [[row[i] for i in filled] for row in rows])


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


def choose_rows(patterns: str, names: list[str], defaults: list[str]) -> set[str]:
    wanted = set() if patterns else set(defaults)
    for pattern in patterns.split():
        if not fnmatch.filter(names, pattern):
            raise outside.Unavailable(f"no row matches {pattern}; the rows are {' '.join(names)}")
        wanted.update(fnmatch.filter(names, pattern))
    return wanted


def bench(compiler: Compiler, scratch: Path, options: argparse.Namespace) -> bool:
    compiles = [*programs(scratch), *shapes(scratch)]
    tools = sorted(p for p in outside.TOP.glob("testsuite/bench/*") if os.access(p, os.X_OK))
    names = [*(each.name for each in compiles), "start-up", *(each.stem for each in tools)]
    defaults = [*(each.name for each in compiles if each.is_default), "start-up"]
    wanted = choose_rows(options.rows, names, defaults)
    for core in os.sched_getaffinity(0):
        CORES.put(core)
    compiles = [each for each in compiles if each.name in wanted]
    print_compiles(compiles, compiler, True, options)
    if "start-up" in wanted:
        print_start_up(compiler, scratch)
    for name in options.beside.split() if compiles and options.beside != "none" else ():
        try:
            print_compiles(compiles, compilers.prepare(name, options.common), False, options)
        except outside.Unavailable as reason:
            print(f"UNSUPPORTED: {name}: {reason}")
    return all([run_tool_benchmark(p, compiler, scratch) for p in tools if p.stem in wanted])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    compilers.add_arguments(parser)
    parser.add_argument("--rows", default="", help="globs that choose rows")
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--measures", default="checking clang", help=f"of {', '.join(MEASURES)}")
    parser.add_argument("--beside", default="conda-16.2.0", help="other known compilers, or none")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        return 0 if bench(compilers.chosen(options, ("all",)), Path(scratch), options) else 1


if __name__ == "__main__":
    outside.run_driver(main)
