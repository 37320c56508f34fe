# SPDX-License-Identifier: GPL-3.0-or-later
"""Compiles a seeded sample of outside programs with and without the plugin.

It fails on a finding that is not in known-bugs.tsv, a crash, changed assembly, or more than 1
function in 1,000 skipped.
"""

import argparse
import os
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path

import compilers
import directives
import flags
import outside
import proofs
import sources
from compilers import Compiler
from observation import Observation, Problem, observe
from processes import Progress, in_parallel
from tables import print_table, share

ALARMS = ("finding", "crash", "changed")
HEADINGS = {
    "crash": "Crashes",
    "changed": "Changed assembly",
    "finding": "Findings",
    "known": "Findings of known GCC bugs",
    "skipped": "Skipped",
    "undecided": "Undecided",
}
RESHAPED = "the pass reshapes a loop"
EXAMPLES_SHOWN = 2
REFUSALS_IN_A_ROW = 300


@dataclass(frozen=True)
class Plan:
    seed: str
    groups: Sequence[str] = tuple(sources.WEIGHTS)
    settings: Sequence[str] = ()
    fixed_flags: Sequence[str] = ()  # Instead of the rotation.
    against_plain: bool = True
    only_gained: bool = False

    def compiles(self, compiler: Compiler) -> Iterator[tuple[sources.Source, list[str]]]:
        chance = random.Random(self.seed)
        is_own = "own" in self.fixed_flags
        for source in sources.draw(compiler, self.groups, chance, self.only_gained, once=is_own):
            variant = directives.variant(source.path, chance) if is_own else []
            if self.fixed_flags:
                added = flags.expand(compiler, self.fixed_flags)
            else:
                added = flags.rotate(compiler, source.flags, chance)
            yield source, [*variant, *source.flags, *added]

    def commands(self, compiler: Compiler) -> Iterator[list[str]]:
        plugin = compiler.plugin_flags(*self.settings)
        for source, options in self.compiles(compiler):
            yield [*compiler.driver, *options, "-S", str(source.path), "-o/dev/null", *plugin]


@dataclass
class Tally:
    compiles: int = 0
    refused: int = 0
    checked: int = 0
    skipped: int = 0
    compared: int = 0
    undecided: int = 0
    tested: int = 0
    problems: list[tuple[Problem, str]] = field(default_factory=list)

    @staticmethod
    def sum(tallies: Iterable["Tally"]) -> "Tally":
        total = Tally()
        for tally in tallies:
            for name in (each.name for each in fields(Tally)):
                setattr(total, name, getattr(total, name) + getattr(tally, name))
        return total

    def add(self, observation: Observation) -> None:
        if not observation.compiled:
            self.refused += 1
            return
        self.compiles += 1
        self.checked += observation.checked
        self.skipped += observation.skipped
        self.compared += observation.compared
        self.undecided += observation.undecided
        self.tested += observation.tested
        self.problems += [(problem, observation.command) for problem in observation.problems]

    def count(self, kind: str) -> int:
        return sum(problem.kind == kind for problem, _ in self.problems)

    @property
    def functions(self) -> int:
        return self.checked + self.skipped

    @property
    def reshaped(self) -> int:
        """The undecided runs in which a loop changed its shape."""
        return sum(problem.cause == RESHAPED for problem, _ in self.problems)

    @property
    def passed(self) -> bool:
        return not any(map(self.count, ALARMS)) and 1000 * self.skipped <= self.functions

    def summary(self) -> str:
        return (
            f"{self.compiles} compiles: {self.count('finding')} findings, "
            f"{self.count('crash')} crashes, {self.count('changed')} changed, "
            f"{self.count('known')} known bugs; "
            f"{self.checked} functions checked, {self.skipped} skipped; "
            f"{self.compared} pass runs compared, {self.undecided} undecided "
            f"({self.undecided / max(self.compared, 1):.2%}), "
            f"{self.reshaped} of them reshaped loops; {self.tested} only tested"
        )

    def details(self, examples: int | None = None) -> Iterator[str]:
        """Problems by kind, cause and pass, the commonest first, with commands that show them."""
        for kind, heading in HEADINGS.items():
            groups = defaultdict(list)
            for problem, command in self.problems:
                if problem.kind == kind:
                    groups[problem.cause, problem.pass_name].append((problem, command))
            if groups:
                yield f"\n{heading}"
            for (cause, pass_name), group in sorted(groups.items(), key=lambda g: -len(g[1])):
                commands = {command: problem for problem, command in reversed(group)}
                yield f"{len(group):6} in {len(commands)} compiles: {pass_name or '-'}: {cause}"
                for command in sorted(commands, key=len)[:examples]:
                    if commands[command].detail:
                        yield f"         {commands[command].detail}"
                    yield f"         $ {command}"

    def write(self, log: Path) -> None:
        log.parent.mkdir(parents=True, exist_ok=True)
        log.write_text("\n".join([self.summary(), *self.details(), ""]))

    def show(self, log: Path) -> None:
        """Prints a few examples of each problem, and writes them all to the log."""
        self.write(log)
        for line in self.details(EXAMPLES_SHOWN):
            print(line)
        print(f"\nEvery problem is in {log}")


