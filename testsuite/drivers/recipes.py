# SPDX-License-Identifier: GPL-3.0-or-later
"""Fetches the packages of packages.ini, and says how to compile their files without their builds."""

import configparser
import re
import shlex
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

import archive
import distributions
import outside
from cache import digest
from compilers import Compiler
from outside import Unavailable
from processes import run

SUITE = "trixie"
LARGEST_SOURCE = 200_000
SETUP_SECONDS = 300
HEADERS = """alloca byteswap dirent dlfcn errno fcntl inttypes limits locale memory stddef stdint
    stdio stdlib string strings unistd sys/param sys/stat sys/time sys/types""".split()
SIZES = {"INT": "INT", "LONG": "LONG", "SIZE_T": "SIZE_T", "VOIDP": "POINTER", "VOID_P": "POINTER"}
# What configure would find out, in a form that is right on every target.
CONFIG = "\n".join(
    [
        "#pragma once",
        "#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__",
        "#define WORDS_BIGENDIAN 1",
        "#endif",
        "#define STDC_HEADERS 1",
        *(f"#define SIZEOF_{name} __SIZEOF_{macro}__" for name, macro in SIZES.items()),
        *(f"#define HAVE_{header.replace('/', '_').upper()}_H 1" for header in HEADERS),
    ]
)
SETUP_PRELUDE = r"""set -e
fill() {
    template=$1
    shift
    for pair; do
        shift
        set -- "$@" -e "s|@${pair%%=*}@|${pair#*=}|g"
    done
    sed "$@" -e 's/@[A-Z_0-9]*@/1/g' -e '/^#cmakedefine/d' "$SOURCE/$template"
}
"""


@dataclass(frozen=True)
class Package:
    name: str
    recipe: Mapping[str, str]

    def words(self, key: str) -> list[str]:
        return self.recipe.get(key, "").split()

    @property
    def uses_kbuild(self) -> bool:
        return self.recipe.get("kbuild") == "yes"

    def unpack(self, folder: Path) -> None:
        print(f"fetching the source of {self.name}", file=sys.stderr)
        if "tarball" not in self.recipe:
            archive.unpack_source(SUITE, self.name, folder)
            return
        package, *options = self.words("tarball")
        with outside.scratch_folder() as scratch:
            archive.unpack_binaries(SUITE, [package], scratch)
            tarball = next(scratch.glob(f"usr/src/{package}.tar.*"))
            extract = ["tar", "x", "--strip-components=1", *options, "-f", str(tarball)]
            subprocess.run(extract, cwd=folder, check=True)

    @cached_property
    def source(self) -> Path:
        """A folder that the recipe names is a package of the user's own."""
        if "source" in self.recipe:
            return Path(self.recipe["source"])
        return outside.cached_folder(f"packages/{self.name}/source", self.unpack)

    @cached_property
    def files(self) -> list[Path]:
        """Less those that another file includes, which do not compile alone."""
        found = {path for pattern in self.words("files") for path in self.source.glob(pattern)}
        included = {
            path.parent / name
            for path in found
            for name in re.findall(r'#\s*include\s+"(.*\.c)"', path.read_text(errors="replace"))
        }
        files = [
            path
            for path in sorted(found - included)
            if path.stat().st_size <= LARGEST_SOURCE
            and not any(fnmatchcase(self.relative(path), each) for each in self.words("exclude"))
        ]
        if not files:
            raise Unavailable(f"{self.name} has no file that matches {self.recipe.get('files')}")
        return files

    def relative(self, path: Path) -> str:
        return str(path.relative_to(self.source))

    def generated(self, compiler: Compiler) -> Path:
        """The folder of config.h and of what the setup makes."""
        definitions = (word.partition("=") for word in self.words("defines"))
        lines = [f"#define {name} {value if given else 1}" for name, given, value in definitions]
        config = "\n".join([CONFIG, *lines, ""])
        script = SETUP_PRELUDE + self.recipe.get("setup", "")
        settings = [f"SOURCE={self.source}"]
        if self.uses_kbuild:
            cross = compiler.tool_prefix
            settings += [f"CC={compiler.driver[0]}", f"CROSS={cross}", f"CPU={compiler.cpu}"]

        def set_up(folder: Path) -> None:
            outside.install(*self.words("needs"))
            (folder / "config.h").write_text(config)
            command = ["env", "-u", "MAKEFLAGS", *settings, "sh", "-c", script]
            outcome = run(command, folder, SETUP_SECONDS)
            if outcome.status != 0:
                raise Unavailable(f"the setup of {self.name} fails: {outcome.output[-1000:]}")

        facts = [config, script, *settings, compiler.identity if self.uses_kbuild else ""]
        key = digest("\0".join(facts).encode())[:8]
        return outside.cached_folder(f"packages/{self.name}/{key}", set_up)

    def flags(self, compiler: Compiler, path: Path, distribution: str) -> list[str]:
        generated = self.generated(compiler)
        if self.uses_kbuild:
            words = shlex.split((generated / "command").read_text())
            words = [re.sub(r"^-I(?!/)", f"-I{generated}/", word) for word in words]
            return [word for word in words if not word.startswith("-W")] + [f"-I{path.parent}"]
        flags = distributions.flags_of(distribution, compiler, path)
        flags += [word.replace("{folder}", str(path.parent)) for word in self.words("flags")]
        if distributions.is_fortran(path):
            return flags
        folders = [generated]
        for pattern in self.words("include"):
            matches = [self.source] if pattern == "." else sorted(self.source.glob(pattern))
            folders += filter(Path.is_dir, matches)
        return [*flags, f"-include{generated}/config.h", *(f"-I{folder}" for folder in folders)]


def read(table: Path) -> dict[str, Package]:
    parser = configparser.ConfigParser(interpolation=None, delimiters=["="])
    try:
        parser.read_string(table.read_text(encoding="utf-8-sig"), str(table))
    except (OSError, configparser.Error) as error:
        raise Unavailable(str(error)) from error
    return {name: Package(name, dict(parser[name])) for name in parser.sections()}
