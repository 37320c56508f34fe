#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Measures `mirverify prove` on the logs of zlib and of Lua: the share of pass runs that is proved
before and after it, and its CPU time, with the solver's, beside that of the plain compiles."""

import json
import os
from pathlib import Path

import outside
import sources
from bench import LIMIT_SECONDS, compile_file, lua_loop
from processes import run
from tables import print_table

TOOL = os.environ["MIRVERIFY_TOOL"]
HEADINGS = """workload, pass runs, by the plugin, after prove, still open, obligations, log in KiB,
    compile seconds, prove seconds"""


def coverage(log: Path) -> dict[str, int]:
    counts: dict[str, int] = json.loads(run([TOOL, "report", "--format=json", log]).output)[
        "coverage"
    ]
    return counts


def measure(name: str, files: list[Path]) -> list[object]:
    log = Path(name).absolute()
    plain = [*os.environ["GCC"].split(), "-O2", "-g", "-DHAVE_UNISTD_H"]
    logged = [*plain, f"-fplugin={os.environ['MIRVERIFY_PLUGIN']}"]
    logged.append(f"-fplugin-arg-mirverify-log={log}")
    seconds = sum(compile_file(plain, path).cpu_seconds for path in files)
    for path in files:
        compile_file(logged, path)
    before = coverage(log)
    size = sum(path.stat().st_size for path in log.rglob("*") if path.is_file())
    proving = run([TOOL, "prove", log], None, LIMIT_SECONDS)
    if proving.status not in (0, 1, 3):
        raise outside.BuildFailed(f"prove fails on {name}:\n{proving.output}")
    after = coverage(log)
    return [
        name,
        f"{after['compared']:,}",
        *(f"{counts['proved'] / counts['compared']:.2%}" for counts in (before, after)),
        after["tested"] + after["undecided"],
        len(list(log.rglob("*.smt2"))),
        f"{size // 1024:,}",
        f"{seconds:.1f}",
        f"{proving.cpu_seconds:.1f}",
    ]


def main() -> int:
    lua = sorted(lua_loop()[0].parent.glob("*.c"))
    rows = [measure("zlib", sources.zlib_files()), measure("Lua", lua)]
    print_table([heading.strip() for heading in HEADINGS.split(",")], rows)
    return 0


if __name__ == "__main__":
    outside.run_driver(main)
