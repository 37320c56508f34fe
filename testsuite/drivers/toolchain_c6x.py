# SPDX-License-Identifier: GPL-3.0-or-later
"""Builds GCC 12 for TI C6X in the cache, since no distribution ships a VLIW compiler.

It is configured with GCC's internal checks on, so its build tree also stands for a maintainer's.
Only the compiler proper is made: it has no assembler and no libraries, and serves for -S.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import compilers
import outside

TARGET = "tic6x-elf"
PREFIX = outside.CACHE / "c6x"
TREE = compilers.C6X_TREE
PACKAGES = "g++ make flex libgmp-dev libmpfr-dev libmpc-dev zlib1g-dev".split()

# The compiler is built at -O0 to be ready sooner. Debian removes the manuals' sources.
OPTIONS = f"""--target={TARGET} --enable-languages=c --enable-plugin --enable-checking=yes,rtl
    --disable-lto --disable-nls --disable-multilib --disable-analyzer --disable-gcov
    --disable-libcc1 --disable-fixincludes --without-headers --without-isl --without-zstd
    --with-system-zlib CFLAGS=-O0 CXXFLAGS=-O0 CFLAGS_FOR_BUILD=-O0 CXXFLAGS_FOR_BUILD=-O0
    MAKEINFO=missing""".split()
LIBRARIES = """configure-gcc all-libiberty all-libcpp all-libdecnumber all-libbacktrace
    all-build-libiberty all-build-libcpp""".split()


def step(title: str, *command: str | Path) -> None:
    """Runs one command in the build tree. Its output goes to the log there."""
    print(f"{TARGET}: {title}", file=sys.stderr)
    log = TREE / "build.log"
    # GCC's makefiles must not see the settings of the make that started this.
    environment = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    with log.open("a") as output:
        done = subprocess.run(
            command, cwd=TREE, env=environment, stdout=output, stderr=output, check=False
        )
    if done.returncode:
        raise outside.Unavailable(f"{title} failed: see {log}")


def build(source: Path) -> None:
    """Goes on from wherever an earlier build stopped."""
    jobs = "-j" + os.environ.get("JOBS", "1")
    TREE.mkdir(parents=True, exist_ok=True)
    if not (TREE / "Makefile").exists():
        step("configuring", source / "configure", f"--prefix={PREFIX}", *OPTIONS)
    step("building the libraries", "make", jobs, *LIBRARIES)
    in_gcc = ["make", jobs, "-C", "gcc", "-o", "s-tm-texi"]
    step("building the compiler, in about 15 minutes of CPU time", *in_gcc, "cc1", "xgcc", "specs")
    step("building its headers", *in_gcc, "stmp-int-hdrs", "STMP_FIXINC=")


def install(source: Path) -> None:
    """The driver comes last, since it marks the installation as whole."""
    version = (source / "gcc/BASE-VER").read_text().strip()
    cc1 = PREFIX / "libexec/gcc" / TARGET / version / "cc1"
    step("installing the compiler", "install", "-D", "-s", "gcc/cc1", cc1)
    headers = PREFIX / "lib/gcc" / TARGET / version / "include"
    shutil.copytree(TREE / "gcc/include", headers, dirs_exist_ok=True)
    step("installing the plugin headers", "make", "-C", "gcc", "install-plugin")
    step("installing the driver", "make", "-C", "gcc", "install-driver")


def main() -> int:
    if not (compilers.is_installed("c6x") and compilers.is_installed("c6x-tree")):
        source = outside.gcc_source()
        outside.install(*PACKAGES)
        build(source)
        install(source)
    print(f"make GCC={compilers.driver_of('c6x')}\nmake GCC_BUILD={TREE}")
    return 0


if __name__ == "__main__":
    outside.run_driver(main)
