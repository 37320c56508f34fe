# SPDX-License-Identifier: GPL-3.0-or-later
"""Downloads from any suite of Debian's archive, through the mirror that the system already uses.

apt runs with package lists of its own, so the system's apt learns nothing and nothing is installed.
"""

import shutil
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import outside
from outside import CACHE, Unavailable
from processes import run

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def system_mirror() -> str:
    """The address of the Debian archive in the system's own sources."""
    query = ["apt-get", "indextargets", "--format=$(REPO_URI)", "Origin: Debian", "Label: Debian"]
    mirrors = run(query).output.split() if shutil.which("apt-get") else []
    if not mirrors:
        raise Unavailable("this system has no Debian mirror, or has not run apt-get update")
    return mirrors[0]


def apt_get(state: Path, arguments: Sequence[str], folder: Path) -> None:
    places = {
        "Etc::SourceList": "sources.list",
        "Etc::SourceParts": "sources.list.d",
        "State::Lists": "lists",
        "State::Status": "status",
        "Cache": ".",
        "Cache::pkgcache": "packages.bin",
    }
    settings = [f"-oDir::{name}={state / at}" for name, at in places.items()]
    command = ["apt-get", "-qq", "-oAPT::Sandbox::User=root", *settings, *arguments]
    with outside.lock(state.name):
        if subprocess.run(command, cwd=folder, stdout=sys.stderr, check=False).returncode:
            raise Unavailable(f"apt-get {' '.join(arguments)} fails for {state.name}")


@cache
def updated_lists(kind: str, suite: str) -> Path:
    """The folder of apt's state for a suite. `kind` is deb or deb-src."""
    state = CACHE / f"{kind}-{suite}"
    line = f"{kind} [signed-by={KEYRING}] {system_mirror()} {suite} main\n"
    with outside.lock(state.name):
        (state / "lists/partial").mkdir(parents=True, exist_ok=True)
        (state / "status").touch()
        (state / "sources.list").write_text(line)
    apt_get(state, ["update"], state)
    return state


def unpack_binaries(suite: str, packages: Sequence[str], top: Path, *tar_options: str) -> None:
    """Unpacks the packages' files under `top`, or those that the options for tar select."""
    with outside.scratch_folder() as scratch:
        apt_get(updated_lists("deb", suite), ["download", *packages], scratch)
        for package in sorted(scratch.glob("*.deb")):
            with subprocess.Popen(
                ["dpkg-deb", "--fsys-tarfile", package], stdout=subprocess.PIPE
            ) as files:
                extract = ["tar", "x", "--no-same-owner", "-C", str(top), *tar_options]
                status = subprocess.run(extract, stdin=files.stdout, check=False).returncode
            if status or files.returncode:
                raise Unavailable(f"{package.name} cannot be unpacked")


def download_source(suite: str, package: str, folder: Path) -> Path:
    """Downloads a source package's files, and gives its .dsc file."""
    apt_get(
        updated_lists("deb-src", suite),
        ["source", "--download-only", "--only-source", package],
        folder,
    )
    return next(folder.glob("*.dsc"))


def unpack_source(suite: str, package: str, folder: Path) -> None:
    """Fills an empty folder with a source package, with Debian's patches applied."""
    unpack = [outside.program("dpkg-source", "dpkg-dev"), "-q", "--no-check", "--no-copy", "-x"]
    with outside.scratch_folder() as scratch:
        description = download_source(suite, package, scratch)
        folder.rmdir()
        if subprocess.run(
            [*unpack, description, folder], stdout=sys.stderr, check=False
        ).returncode:
            raise Unavailable(f"the source of {package} cannot be unpacked")
