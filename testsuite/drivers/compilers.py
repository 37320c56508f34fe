# SPDX-License-Identifier: GPL-3.0-or-later
"""The compilers that the project is tested on, and the plugins built for each.

As a command, `describe` tells the DejaGnu harness about one of them, and `prepare` gets several
ready for that at once.
"""

import argparse
import contextlib
import os
import platform
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import outside
import unpacked
from outside import CACHE, BuildFailed, Unavailable
from processes import in_parallel, run


@dataclass(frozen=True)
class DebianTarget:
    triple: str
    architecture: str  # As in the name of the package libc6-dev-ARCHITECTURE-cross.
    emulator: str


DEBIAN_TARGETS = {
    "x86-64": DebianTarget("x86_64-linux-gnu", "amd64", "qemu-x86_64"),
    "aarch64": DebianTarget("aarch64-linux-gnu", "arm64", "qemu-aarch64"),
    "arm": DebianTarget("arm-linux-gnueabihf", "armhf", "qemu-arm"),
    "i686": DebianTarget("i686-linux-gnu", "i386", "qemu-i386"),
    "ppc64le": DebianTarget("powerpc64le-linux-gnu", "ppc64el", "qemu-ppc64le"),
    "riscv64": DebianTarget("riscv64-linux-gnu", "riscv64", "qemu-riscv64"),
    "s390x": DebianTarget("s390x-linux-gnu", "s390x", "qemu-s390x"),
    "mipsel": DebianTarget("mipsel-linux-gnu", "mipsel", "qemu-mipsel"),
    "sparc64": DebianTarget("sparc64-linux-gnu", "sparc64", "qemu-sparc64"),
    "sh4": DebianTarget("sh4-linux-gnu", "sh4", "qemu-sh4"),
    "powerpc": DebianTarget("powerpc-linux-gnu", "powerpc", "qemu-ppc"),
    "m68k": DebianTarget("m68k-linux-gnu", "m68k", "qemu-m68k"),
    "alpha": DebianTarget("alpha-linux-gnu", "alpha", "qemu-alpha"),
    "hppa": DebianTarget("hppa-linux-gnu", "hppa", "qemu-hppa"),
}
# The targets of newer releases. GCC 12 has no cross compiler for LoongArch.
NEW_TARGETS = {
    name: DEBIAN_TARGETS[name] for name in "x86-64 aarch64 riscv64 ppc64le s390x arm".split()
} | {"loongarch64": DebianTarget("loongarch64-linux-gnu", "loong64", "qemu-loongarch64")}
UNPACKED = {
    f"{name}-{release}": unpacked.Toolchain(
        f"{name}-{release}", release, target.triple, target.architecture
    )
    for release in unpacked.SUITES
    for name, target in NEW_TARGETS.items()
}
# Where it is not "max". On RISC-V, agnostic vector elements are overwritten, so that a fault shows.
EMULATED_PROCESSORS = {
    "powerpc64le": "power11",
    "riscv64": "max,rvv_ta_all_1s=true,rvv_ma_all_1s=true",
}
NEWEST = [f"{name}-{max(unpacked.SUITES)}" for name in NEW_TARGETS]
CONDA_RELEASES = [f"conda-{v}" for v in ("10.3.0", "11.1.0", "13.1.0", "14", "15.1.0", "16.2.0")]
# A release for AArch64 that has a bug which neither of Debian's has.
CONDA_AARCH64 = "conda-aarch64-15.2.0"
# The uninstalled build of the C6X compiler, which has GCC's internal checks on.
C6X_TREE = CACHE / "c6x-obj"
SUITE_GOALS = ("plugin", "injector")
NAMES = [
    *DEBIAN_TARGETS,
    *UNPACKED,
    "c6x",
    "c6x-tree",
    "debian-11",
    *CONDA_RELEASES,
    CONDA_AARCH64,
]


def driver_of(name: str) -> str:
    if name in DEBIAN_TARGETS:
        return f"{DEBIAN_TARGETS[name].triple}-gcc-12"
    if name in UNPACKED:
        return str(UNPACKED[name].driver)
    if name.startswith("conda-"):
        cpu = "aarch64" if name == CONDA_AARCH64 else "x86_64"
        return str(CACHE / name / f"bin/{cpu}-conda-linux-gnu-gcc")
    if name == "c6x":
        return str(CACHE / "c6x/bin/tic6x-elf-gcc")
    if name == "c6x-tree":
        return str(C6X_TREE / "gcc/xgcc")
    if name == "debian-11":
        return "gcc-11"
    raise Unavailable(f"no compiler is called {name}; the names are {', '.join(NAMES)}")


