# SPDX-License-Identifier: GPL-3.0-or-later
"""Things from outside the project: where they are kept, and how they are fetched when missing."""

import fcntl
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

TOP = Path(__file__).resolve().parents[2]
CACHE = Path(
    os.environ.get("MIRVERIFY_CACHE")
    or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mirverify"
)


class Unavailable(Exception):
    """Something that a run needs cannot be had on this machine."""


class BuildFailed(Exception):
    """A compiler is there, but the plugin does not build for it."""


def make(*arguments: str, output: TextIO = sys.stderr) -> bool:
    """Runs the project's make afresh, with the caller's compiler flags but not its other settings."""
    inherited = (
        "MAKEFLAGS MAKELEVEL GCC GCC_BUILD BUILD COMMON COMPILERS TARGET_COMPILERS ON".split()
    )
    environment = {name: value for name, value in os.environ.items() if name not in inherited}
    command = ["make", "-s", "-j" + os.environ.get("JOBS", "1"), "-C", str(TOP), *arguments]
    return (
        subprocess.run(
            command, env=environment, stdout=output, stderr=output, check=False
        ).returncode
        == 0
    )


def install(*packages: str) -> None:
    """Tries to install Debian packages. The caller then looks for what it needs."""
    command = [str(TOP / "plugin/install-packages.sh"), "--optional", *packages]
    subprocess.run(command, stdout=sys.stderr, check=False)


@contextmanager
def lock(name: str) -> Iterator[None]:
    """Waits until no other thread or process holds the lock of this name."""
    (CACHE / "locks").mkdir(parents=True, exist_ok=True)
    with (CACHE / "locks" / name.replace("/", "-")).open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder from which files can be renamed into the cache."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        yield Path(scratch).resolve()


def cached_folder(name: str, fill: Callable[[Path], None]) -> Path:
    """The folder of this name in the cache. It appears only once `fill` has finished."""
    folder = CACHE / name
    if folder.exists():
        return folder
    with lock(name), scratch_folder() as scratch:
        if not folder.exists():
            partial = scratch / "partial"
            partial.mkdir()
            fill(partial)
            folder.parent.mkdir(parents=True, exist_ok=True)
            partial.rename(folder)
    return folder


def gcc_source() -> Path:
    """GCC 12's source tree, for its test programs and its copy of zlib."""

    def unpack(folder: Path) -> None:
        install("gcc-12-source", "xz-utils")
        tarballs = sorted(Path("/usr/src/gcc-12").glob("gcc-12*.tar.xz"))
        if not tarballs:
            raise Unavailable("GCC 12's source is missing: install gcc-12-source")
        print(f"unpacking {tarballs[0]} under {CACHE}", file=sys.stderr)
        subprocess.run(["tar", "xf", tarballs[0], "--strip-components=1", "-C", folder], check=True)

    return cached_folder("gcc-12.2.0", unpack)


def program(name: str, *packages: str) -> str:
    """The path of a program, after installing its packages if need be."""
    if not shutil.which(name):
        install(*packages)
    path = shutil.which(name)
    if not path:
        raise Unavailable(f"{name} is missing: install {' '.join(packages)}")
    return path


def run_driver(main: Callable[[], int]) -> None:
    """Exits with the status of a driver's main function, or with 2 if it could not run."""
    try:
        sys.exit(main())
    except (Unavailable, BuildFailed) as error:
        print(f"{Path(sys.argv[0]).name}: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
