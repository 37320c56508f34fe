# SPDX-License-Identifier: GPL-3.0-or-later
"""Builds real packages twice in the same place, plainly and under `mirverify run`, and compares
what they make. The system's own GCC builds them."""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import outside
from outside import Unavailable
from tables import print_table

# What configure steps and test runs decide, beside the code.
RESULTS = ("config.h", "libtool", ".config", "*.deb", "gcc.sum")
# CMake compiles this in a folder with a random name, so two plain builds differ in it too.
UNREPEATABLE = "CMakeDetermineCompilerABI_*.bin"
CODE_SIGNATURES = (b"\x7fELF", b"!<arch>")
COLUMNS = ("compiles", "checked", "skipped", "compared", "undecided", "tested")
KEPT_VARIABLES = ("PATH", "HOME", "TMPDIR")
REPEATABLE = {
    "LC_ALL": "C",
    "SOURCE_DATE_EPOCH": "1700000000",
    "KBUILD_BUILD_TIMESTAMP": "@1700000000",
}


def debian_source(package: str) -> Path:
    """Unpacks a source package, with package lists of its own: the system's need no deb-src."""

    def fetch(folder: Path) -> None:
        outside.install("dpkg-dev")
        apt = folder.parent
        form = "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)"
        ask = [
            "apt-get",
            "indextargets",
            "--format",
            form,
            "Origin: Debian",
            "Identifier: Packages",
        ]
        (apt / "sources.list").write_bytes(subprocess.check_output(ask))
        (apt / "lists/partial").mkdir(parents=True)
        settings = {
            "Dir::Etc::SourceList": apt / "sources.list",
            "Dir::Etc::SourceParts": "-",
            "Dir::State::Lists": apt / "lists",
            "Dir::Cache": apt,
            "APT::Sandbox::User": "root",
        }
        apt_get = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
        for step in (["update"], ["source", "--download-only", package]):
            if subprocess.run(apt_get + step, cwd=apt, stdout=sys.stderr, check=False).returncode:
                raise Unavailable(f"Debian's source of {package} cannot be had")
        folder.rmdir()
        unpack = [
            "dpkg-source",
            "-q",
            "--no-check",
            "-x",
            str(next(apt.glob("*.dsc"))),
            str(folder),
        ]
        subprocess.run(unpack, stdout=sys.stderr, check=True)

    return outside.cached_folder(f"source-{package}", fetch)


def linux_source() -> Path:
    def unpack(folder: Path) -> None:
        outside.install("linux-source-6.1", "xz-utils")
        tarball = Path("/usr/src/linux-source-6.1.tar.xz")
        if not tarball.exists():
            raise Unavailable("Linux's source is missing: install linux-source-6.1")
        subprocess.run(["tar", "xf", tarball, "--strip-components=1", "-C", folder], check=True)

    return outside.cached_folder("linux-6.1", unpack)


@dataclass(frozen=True)
class Build:
    name: str
    source: Callable[[], Path]
    packages: str
    script: str  # Runs in an empty folder, with $SOURCE, $JOBS and $TESTS set.


AUTOTOOLS = 'cp -a "$SOURCE"/. . && autoreconf -fi && ./configure {} && make -j$JOBS'
BUILDS = [
    Build(
        "autotools",
        lambda: debian_source("libyaml"),
        "autoconf automake libtool",
        AUTOTOOLS.format(""),
    ),
    Build(
        "cmake",
        lambda: debian_source("tinyxml2"),
        "cmake g++",
        'cmake -DCMAKE_BUILD_TYPE=RelWithDebInfo "$SOURCE" && make -j$JOBS',
    ),
    Build(
        "meson",
        lambda: debian_source("fribidi"),
        "meson ninja-build",
        'meson setup --buildtype=debugoptimized -Ddocs=false . "$SOURCE" && ninja -j$JOBS',
    ),
    Build(
        "lto",
        lambda: debian_source("libyaml"),
        "autoconf automake libtool",
        AUTOTOOLS.format("--disable-static CFLAGS='-O2 -g -flto -frandom-seed=1'"),
    ),
    Build(
        "dpkg",
        lambda: debian_source("tinyxml2"),
        "cmake g++ debhelper fakeroot pkg-config",
        'cp -a "$SOURCE" source && cd source && dpkg-buildpackage -B -d -us -uc -J$JOBS',
    ),
    Build(
        "kernel",
        linux_source,
        "flex bison bc libelf-dev",
        'make -C "$SOURCE" O="$PWD" tinyconfig && make -j$JOBS vmlinux',
    ),
    Build(
        "dejagnu",
        outside.gcc_source,
        "dejagnu",
        # Its status is not zero when a test fails, as some do with any compiler.
        'runtest --tool gcc --srcdir "$SOURCE/gcc/testsuite" "execute.exp=$TESTS";'
        " grep -q '^PASS' gcc.sum && sed -i '/^Test run by/Id' gcc.sum",
    ),
]


