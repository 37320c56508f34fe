# SPDX-License-Identifier: GPL-3.0-or-later
"""The flags that Debian and Fedora build packages with, less those that only ask for warnings.

Debian's are those of dpkg-buildflags, and Fedora's those of %{optflags}. Fedora's link-time
optimisation is left out, since RTL would then exist only in a link, and so is its annobin plugin. On
LoongArch, which Fedora does not build, its flags are those that its targets share.
"""

from pathlib import Path

from compilers import Compiler

FRAME_POINTERS = "-fno-omit-frame-pointer -mno-omit-leaf-frame-pointer"
CLASH = "-fstack-clash-protection"

# By the first part of the target's triplet, with the flags for every target under "".
FLAGS = {
    "Debian": {
        "": "-g -O2 -fstack-protector-strong -D_FORTIFY_SOURCE=2",
        "x86_64": f"{CLASH} -fcf-protection",
        "aarch64": f"{CLASH} -mbranch-protection=standard",
        "arm": f"{CLASH} -D_LARGEFILE_SOURCE -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64",
    },
    "Fedora": {
        "": "-O2 -fexceptions -g -D_FORTIFY_SOURCE=3 -D_GLIBCXX_ASSERTIONS "
        "-fstack-protector-strong -fasynchronous-unwind-tables",
        "x86_64": f"-march=x86-64 -mtune=generic {CLASH} -fcf-protection -mtls-dialect=gnu2 "
        + FRAME_POINTERS,
        "aarch64": f"-mbranch-protection=standard {CLASH} {FRAME_POINTERS}",
        "riscv64": f"{CLASH} {FRAME_POINTERS}",
        "powerpc64le": f"-mcpu=power8 -mtune=power8 {CLASH}",
        "s390x": f"-march=z13 -mtune=z14 {CLASH}",
        "arm": "-march=armv7-a -mfpu=vfpv3-d16 -mtune=generic-armv7-a -marm",
        "loongarch64": CLASH,
    },
}


def flags_of(distribution: str, compiler: Compiler, source: Path) -> list[str]:
    table = FLAGS[distribution]
    words = f"{table['']} {table.get(compiler.cpu, '')}".split()
    return [word for word in words if not (word.startswith("-D") and is_fortran(source))]


def is_fortran(source: Path) -> bool:
    return source.suffix in (".f", ".f90")
