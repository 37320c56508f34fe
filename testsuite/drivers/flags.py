# SPDX-License-Identifier: GPL-3.0-or-later
"""The compiler flags that the long runs rotate through."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from compilers import Compiler
from processes import run

LEVELS = {"-O0": 2, "-O1": 2, "-O2": 8, "-O3": 3, "-Os": 3, "-Og": 1, "-Ofast": 1}

# What distributions build with.
COMMON = """-g, -g, -g, -fPIC, -fPIC, -fno-pie, -fno-plt, -fstack-protector-strong,
    -fstack-protector-all, -fstack-clash-protection, -D_FORTIFY_SOURCE=2, -fno-omit-frame-pointer,
    -fexceptions, -fasynchronous-unwind-tables, -fno-strict-aliasing, -fwrapv,
    -ftrivial-auto-var-init=zero, -fzero-call-used-regs=used"""

# Optional passes, and settings that give the back end other work.
OPTIONAL = """-frename-registers, -fschedule-insns, -fschedule-insns -fsched-pressure,
    -fsched2-use-superblocks, -fselective-scheduling2, -fgcse-after-reload, -funroll-loops,
    -fmodulo-sched, -fno-inline, -fno-inline, -free, -ftracer, -freorder-blocks-and-partition,
    -fno-shrink-wrap, -fno-ipa-ra, -fno-caller-saves, -fira-algorithm=priority, -fira-region=all,
    -flive-range-shrinkage, -fno-defer-pop, -fno-dce, -fno-tree-ter, -fno-split-wide-types,
    -fno-if-conversion, -fno-forward-propagate, -fnon-call-exceptions, -ftrapv, -ffast-math,
    -frounding-math, -fsection-anchors, -fstack-check, -pg, -fprofile-arcs, -fsanitize=undefined,
    -fsanitize=address, -fzero-call-used-regs=all, -fpatchable-function-entry=2"""


@dataclass(frozen=True)
class Machine:
    processors: str  # At most one of these is chosen.
    features: str
    newest: str = (
        ""  # The processor with the most extensions. The first that the compiler has counts.
    )


X86_FEATURES = """-fcf-protection, -maccumulate-outgoing-args, -mstackrealign, -mtune=atom,
    -mtune=k8, -mstringop-strategy=rep_byte, -minline-all-stringops, -mindirect-branch=thunk,
    -mbmi2 -mlzcnt, -fsplit-stack"""

# By how the target's triplet starts.
MACHINES = {
    "x86_64": Machine(
        """-march=x86-64-v2, -march=x86-64-v3, -march=x86-64-v4, -march=haswell, -march=znver2,
        -march=skylake-avx512, -march=bdver2, -march=silvermont""",
        X86_FEATURES + ", -mfpmath=387, -mno-red-zone, -mcmodel=large, -m32, -mx32",
        """-march=diamondrapids, -march=graniterapids -mapxf, -march=graniterapids,
        -march=sapphirerapids, -march=tigerlake""",
    ),
    "i686": Machine(
        "-march=i486, -march=pentium4 -mfpmath=sse, -march=haswell -mfpmath=sse, -march=atom",
        X86_FEATURES + ", -mregparm=3, -mpreferred-stack-boundary=2",
    ),
    "aarch64": Machine(
        """-march=armv8.2-a+sve, -march=armv8.5-a+sve2, -march=armv8.2-a+sve -msve-vector-bits=256,
        -march=armv8.4-a, -mcpu=cortex-a57, -mcpu=thunderx2t99, -mcpu=neoverse-n1""",
        """-mbranch-protection=standard, -mstrict-align, -mcmodel=tiny, -mno-outline-atomics,
        -mtrack-speculation, -mbig-endian""",
        """-march=armv9.5-a+sve2p1+sme2+cssc+cmpbr, -march=armv9.5-a+sve2p1+sme2+cssc,
        -march=armv9.4-a+sme2+cssc, -march=armv9.3-a, -march=armv9-a, -march=armv8.6-a+sve2""",
    ),
    "arm": Machine(
        """-marm, -marm, -marm -mcpu=cortex-a9 -mfpu=neon, -marm -march=armv5te+fp,
        -mthumb -mcpu=cortex-a15 -mfpu=neon-vfpv4, -mthumb -march=armv8-a+simd,
        -mthumb -mcpu=cortex-m7, -mthumb -march=armv6-m -mfloat-abi=soft""",
        "-mlong-calls, -mno-unaligned-access, -mrestrict-it, -mword-relocations",
        "-march=armv9-a+simd+i8mm+bf16, -march=armv8.6-a+simd",
    ),
    "powerpc64": Machine(
        "-mcpu=power8, -mcpu=power9, -mcpu=power10",
        "-mno-vsx, -mcmodel=large, -mcmodel=small, -mno-update, -misel",
        "-mcpu=power11, -mcpu=power10",
    ),
    "powerpc": Machine(
        "-mcpu=G4 -maltivec, -mcpu=e500mc, -mcpu=power7", "-mmultiple, -mno-update, -mlongcall"
    ),
    "riscv64": Machine(
        "-march=rv64gc_zba_zbb_zbs, -march=rv64g, -mtune=sifive-7-series",
        "-msave-restore, -mcmodel=medany, -mexplicit-relocs, -mno-strict-align",
        """-march=rva23u64, -march=rv64gcv_zba_zbb_zbs_zicond_zfa_zcb_zvfh_zvbb,
        -march=rv64gcv_zba_zbb_zbs, -march=rv64gc_zba_zbb_zbs""",
    ),
    "s390": Machine(
        "-march=z900, -march=z10, -march=z13, -march=z14, -march=z15",
        "-mbackchain, -mpacked-stack, -msmall-exec",
        "-march=z17, -march=z16, -march=z15",
    ),
    "loongarch64": Machine(
        "-march=loongarch64, -march=la464, -march=la664, -march=la64v1.1, -mlsx, -mlasx",
        """-mcmodel=medium, -mcmodel=extreme, -mexplicit-relocs=always, -mexplicit-relocs=none,
        -mstrict-align, -mtls-dialect=desc, -mno-lsx, -mcheck-zero-division""",
        "-march=la664, -march=la464",
    ),
    "mips": Machine(
        "-march=mips2, -march=mips32, -march=24kf -mdsp, -march=mips32r2 -mbranch-likely",
        "-mbranch-likely, -mno-abicalls -fno-pie, -mlong-calls, -mno-explicit-relocs, -mmicromips",
    ),
    "sparc": Machine(
        "-mcpu=ultrasparc3, -mcpu=niagara2, -mcpu=niagara4, -mcpu=m8",
        "-mflat, -mvis, -mcmodel=medany, -mhard-quad-float, -m32",
    ),
    "sh": Machine("-m4, -m4-nofpu", "-mlra, -mieee, -mbigtable, -mzdcbranch, -mpretend-cmove"),
    "m68k": Machine("-m68000, -m68040, -m68060, -mcpu=5475", "-malign-int, -mstrict-align"),
    "alpha": Machine("-mcpu=ev4, -mcpu=ev56, -mcpu=ev67", "-mieee, -mno-explicit-relocs"),
    "hppa": Machine("-march=1.1, -march=2.0", "-mlong-calls, -mdisable-indexing"),
    "tic6x": Machine(
        "-march=c674x, -march=c674x, -march=c674x, -march=c64x+, -march=c64x, -march=c67x",
        "-mlong-calls, -mdsbt -fPIC, -mbig-endian, -fmodulo-sched",
    ),
}

# What releases after GCC 12 add to the rotation, by the first release that has it.
ADDITIONS = {
    ("x86_64", 13): Machine("-march=sapphirerapids, -march=znver4, -march=sierraforest", ""),
    ("x86_64", 14): Machine(
        "-march=arrowlake, -march=znver5, -mapxf, -march=x86-64-v4 -mapxf", "-mapxf, -fhardened"
    ),
    ("x86_64", 15): Machine("-march=diamondrapids, -mavx10.1, -mavx10.2", ""),
    ("x86_64", 16): Machine("-march=novalake, -march=znver6", ""),
    ("aarch64", 13): Machine(
        "-march=armv9-a, -march=armv9.3-a+cssc, -mcpu=neoverse-v2",
        "-fsanitize=shadow-call-stack -ffixed-x18",
    ),
    ("aarch64", 14): Machine(
        "-march=armv9-a+sme, -march=armv9.4-a+sme2", "-mearly-ra=all, -mearly-ra=none"
    ),
    ("aarch64", 15): Machine("-march=armv9.5-a+sve2p1+sme2, -mcpu=neoverse-v3", ""),
    ("aarch64", 16): Machine("-march=armv9.5-a+cmpbr", ""),
    ("arm", 13): Machine(
        """-march=armv9-a+simd, -mthumb -mcpu=cortex-m85,
        -mthumb -march=armv8.1-m.main+mve.fp+fp.dp""",
        "",
    ),
    ("powerpc64", 15): Machine("-mcpu=power11", "-mrop-protect"),
    ("riscv64", 14): Machine(
        """-march=rv64gcv, -march=rv64gcv_zba_zbb_zbs_zicond_zfa_zvfh_zvbb,
        -march=rv64gcv_zvl256b -mrvv-vector-bits=zvl, -march=rv64gcv -mrvv-max-lmul=dynamic,
        -march=rv64gc_zicond_zbkb, -march=rv64imac_zcmp -mabi=lp64,
        -march=rv32imac_zcb_zcmp -mabi=ilp32, -march=rv32e -mabi=ilp32e, -mcpu=thead-c906""",
        "-mtune=generic-ooo, -mmovcc, -mcmodel=large -fno-pie",
    ),
    ("riscv64", 16): Machine("-march=rva22u64, -march=rva23u64", ""),
    ("s390", 13): Machine("-march=z16", "-mpreserve-args"),
    ("s390", 15): Machine("-march=z17", ""),
}


@cache
def machine_of(compiler: Compiler) -> Machine:
    machines = (machine for cpu, machine in MACHINES.items() if compiler.cpu.startswith(cpu))
    parts = [next(machines, Machine("", ""))]
    parts += [
        machine
        for (cpu, release), machine in ADDITIONS.items()
        if compiler.cpu.startswith(cpu) and compiler.major >= release
    ]
    processors = ",".join(part.processors for part in parts)
    return Machine(processors, ",".join(part.features for part in parts), parts[0].newest)


@cache
def accepted(compiler: Compiler, choice: str) -> bool:
    """Whether the compiler takes these flags without a word."""
    probe = run([*compiler.driver, "-O2", *choice.split(), "-S", "-xc", "/dev/null", "-o/dev/null"])
    return probe.status == 0 and not probe.output


def listed(choices: str) -> list[str]:
    return [choice.strip() for choice in choices.split(",") if choice.strip()]


def newest(compiler: Compiler) -> list[str]:
    """-O3 for the newest processor that the compiler knows."""
    known = (each for each in listed(machine_of(compiler).newest) if accepted(compiler, each))
    return ["-O3", *next(known, "").split()]


def expand(compiler: Compiler, words: Sequence[str]) -> list[str]:
    """The flags that FLAGS= stands for. `own` adds none, and `newest` is a preset."""
    presets: dict[str, list[str]] = {
        "own": [],
        "newest": newest(compiler) if "newest" in words else [],
    }
    return [flag for word in words for flag in presets.get(word, [word])]


def pick(compiler: Compiler, choices: str, count: int, chance: random.Random) -> list[str]:
    options = listed(choices)
    chosen = chance.sample(options, min(count, len(options)))
    return [flag for choice in chosen if accepted(compiler, choice) for flag in choice.split()]


def rotate(compiler: Compiler, own: Sequence[str], chance: random.Random) -> list[str]:
    """Flags to add after a source's `own`. A source that chose its processor keeps it."""
    machine = machine_of(compiler)
    flags = chance.choices(list(LEVELS), list(LEVELS.values()))
    flags += pick(compiler, COMMON, chance.choice((0, 1, 1, 2, 3)), chance)
    flags += pick(compiler, OPTIONAL, chance.choice((0, 0, 1, 1, 2)), chance)
    if not any(flag.startswith(("-march", "-mcpu")) for flag in own):
        flags += pick(compiler, machine.processors, chance.choice((0, 1, 1)), chance)
    return flags + pick(compiler, machine.features, chance.choice((0, 0, 0, 1)), chance)
