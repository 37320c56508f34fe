#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Measures `mirverify check` on real dumps, and how it grows with the size of one function.

Each time is the least CPU time of several runs. The smaller input is read ten times in a run, so
that both runs are about as long and noise favours neither.
"""

import os
import re
from pathlib import Path

import dumps
import huge
import outside
from processes import run
from tables import print_table

RUNS = 5
INSN = re.compile(rb"^  (?:\|\| |then )?\d+:", re.MULTILINE)


def check(files: list[Path], repeats: int) -> tuple[int, float, int]:
    """Insns, seconds and peak kilobytes. A direct child's peak would include this program's own."""
    command = [outside.program("time", "time"), "-f", "%M", os.environ["MIRVERIFY_TOOL"], "check"]
    runs = [run([*command, *map(str, files * repeats)]) for _ in range(RUNS)]
    if runs[0].status != 0:
        raise outside.BuildFailed(f"the dumps are not clean:\n{runs[0].output}")
    insns = sum(len(INSN.findall(path.read_bytes())) for path in files)
    seconds = min(outcome.cpu_seconds for outcome in runs) / repeats
    return insns, seconds, int(runs[0].output.split()[-1])


def generated(name: str, size: int) -> list[Path]:
    source = Path(f"{name}-{size}.c")
    source.write_text(huge.source(name, size))
    return dumps.dump([source], "-O2", Path(source.stem))


def main() -> int:
    insns, seconds, _ = check(dumps.dump_zlib(Path("zlib")), 1)
    rows = [["zlib, every pass", f"{insns:,}", f"{insns / seconds:,.0f}", "-", "-", "-"]]
    for name, size in (("dispatch", 400), ("block", 500)):
        small = check(generated(name, size), 10)
        large = check(generated(name, 10 * size), 1)
        ratios = [f"{more / less:.1f}" for more, less in zip(large, small)]
        rows.append([f"one huge {name}", f"{large[0]:,}", f"{large[0] / large[1]:,.0f}", *ratios])
    print_table(["input", "insns", "a second", "size ratio", "time ratio", "memory ratio"], rows)
    return 0


if __name__ == "__main__":
    outside.run_driver(main)
