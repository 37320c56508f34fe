# SPDX-License-Identifier: GPL-3.0-or-later
"""The options that GCC's suite gives a test: those of its dg directives, and those of its folder."""

import random
import re
from collections import deque
from fnmatch import fnmatchcase
from pathlib import Path

from compilers import Compiler

NOT_COMPILED = re.compile(r"dg-error|dg-ice|dg-do\s+preprocess|dg-module|__RTL|__GIMPLE")
OPTIONS = re.compile(
    r'\{\s*dg-(?:additional-)?options\s+(?:"([^"]*)"|([^\s{}"]+))\s*(?:\{\s*target\b(.*))?'
)
ADDED_OPTIONS = re.compile(r"\{\s*dg-add-options\s+(\w+)")
# Options that stop before RTL, hide or reshape messages, or only write reports.
UNWANTED_OPTION = re.compile(
    r"-(w$|W|pedantic|flto|fsyntax-only|fdump|fopt-info|fdiagnostics|fplugin|fanalyzer|fmodule"
    r"|save-temps|-save-temps|fcompare-debug|f(no-)?checking|ftime-report|[EMHv]$|d[a-zA-Z]+$)"
)

# The effective targets that hold, by how the triplet starts. Any other counts as false.
EFFECTIVE_TARGETS = {
    "": "fpic pie",
    "x86_64": "lp64 sse2 sse4 avx_runtime",
    "i686": "ia32 ilp32",
    "aarch64": "lp64",
    "riscv64": "lp64 rv64",
}

# What the commonest features of dg-add-options stand for, by how the triplet starts.
FEATURES = {
    ("arm", "arm_neon"): "-mfpu=neon",
    ("arm", "arm_v8_neon"): "-march=armv8-a+simd",
    ("arm", "arm_v8_vfp"): "-march=armv8-a+simd",
    ("arm", "arm_crypto"): "-march=armv8-a+crypto",
    ("arm", "arm_v8_1m_mve"): "-mthumb -march=armv8.1-m.main+mve",
    ("arm", "arm_v8_1m_mve_fp"): "-mthumb -march=armv8.1-m.main+mve.fp",
    ("riscv64", "riscv_v"): "-march=rv64gcv",
}

# What a folder's tests need in order to compile, unless they choose a processor themselves.
PROCESSORS = {
    "*/aarch64/sve/*": "-march=armv8.2-a+sve",
    "*/aarch64/sve2/*": "-march=armv8.5-a+sve2",
    "*/aarch64/sme/*": "-march=armv8-a+sme",
    "*/aarch64/sme2/*": "-march=armv8-a+sme2",
    "*/aarch64/memtag/*": "-march=armv8.5-a+memtag -fsanitize=memtag-stack",
    "*/loongarch/vector/lsx/*": "-mlsx",
    "*/loongarch/vector/lasx/*": "-mlasx",
    "*/s390/vector/*": "-march=z13",
    "*/s390/zvector/*": "-march=z13 -mzvector",
}
# What they always get.
FOLDER_FLAGS = {
    "*/aarch64/s[vm]e*/acle[-/]asm/*": "-DTEST_FULL -fno-ipa-icf",
    "*/aarch64/sve/pcs/*": "-fno-stack-protector",
    "*/rvv/autovec/vls-vlmax/*": "-mrvv-vector-bits=zvl",
    "*/vect/*": "-ftree-vectorize -fno-vect-cost-model",
}

LEVELS = "-O0, -O1, -O2, -O3 -g, -Os, -Og -g"
VECTOR_LEVELS = "-O2 -ftree-vectorize, -O3"
GROUPINGS = ", ".join(f"-mrvv-max-lmul={size}" for size in "m1 m2 m4 m8 dynamic".split())
LENGTHS = "-mrvv-vector-bits=zvl, -mrvv-vector-bits=scalable"
# The suite runs some folders under several sets of options. The first pattern that matches gives
# lists, from each of which one choice is taken.
VARIANTS = {
    "*/aarch64/s[vm]e*/acle[-/]asm/*": [LEVELS],
    "*/rvv/vsetvl/*": [LEVELS],
    **{
        f"*/rvv/autovec/{folder}/*": [VECTOR_LEVELS, GROUPINGS, LENGTHS, "-ffast-math"]
        for folder in "gather-scatter strided sat vx_vf".split()
    },
    **{
        f"*/rvv/autovec/{folder}/*": [VECTOR_LEVELS, GROUPINGS]
        for folder in "partial binop cmp conversions unop ternop reduc cond builtin widen".split()
    },
    "*/rvv/*": ["-O3"],
    "*/vect/*": ["-O2"],
    "*/gcc.target/riscv/*": [LEVELS],
    "*torture/*": [LEVELS],
    "*/gfortran.dg/*": [LEVELS],
}


def holds(words: deque[str], compiler: Compiler) -> bool:
    """Evaluates a target selector from left to right, up to its closing brace."""

    def operand() -> bool:
        word = words.popleft() if words else ""
        if word == "!":
            return not operand()
        if word == "{":
            return holds(words, compiler)
        facts = (names for cpu, names in EFFECTIVE_TARGETS.items() if compiler.cpu.startswith(cpu))
        return word in " ".join(facts).split() or fnmatchcase(compiler.target, word)

    value = operand()
    while words and words[0] != "}":
        operator = words.popleft() if words[0] in ("&&", "||") else "||"
        other = operand()
        value = (value and other) if operator == "&&" else (value or other)
    if words:
        words.popleft()
    return value


def own_flags(compiler: Compiler, text: str) -> list[str]:
    words = []
    for quoted, bare, selector in OPTIONS.findall(text):
        if not selector or holds(deque(re.findall(r'[{}!]|[^\s{}!"]+', selector)), compiler):
            words += (quoted or bare).split()
    for feature in ADDED_OPTIONS.findall(text):
        words += FEATURES.get((compiler.cpu, feature), "").split()
    return [word for word in words if not UNWANTED_OPTION.match(word)]


def matching(table: dict[str, str], path: Path) -> list[str]:
    rows = (flags for pattern, flags in table.items() if fnmatchcase(str(path), pattern))
    return " ".join(rows).split()


def needed_flags(compiler: Compiler, path: Path) -> list[str] | None:
    """What a test needs in order to compile, or None if it is not meant to."""
    text = path.read_text(errors="replace")
    if NOT_COMPILED.search(text) or path.name.startswith("limits-"):
        return None
    flags = own_flags(compiler, text)
    if not any(flag.startswith("-march") for flag in flags):
        flags += matching(PROCESSORS, path)
    return [*matching(FOLDER_FLAGS, path), *flags]


def variant(path: Path, chance: random.Random) -> list[str]:
    """One of the sets of options that the test's folder runs it under. They go before its own."""
    lists = (lists for pattern, lists in VARIANTS.items() if fnmatchcase(str(path), pattern))
    return [flag for each in next(lists, []) for flag in chance.choice(each.split(",")).split()]