def real_path(program: str) -> Path | None:
    path = shutil.which(program)
    return Path(path).resolve() if path else None


@dataclass(frozen=True)
class Compiler:
    driver: tuple[str, ...]
    build: Path  # Holds mirverify.so and inject.so for this compiler.

    def ask(self, *options: str) -> str:
        answer = run([*self.driver, *options])
        if answer.status != 0:
            raise Unavailable(f"{self.driver[0]} does not run: {answer.output.strip()}")
        return answer.output.strip()

    @cached_property
    def name(self) -> str:
        path = real_path(self.driver[0])
        known = (name for name in NAMES if path == real_path(driver_of(name)))
        return next(known, Path(self.driver[0]).name)

    @cached_property
    def target(self) -> str:
        """With at least three parts, which the selectors of tests need."""
        parts = self.ask("-dumpmachine").split("-")
        return "-".join(parts if len(parts) > 2 else [parts[0], "unknown", *parts[1:]])

    @cached_property
    def version(self) -> str:
        return self.ask("-dumpfullversion")

    @cached_property
    def identity(self) -> str:
        """Changes when the compiler does."""
        cc1 = Path(self.ask("-print-prog-name=cc1"))
        return f"{cc1} {cc1.stat().st_mtime_ns if cc1.exists() else self.version}"

    @property
    def major(self) -> int:
        return int(self.version.split(".")[0])

    @property
    def cpu(self) -> str:
        return self.target.split("-")[0]

    def has_front_end(self, program: str) -> bool:
        return Path(self.ask(f"-print-prog-name={program}")).is_absolute()

    def sibling(self, program: str, front_end: str) -> str:
        """The driver for another language, such as g++ beside gcc, or the empty string."""
        path = Path(self.driver[0])
        other = str(path.with_name(program.join(path.name.rsplit("gcc", 1))))
        if len(self.driver) > 1:
            return ""
        return other if shutil.which(other) and self.has_front_end(front_end) else ""

    @property
    def tool_prefix(self) -> str:
        """What goes before `ld` or `objcopy` to name the target's."""
        if self.name in UNPACKED:
            return str(CACHE / self.name / f"usr/bin/{UNPACKED[self.name].triple}-")
        return "" if self.cpu == platform.machine() else self.ask("-dumpmachine") + "-"

    @property
    def tool(self) -> Path:
        return self.build / "mirverify"

    def plugin_flags(self, *settings: str, plugin: str = "mirverify") -> list[str]:
        arguments = (f"-fplugin-arg-{plugin}-{setting}" for setting in settings)
        return [f"-fplugin={self.build}/{plugin}.so", *arguments]

    @cached_property
    def emulator(self) -> list[str]:
        """What goes before a statically linked program of this target to run it."""
        if self.cpu == platform.machine():
            return []
        if self.name in UNPACKED:
            emulators = {target.triple: target.emulator for target in NEW_TARGETS.values()}
            wanted = emulators[UNPACKED[self.name].triple]
            program = unpacked.emulator(wanted, list(emulators.values()))
            return [str(program), "-cpu", EMULATED_PROCESSORS.get(self.cpu, "max")]
        for target in DEBIAN_TARGETS.values():
            if target.triple.split("-")[0] == self.cpu:
                return [outside.program(target.emulator, "qemu-user")]
        raise Unavailable(f"programs for {self.target} cannot be run here")


def is_installed(name: str) -> bool:
    if name == "c6x-tree":
        return (C6X_TREE / "gcc/cc1").exists()
    folder = run([driver_of(name), "-print-file-name=plugin"]).output.strip()
    return Path(folder, "include/gcc-plugin.h").exists()


