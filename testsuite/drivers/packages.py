# SPDX-License-Identifier: GPL-3.0-or-later
"""Compiles a seeded sample of the files of real packages on the newest compilers, with the flags of
Debian and Fedora.

It fails as the corpus does.
"""

import argparse
import itertools
import math
import os
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import compilers
import corpus
import distributions
import flags
import outside
import recipes
from compilers import Compiler
from corpus import Tally
from observation import Observation, observe
from outside import Unavailable
from processes import Progress, in_parallel
from recipes import Package

# A file counts for at most this many functions of the batch, so that large files do not fill it.
FUNCTIONS_PER_FILE = 100
# A package sits out a round if it has given this many functions for each round so far.
FUNCTIONS_PER_ROUND = 25


@dataclass(frozen=True)
class Job:
    package: str
    path: Path
    flags: Sequence[str]


@dataclass
class Batch:
    options: argparse.Namespace
    tallies: dict[tuple[str, str], Tally] = field(default_factory=lambda: defaultdict(Tally))
    left_out: list[str] = field(default_factory=list)  # The commands.
    unsupported: list[str] = field(default_factory=list)

    def usable(self, compiler: Compiler, packages: Sequence[Package]) -> list[Package]:
        """Fetches and sets up the packages, and gives those that can be had."""
        usable = []
        for package in packages:
            try:
                package.flags(compiler, package.files[0], next(iter(distributions.FLAGS)))
                usable.append(package)
            except Unavailable as reason:
                self.unsupported.append(f"{package.name} on {compiler.name}: {reason}")
        return usable

    def rounds(self, compiler: Compiler, packages: Sequence[Package]) -> Iterator[list[Job]]:
        """Takes the packages in turn, and each file once. Each round depends on the tallies of those
        before it."""
        chance = random.Random(f"{self.options.seed}/{compiler.name}")
        remaining = {each.name: chance.sample(each.files, len(each.files)) for each in packages}
        turns = [each for each in packages for _ in range(int(each.recipe.get("turns", 1)))]
        added = flags.expand(compiler, self.options.flags.split())
        for allowance in itertools.count(FUNCTIONS_PER_ROUND, FUNCTIONS_PER_ROUND):
            if not any(remaining.values()):
                return
            jobs = []
            for package in chance.sample(turns, len(turns)):
                so_far = self.tallies.get((package.name, compiler.name), Tally()).functions
                if remaining[package.name] and so_far < allowance:
                    path = remaining[package.name].pop()
                    own = package.flags(compiler, path, chance.choice(list(distributions.FLAGS)))
                    position = [] if package.uses_kbuild else [chance.choice(["-fPIC", "-fPIE"])]
                    jobs.append(Job(package.name, path, [*own, *position, *added]))
            yield jobs

    def survey(self, compiler: Compiler, packages: Sequence[Package], size: int) -> None:
        """Goes on until `size` functions have counted, or no file is left."""

        def work(job: Job) -> tuple[Job, Observation]:
            settings, against_plain = self.options.settings.split(), not self.options.no_plain
            return job, observe(compiler, job.path, job.flags, settings, against_plain)

        counted, progress = 0, Progress()
        rounds = self.rounds(compiler, self.usable(compiler, packages))
        results = (each for jobs in rounds for each in in_parallel(work, jobs, self.options.jobs))
        for job, observation in results:
            if observation.has_no_function:
                continue
            self.tallies[job.package, compiler.name].add(observation)
            for problem in observation.problems:
                if problem.kind in corpus.ALARMS:
                    print(f"{problem.kind}: {problem.detail}\n$ {observation.command}", flush=True)
            if observation.compiled:
                counted += min(observation.checked + observation.skipped, FUNCTIONS_PER_FILE)
            else:
                self.left_out.append(observation.command)
            if counted >= size:
                break
            progress.show(f"{compiler.name}: {counted} of {size}; in all, {self.total.summary()}")
        if not counted:
            raise Unavailable("no file compiles")

    @property
    def total(self) -> Tally:
        return Tally.sum(self.tallies.values())

    def by(self, column: int) -> dict[str, Tally]:
        names = sorted({key[column] for key in self.tallies})
        return {
            name: Tally.sum(tally for key, tally in self.tallies.items() if key[column] == name)
            for name in names
        }

    def report(self) -> int:
        total, log = self.total, self.options.build / "packages.log"
        total.show(log)
        with log.open("a") as file:
            print("\nLeft out", *(f"$ {command}" for command in self.left_out), sep="\n", file=file)
        corpus.print_tallies("package", self.by(0))
        corpus.print_tallies("compiler", self.by(1))
        print("", *(f"UNSUPPORTED: {reason}" for reason in self.unsupported), sep="\n")
        alarms = len({command for problem, command in total.problems if problem.kind == "finding"})
        print(
            f"False alarms, unless shown to be GCC's bugs: {alarms} of {total.compiles} compiles "
            f"({alarms / total.compiles:.2%}), and {total.count('finding')} findings in "
            f"{total.functions} functions"
        )
        print(f"Left out: {total.refused} files that do not compile, or compile too slowly")
        return corpus.conclude(total, self.options, f"{len(self.by(0))} packages")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    compilers.add_arguments(parser)
    corpus.add_checking(parser)
    parser.add_argument("--functions", type=int, default=25_000, help="the size of the batch")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--names", default=" ".join(compilers.NEWEST), help="the compilers")
    parser.add_argument("--use-gcc", action="store_true", help="take --gcc instead of --names")
    parser.add_argument("--packages", default="", help="only these")
    parser.add_argument("--flags", default="", help="compiler flags to add")
    parser.add_argument("--table", type=Path, default=outside.TOP / "testsuite/packages.ini")
    options = parser.parse_args()

    table = recipes.read(options.table)
    if unknown := set(options.packages.split()) - set(table):
        parser.error(f"no package is named {' '.join(unknown)}; there are {' '.join(table)}")
    packages = [table[name] for name in options.packages.split() or table]
    names = [options.on] if options.on or options.use_gcc else options.names.split()
    batch = Batch(options)
    for name in names:
        try:
            compiler = (
                compilers.prepare(name, options.common) if name else compilers.chosen(options)
            )
            batch.survey(compiler, packages, math.ceil(options.functions / len(names)))
        except Unavailable as reason:
            batch.unsupported.append(f"{name or options.gcc}: {reason}")
    if not batch.total.compiles:
        raise Unavailable("; ".join(batch.unsupported))
    return batch.report()


if __name__ == "__main__":
    outside.run_driver(main)