def print_tallies(title: str, tallies: Mapping[str, Tally]) -> None:
    headings = [title, "compiles", "left out", "functions", "findings", "known bugs", "crashes"]
    headings += ["changed", "skipped", "pass runs", "undecided", "only tested"]
    rows = [
        [name, tally.compiles, tally.refused, tally.functions]
        + [*map(tally.count, ("finding", "known", "crash", "changed")), tally.skipped]
        + [tally.compared, *(share(n, tally.compared, 2) for n in (tally.undecided, tally.tested))]
        for name, tally in tallies.items()
    ]
    print_table(headings, rows)


def conclude(tally: Tally, options: argparse.Namespace, subject: str) -> int:
    """Prints the last lines of a run, and gives its exit status."""
    if options.no_plain:
        print("The assembly was not compared")
    print(f"{subject}, seed {options.seed}, {tally.summary()}")
    return 0 if tally.passed else 1


def survey(compiler: Compiler, plan: Plan, size: int, jobs: int) -> Tally:
    """Goes on until `size` compiles have succeeded or the plan ends, and writes corpus.log."""

    def work(job: tuple[sources.Source, list[str]]) -> Observation:
        return observe(compiler, job[0].path, job[1], plan.settings, plan.against_plain)

    tally, progress, refusals = Tally(), Progress(), 0
    for observation in in_parallel(work, plan.compiles(compiler), jobs):
        tally.add(observation)
        refusals = 0 if observation.compiled else refusals + 1
        if refusals == REFUSALS_IN_A_ROW:
            raise outside.Unavailable(f"nothing compiles; the last try was {observation.command}")
        if tally.compiles >= size:
            break
        progress.show(f"{compiler.name}: {tally.summary()}")
    if not tally.compiles:
        raise outside.Unavailable(f"nothing in {' '.join(plan.groups)} compiles")
    tally.write(compiler.build / "corpus.log")
    return tally


def add_sampling(parser: argparse.ArgumentParser, size: int) -> None:
    parser.add_argument("--sample", type=int, default=size)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())


def add_checking(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--settings", default="", help="for the plugin, as in 'disable=value'")
    parser.add_argument("--no-plain", action="store_true", help="do not compare the assembly")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    compilers.add_arguments(parser)
    add_sampling(parser, 1000)
    parser.add_argument("--sources", default=" ".join(sources.WEIGHTS), help="groups or paths")
    add_checking(parser)
    parser.add_argument("--flags", default="", help="compiler flags to use instead of rotating")
    parser.add_argument("--gained", action="store_true", help="only tests that GCC 12 lacks")
    parser.add_argument("--proofs", type=int, default=0, help="obligations for solvers to check")
    options = parser.parse_args()

    compiler = compilers.chosen(options, ("all",) if options.proofs else ("plugin",))
    plan = Plan(
        options.seed,
        options.sources.split(),
        options.settings.split(),
        options.flags.split(),
        not options.no_plain,
        options.gained,
    )
    tally = survey(compiler, plan, options.sample, options.jobs)
    tally.show(compiler.build / "corpus.log")
    proofs_hold = not options.proofs or proofs.check(
        compiler, plan.commands(compiler), options.proofs, options.jobs
    )
    print(f"Not counted: {tally.refused} sources that do not compile here or hold no function")
    status = conclude(tally, options, compiler.name)
    return status if proofs_hold else 1


if __name__ == "__main__":
    outside.run_driver(main)
