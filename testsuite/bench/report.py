#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""How fast `mirverify report` reads the logs of a million compiles, and in how much memory. The
records are copies of those of one real compile, with the flags of a Debian build."""

import json
import os
import shlex
import subprocess
from pathlib import Path

from processes import run
from tables import print_table

COMPILES_IN_PACKAGE = 50
COMPILES_FOR_A_FINDING = 1000
BUILDERS = 20
FLAGS = """-DHAVE_CONFIG_H -I. -I../include -Wdate-time -D_FORTIFY_SOURCE=2 -g -O2 -fPIC -DPIC -Wall
    -ffile-prefix-map=/build/package=. -fstack-protector-strong -Wformat -Werror=format-security
    -MD -MP -MT source.lo -MF source.d""".split()


def templates(tool: str) -> tuple[str, str, str]:
    """A start, an end and a finding, with @ in place of what differs between compiles."""
    Path("source.c").write_text("int twice(int x) { return 2 * x; }\n")
    compile_it = [*shlex.split(os.environ["GCC"]), *FLAGS, "-S", "source.c"]
    subprocess.run([tool, "run", "--log=real", "--", *compile_it], check=True, capture_output=True)
    lines = next(Path("real").glob("*/*.jsonl")).read_text().splitlines()
    start, end = (json.loads(line) | {"compile": "builder-@C", "package": "@P"} for line in lines)
    finding = start | {"record": "finding", "check": "store", "pass": "reload", "file": "@P.c"}
    finding |= {"message": "pass 'reload' changes a store", "pattern": "*mov@B", "line": 1}

    def spell(record: object) -> str:
        return json.dumps(record, separators=(",", ":")) + "\n"

    return spell(start), spell(end), spell(finding)


def write_logs(folder: Path, compiles: int, records: tuple[str, str, str]) -> int:
    """Returns their size."""
    start, end, finding = records
    folder.mkdir()
    for builder in range(BUILDERS):
        with open(folder / f"{builder}.jsonl", "w") as log:
            for number in range(
                builder * compiles // BUILDERS, (builder + 1) * compiles // BUILDERS
            ):
                found = finding.replace("@B", str(builder))
                text = start + ("" if number % COMPILES_FOR_A_FINDING else found) + end
                package = f"package-{number // COMPILES_IN_PACKAGE}"
                log.write(text.replace("@C", str(number)).replace("@P", package))
    return sum(path.stat().st_size for path in folder.iterdir())


def main() -> None:
    tool = os.environ["MIRVERIFY_TOOL"]
    records = templates(tool)
    rows = []
    for compiles in (100_000, 1_000_000):
        folder = Path(str(compiles))
        size = write_logs(folder, compiles, records)
        outcome = run([tool, "report", folder], seconds=300)
        if outcome.status != 1 or f"\n{compiles} compiles;" not in outcome.output:
            raise SystemExit(f"report.py: the report is wrong:\n{outcome.output[:2000]}")
        rate = compiles / outcome.cpu_seconds
        figures = (size / 1e6, rate, 2 * rate, outcome.peak_kilobytes / 1000)
        rows.append([f"{compiles:,} compiles", *(f"{figure:,.0f}" for figure in figures)])
    print_table(["mirverify report", "log MB", "compiles/s", "records/s", "peak MB"], rows)


if __name__ == "__main__":
    main()
