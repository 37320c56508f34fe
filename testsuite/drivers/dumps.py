# SPDX-License-Identifier: GPL-3.0-or-later
"""Dumps zlib at every pass into a folder: dumps.py FOLDER, with GCC and MIRVERIFY_PLUGIN set."""

import os
import sys
from pathlib import Path

import outside
import sources
from processes import run, spelled


def dump(files: list[Path], flags: str, folder: Path) -> list[Path]:
    plugin = [
        f"-fplugin={os.environ['MIRVERIFY_PLUGIN']}",
        f"-fplugin-arg-mirverify-dump={folder}",
    ]
    for path in files:
        command = [*os.environ["GCC"].split(), *flags.split(), *plugin, "-S", str(path)]
        outcome = run([*command, "-o", os.devnull], seconds=600)
        if outcome.status != 0:
            raise outside.BuildFailed(f"{spelled(command)} fails:\n{outcome.output}")
    return sorted(folder.glob("*.mir"))


def dump_zlib(folder: Path) -> list[Path]:
    return dump(sources.zlib_files(), "-O2 -g -DHAVE_UNISTD_H", folder)


if __name__ == "__main__":
    outside.run_driver(lambda: 0 if dump_zlib(Path(sys.argv[1])) else 1)
