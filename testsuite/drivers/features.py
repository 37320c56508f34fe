# SPDX-License-Identifier: GPL-3.0-or-later
"""Compiles a seeded sample of GCC 16's tests of new instruction sets, under their own options.

It fails as the corpus does.
"""

import argparse

import compilers
import corpus
import outside

# Each feature's compiler, and its tests under gcc.target. Each glob gets an equal share.
FEATURES = {
    "apx": ("x86-64-16", "i386/apx-*"),
    "avx10": ("x86-64-16", "i386/avx10*"),
    "sve": (
        "aarch64-16",
        "aarch64/sve/*.c aarch64/sve2/*.c aarch64/sve/pcs aarch64/sve*/acle",
    ),
    "sme": ("aarch64-16", "aarch64/sme*/*.c aarch64/sme*/acle-asm"),
    "rvv": ("riscv64-16", "riscv/rvv/autovec riscv/rvv/base riscv/rvv/vsetvl riscv/rvv/vls-cc"),
    "zcmp": ("riscv64-16", "riscv/**/*zcmp* riscv/cm_* riscv/pr113715.c"),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    compilers.add_arguments(parser)
    corpus.add_sampling(parser, 200)
    corpus.add_checking(parser)
    parser.add_argument("--features", default=" ".join(FEATURES))
    options = parser.parse_args()
    if unknown := set(options.features.split()) - set(FEATURES):
        parser.error(f"no feature is named {' '.join(unknown)}; there are {' '.join(FEATURES)}")

    tallies = {}
    for feature in options.features.split():
        name, globs = FEATURES[feature]
        compiler = compilers.prepare(options.on or name, options.common, all_languages=False)
        plan = corpus.Plan(
            f"{options.seed}/{feature}",
            [f"gcc.target/{glob}" for glob in globs.split()],
            options.settings.split(),
            ["own"],
            not options.no_plain,
        )
        tallies[feature] = corpus.survey(compiler, plan, options.sample, options.jobs)
    total = corpus.Tally.sum(tallies.values())
    total.show(options.build / "features.log")
    corpus.print_tallies("feature", tallies)
    print(f"\nLeft out: {total.refused} tests that do not compile or hold no function")
    return corpus.conclude(total, options, "features")


if __name__ == "__main__":
    outside.run_driver(main)