def system_packages(name: str) -> list[str]:
    """The system's packages of a compiler and its plugin headers. None for one from elsewhere."""
    if name == "debian-11":
        return ["gcc-11", "g++-11", "gcc-11-plugin-dev"]
    if name not in DEBIAN_TARGETS:
        return []
    target = DEBIAN_TARGETS[name]
    if target.triple.startswith(platform.machine()):
        return ["gcc-12", "gcc-12-plugin-dev"]
    suffix = target.triple.replace("_", "-")
    libc = f"libc6-dev-{target.architecture}-cross"
    return [f"gcc-12-{suffix}", f"gcc-12-plugin-dev-{suffix}", libc]


def fetch(name: str) -> None:
    """Tries to install a compiler, with its plugin headers."""
    if name.startswith("conda-"):
        if not shutil.which("micromamba"):
            raise Unavailable(f"{name} comes from conda-forge, and micromamba is not installed")
        release = f"linux-{'aarch64' if name == CONDA_AARCH64 else '64'}={name.split('-')[-1]}"
        packages = [f"gcc_impl_{release}", f"gxx_impl_{release}", "gmp"]
        create = ["micromamba", "create", "-qy", "-p", str(CACHE / name), "-c", "conda-forge"]
        subprocess.run([*create, *packages], stdout=sys.stderr, check=False)
    elif name.startswith("c6x"):
        outside.make("toolchain-c6x")
    else:
        outside.install(*system_packages(name))


def make_settings(name: str, common: Path) -> list[str]:
    """Tells make to build for a compiler in a folder under `common`, which holds the objects that
    all builds share. A relative path starts at the top of the tree."""
    choice = f"GCC_BUILD={C6X_TREE}" if name == "c6x-tree" else f"GCC={driver_of(name)}"
    return [choice, f"BUILD={common}/for/{name}", f"COMMON={common}"]


def prepare(
    name: str, common: Path, goals: tuple[str, ...] = ("plugin",), all_languages: bool = True
) -> Compiler:
    """Installs the named compiler if need be, and makes the goals for it. Without `all_languages`,
    C++ and Fortran are not downloaded."""
    if name in UNPACKED:
        UNPACKED[name].fetch(all_languages)
    elif not is_installed(name):
        fetch(name)
    if not is_installed(name):
        raise Unavailable(f"the compiler {name} cannot be installed here")
    if not outside.make(*make_settings(name, common), *goals):
        raise BuildFailed(f"the plugin does not build for {name}")
    options = [f"-B{C6X_TREE}/gcc/"] if name == "c6x-tree" else []
    return Compiler((driver_of(name), *options), outside.TOP / common / "for" / name)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options by which the Makefile names the compiler under test."""
    parser.add_argument("--gcc", default="gcc", help="the command that runs the compiler")
    parser.add_argument("--build", type=Path, required=True, help="the folder built for it")
    parser.add_argument("--on", help="a known compiler to prepare and use instead")
    parser.add_argument("--common", type=Path, required=True, help="the folder of shared objects")


def chosen(
    options: argparse.Namespace, goals: tuple[str, ...] = ("plugin",), all_languages: bool = True
) -> Compiler:
    if options.on:
        return prepare(options.on, options.common, goals, all_languages)
    driver, *rest = shlex.split(options.gcc)
    return Compiler(
        (str(Path(driver).absolute()) if "/" in driver else driver, *rest), options.build.resolve()
    )


def prepare_together(names: list[str], common: Path) -> None:
    """Only saves time: `describe` reports what goes wrong."""

    def work(name: str) -> None:
        with contextlib.suppress(Unavailable, BuildFailed):
            prepare(name, common, SUITE_GOALS, all_languages=False)

    outside.install(*(package for name in names for package in system_packages(name)))
    list(in_parallel(work, names, int(os.environ.get("JOBS", "1"))))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["describe", "prepare"])
    parser.add_argument("--names", default="", help="the compilers to prepare")
    add_arguments(parser)
    options = parser.parse_args()
    if options.action == "prepare":
        prepare_together(options.names.split(), options.common)
        return 0
    try:
        compiler = chosen(options, SUITE_GOALS, all_languages=False)
    except Unavailable as error:
        print(error)
        return 0
    print("@name", compiler.name)
    print("@driver", *compiler.driver)
    print("@target", compiler.target)
    print("@major", compiler.major)
    print("@build", compiler.build)
    print("@cxx", compiler.sibling("g++", "cc1plus"))
    print("@fortran", compiler.sibling("gfortran", "f951"))
    return 0


if __name__ == "__main__":
    outside.run_driver(main)
