# SPDX-License-Identifier: GPL-3.0-or-later
"""Links and runs what a compiler made, under an emulator if it is for another machine.

As a command, it builds and runs one C file, and exits with 0 or 1 as the program succeeds or
fails, or with 2 if it cannot be run here.
"""

import argparse
import tempfile
from pathlib import Path

import compilers
import outside
from compilers import Compiler
from processes import Outcome, run

EMULATOR_MEGABYTES = 1 << 20  # qemu reserves the whole of a guest's address space.


def link_flags(compiler: Compiler) -> list[str]:
    flags = ["-static"] if compiler.emulator or compiler.name in compilers.UNPACKED else []
    if compiler.cpu.startswith("sh"):
        flags += ["-nostartfiles", str(outside.TOP / "testsuite/lib/bare-start.c")]
    return [*flags, "-lm"]


def link_and_run(
    compiler: Compiler, inputs: list[str], folder: Path, seconds: float = 1
) -> Outcome | None:
    """How the program behaves in this much CPU time, or None if it cannot be built."""
    link = [*compiler.driver, "-w", *inputs, *link_flags(compiler), "-o", "program"]
    if run(link, folder).status != 0:
        return None
    megabytes = EMULATOR_MEGABYTES if compiler.emulator else 1024
    return run([*compiler.emulator, "./program"], folder, seconds=seconds, megabytes=megabytes)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("driver")
    parser.add_argument("inputs", nargs=argparse.REMAINDER, help="the source and its flags")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        compiler = compilers.Compiler(tuple(options.driver.split()), Path(scratch))
        outcome = link_and_run(compiler, options.inputs, Path(scratch))
    if not outcome:
        raise outside.Unavailable("the program cannot be built")
    return 0 if outcome.status == 0 else 1


if __name__ == "__main__":
    outside.run_driver(main)
