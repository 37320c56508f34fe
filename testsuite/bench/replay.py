#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Measures `mirverify check` on real dumps, and how it grows with the size of one function.

Each time is the least CPU time of several runs, less that of a run that reads next to nothing.
"""

import os
import re
from pathlib import Path

import dumps
import huge
import outside
from processes import Outcome, run
from tables import print_table

REPEATS = 5
INSN = re.compile(rb"^  (?:\|\| |then )?\d+:", re.MULTILINE)


def check(files: list[Path]) -> Outcome:
    runs = [run([os.environ["MIRVERIFY_TOOL"], "check", *map(str, files)]) for _ in range(REPEATS)]
    if runs[0].status != 0:
        raise outside.BuildFailed(f"the dumps are not clean:\n{runs[0].output}")
    return min(runs, key=lambda outcome: outcome.cpu_seconds)


def generated(name: str, size: int) -> list[Path]:
    source = Path(f"{name}-{size}.c")
    source.write_text(huge.GENERATORS[name][0](size) + "\n")
    return dumps.dump([source], "-O2", Path(source.stem))


def main() -> int:
    empty = Path("empty.mir")
    empty.write_text("mir 1\nbb0:\nend\n")
    start_up = check([empty]).cpu_seconds
    zlib = dumps.dump_zlib(Path("zlib"))
    pairs = {"zlib, every pass": (zlib, zlib * 10)}
    for name in ("switch", "block"):
        size = huge.GENERATORS[name][1]
        pairs[f"one huge {name}"] = (generated(name, size), generated(name, 10 * size))

    rows = []
    for name, pair in pairs.items():
        counts = [sum(len(INSN.findall(path.read_bytes())) for path in files) for files in pair]
        small, large = map(check, pair)
        seconds = [outcome.cpu_seconds - start_up for outcome in (small, large)]
        rows.append(
            [
                name,
                f"{counts[0]:,}",
                *(f"{count / time:,.0f}" for count, time in zip(counts, seconds)),
                f"{counts[1] / counts[0]:.1f}",
                f"{seconds[1] / seconds[0]:.1f}",
                f"{large.peak_kilobytes / small.peak_kilobytes:.1f}",
            ]
        )
    headings = (
        "input, insns, insns a second, at the larger size, size ratio, time ratio, memory ratio"
    )
    print_table(headings.split(", "), rows)
    return 0


if __name__ == "__main__":
    outside.run_driver(main)
