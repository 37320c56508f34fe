# SPDX-License-Identifier: GPL-3.0-or-later
"""Cross compilers from Debian unstable, unpacked into the cache and never installed.

They come from the mirror that the system already uses. They need a newer C library than the
system's, so each program is replaced by a script that starts it through that library's loader.
They can compile to assembly, but have no assembler or linker.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import outside
from outside import Unavailable
from processes import run

RELEASE = 16
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
LIBRARIES = "libc6 libgcc-s1 libgmp10 libisl23 libmpc3 libmpfr6 libstdc++6 libzstd1 zlib1g".split()
LAUNCHER = """#!/bin/sh
top=$(dirname "$0")/{top}
exec "$top/{loader}" --library-path "$top/{libraries}" "$top/{program}" {options}"$@"
"""


def system_mirror() -> str:
    """The address of the Debian archive in the system's own sources."""
    query = ["apt-get", "indextargets", "--format=$(REPO_URI)", "Origin: Debian", "Label: Debian"]
    mirrors = run(query).output.split() if shutil.which("apt-get") else []
    if not mirrors:
        raise Unavailable("this system has no Debian mirror, or has not run apt-get update")
    return mirrors[0]


def download(packages: list[str], scratch: Path) -> list[Path]:
    """Downloads with package lists of its own, so that the system's apt learns nothing."""
    (scratch / "lists/partial").mkdir(parents=True)
    (scratch / "status").touch()
    (scratch / "sources.list").write_text(
        f"deb [signed-by={KEYRING}] {system_mirror()} unstable main\n"
    )
    places = {
        "Etc::SourceList": "sources.list",
        "Etc::SourceParts": "sources.list.d",
        "State::Lists": "lists",
        "State::Status": "status",
        "Cache": ".",
    }
    apt = ["apt-get", "-qq", *(f"-oDir::{name}={scratch / at}" for name, at in places.items())]
    for command in (["update"], ["download", *packages]):
        if subprocess.run([*apt, *command], cwd=scratch, stdout=sys.stderr, check=False).returncode:
            raise Unavailable(f"apt-get {command[0]} fails for Debian unstable")
    return sorted(scratch.glob("*.deb"))


def write_launcher(top: Path, script: Path, program: Path, options: str = "") -> None:
    loader = next(top.glob("usr/lib/*-linux-*/ld-linux*.so.*")).relative_to(top)
    script.parent.mkdir(exist_ok=True)
    script.write_text(
        LAUNCHER.format(
            top="/".join(".." for _ in script.parent.relative_to(top).parts),
            loader=loader,
            libraries=loader.parent,
            program=program.relative_to(top),
            options=options,
        )
    )
    script.chmod(0o755)


def driver_of(name: str, triple: str) -> Path:
    return outside.CACHE / name / f"bin/{triple}-gcc"


def fetch(name: str, triple: str, architecture: str) -> None:
    """Unpacks the compiler into the cache. Its C headers are those of the system's cross libc."""

    def unpack(top: Path) -> None:
        print(f"fetching GCC {RELEASE} for {triple} into {outside.CACHE}", file=sys.stderr)
        parts = [f"cpp-{RELEASE}", f"gcc-{RELEASE}", f"gcc-{RELEASE}-plugin-dev"]
        packages = [f"{part}-{triple}" for part in parts]
        packages += [f"libgcc-{RELEASE}-dev-{architecture}-cross", *LIBRARIES]
        with tempfile.TemporaryDirectory() as scratch:
            for package in download(packages, Path(scratch)):
                subprocess.run(["dpkg", "-x", package, top], check=True)
        cc1 = next(top.rglob("cc1"))
        write_launcher(top, cc1, cc1.rename(cc1.with_name("cc1.bin")))
        driver = top / f"usr/bin/{triple}-gcc-{RELEASE}"
        headers = f"-idirafter /usr/{triple}/include "
        write_launcher(top, top / f"bin/{triple}-gcc", driver, headers)

    outside.install(f"libc6-dev-{architecture}-cross")
    outside.cached_folder(name, unpack)