def products(folder: Path) -> dict[str, str]:
    """A digest of each object, library, program and recorded result."""
    digests = {}
    for path in folder.rglob("*"):
        if path.is_file() and not path.is_symlink() and not path.match(UNREPEATABLE):
            contents = path.read_bytes()
            if contents.startswith(CODE_SIGNATURES) or any(map(path.match, RESULTS)):
                digests[str(path.relative_to(folder))] = hashlib.sha256(contents).hexdigest()
    return digests


def build_once(command: list[str], folder: Path, settings: dict[str, str]) -> dict[str, str]:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    inherited = {name: os.environ[name] for name in os.environ if name in KEPT_VARIABLES}
    with open(folder.parent / "output", "wb") as output:
        status = subprocess.call(
            command,
            cwd=folder,
            env=inherited | REPEATABLE | settings,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    if status != 0:
        sys.exit(f"builds.py: {' '.join(command)} failed; see {output.name}")
    return products(folder)


def try_build(build: Build, options: argparse.Namespace) -> tuple[bool, list[object]]:
    outside.install(*build.packages.split())
    settings = {"SOURCE": str(build.source()), "JOBS": str(options.jobs), "TESTS": options.tests}
    place = options.build.resolve() / "builds" / build.name
    tool = str(options.build.resolve() / "mirverify")
    shutil.rmtree(place, ignore_errors=True)
    command = ["sh", "-c", build.script]
    print(f"... {build.name}, plainly", file=sys.stderr)
    plain = build_once(command, place / "tree", settings)
    print(f"... {build.name}, under mirverify run", file=sys.stderr)
    watch = [tool, "run", f"--log={place}/log", f"--package={build.name}", "--"]
    watched = build_once(watch + command, place / "tree", settings)
    shutil.rmtree(place / "tree")

    changed = sorted({name for name, _ in plain.items() ^ watched.items()})
    for name in changed:
        print(f"{build.name}: {name} differs")
    print(f"... {build.name}: {len(changed)} of {len(plain)} files differ", flush=True)
    report = [tool, "report", str(place / "log")]
    answer = subprocess.run([*report, "--format=json"], stdout=subprocess.PIPE, check=False)
    if answer.returncode != 0:
        subprocess.call(report)
    summary = json.loads(answer.stdout)
    counts = [summary["coverage"][column] for column in COLUMNS]
    sound = bool(plain) and not changed and answer.returncode == 0
    return sound, [build.name, len(plain), len(changed), *counts, summary["findings"]]


def main() -> int:
    names = [build.name for build in BUILDS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--tests", default="*", help="a glob for the tests of execute.exp")
    parser.add_argument("names", nargs="*", help=" ".join(names))
    options = parser.parse_args()
    if unknown := set(options.names) - set(names):
        parser.error(f"no build is named {' '.join(unknown)}; there are {' '.join(names)}")
    results = [try_build(b, options) for b in BUILDS if b.name in (options.names or names)]
    headings = ["build", "files compared", "differ", *COLUMNS, "findings"]
    print_table(headings, [row for _, row in results])
    return 0 if all(sound for sound, _ in results) else 1


if __name__ == "__main__":
    outside.run_driver(main)
