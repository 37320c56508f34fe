# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs the DejaGnu suite and a corpus sample on each known compiler, and prints one table."""

import argparse
import re
import sys

import compilers
import corpus
import outside
from compilers import Compiler
from tables import print_table, share

HEADINGS = """compiler, GCC, tests passed, failed, compiles, findings, known bugs, crashes, changed,
    functions, skipped, pass runs, undecided, reshaped loops, only tested"""


def run_suite(compiler: Compiler, name: str, options: argparse.Namespace) -> tuple[int, int]:
    """How many tests pass and fail, of those that depend on the compiler."""
    log = compiler.build / "check.log"
    with log.open("w") as output:
        settings = [*compilers.make_settings(name, options.common), "COMPILERS=", "DG_ONLY=yes"]
        outside.make("check", *settings, output=output)
    counts = re.search(r"^(\d+) passed, (\d+) failed$", log.read_text(errors="replace"), re.M)
    return (int(counts[1]), int(counts[2])) if counts else (0, 1)


def measure(name: str, options: argparse.Namespace) -> tuple[list[object], bool]:
    """A compiler's row, and whether all is well with it."""
    compiler = compilers.prepare(name, options.common)
    passed, failed = (0, 0) if options.no_suite else run_suite(compiler, name, options)
    plan = corpus.Plan(f"{options.seed}/{name}")
    tally = corpus.survey(compiler, plan, options.sample, options.jobs)
    print(f"{name}: {failed} tests failed; {tally.summary()}", file=sys.stderr)
    row: list[object] = [name, compiler.version]
    row += ["-", "-"] if options.no_suite else [passed, failed]
    row += [tally.compiles, *map(tally.count, ("finding", "known", "crash", "changed"))]
    row += [tally.checked, tally.skipped, tally.compared]
    gaps = (tally.undecided - tally.reshaped, tally.reshaped, tally.tested)
    row += [share(count, tally.compared, 2) for count in gaps]
    return row, tally.passed and not failed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    compilers.add_arguments(parser)
    corpus.add_sampling(parser, 200)
    parser.add_argument("--names", default=" ".join(compilers.NAMES), help="the compilers")
    parser.add_argument("--no-suite", action="store_true", help="run only the corpus samples")
    options = parser.parse_args()

    rows, all_well, remarks = [], True, []
    for name in options.names.split():
        try:
            row, well = measure(name, options)
            rows.append(row)
            all_well &= well
        except outside.Unavailable as reason:
            remarks.append(f"UNSUPPORTED: {reason}")
        except outside.BuildFailed as reason:
            remarks.append(f"FAIL: {reason}")
            all_well = False
    print_table([heading.strip() for heading in HEADINGS.split(",")], rows)
    print(*remarks, sep="\n")
    print(f"The details are in check.log and corpus.log under {options.common}/for/")
    return 0 if rows and all_well else 1


if __name__ == "__main__":
    outside.run_driver(main)
