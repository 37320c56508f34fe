# SPDX-License-Identifier: GPL-3.0-or-later
"""Plants seeded random faults in outside programs, and scores how many the plugin catches.

A fault counts only if the program then behaves differently when run. It is caught if the first
warning names the pass that it was planted in.
"""

import argparse
import itertools
import random
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import compilers
import corpus
import outside
import sources
from compilers import Compiler
from flags import expand
from observation import SECONDS, findings_in
from planting import LONG_FUNCTION_INSNS, PROGRAMS, RARE_KINDS, RARE_PROGRAM, Fault, Score, Subject
from processes import Progress, in_parallel, run, spelled
from sources import Source
from tables import print_table, share

# Test programs are written to fold away, so most of these keep their functions apart.
FLAG_SETS = [
    "-O2 -fno-inline -fno-ipa-cp",
    "-O2 -fno-inline -fno-ipa-cp -g",
    "-O2 -fno-inline -fno-ipa-cp -frename-registers -fschedule-insns",
    "-O2",
    "-O3 -fno-inline -fno-ipa-cp",
    "-Os -fno-inline -fno-ipa-cp",
    "-O1 -fno-inline",
    "-Og",
    "-O0",
]
# Faults that most values hide, and faults of order. They have a target of their own.
SUBTLE_KINDS = (
    "wrong-strictness",
    "wrong-signedness",
    "wrong-extension",
    "half-move",
    "memory-order",
)
# These seldom fit or seldom matter, so they get more tries in each program that they fit.
SCARCE_KINDS = (*SUBTLE_KINDS, "slot-clobber", "lost-annul", "operand-order")
# The self-checking programs are written to show these.
SELF_CHECKED_KINDS = (
    "memory-order extra-store stale-load sunk-store raised-load wide-load wide-store nan-condition "
    "signed-zero float-order lost-rounding unguarded-store unguarded-load unguarded-division"
).split()
COMMON_KINDS_TRIED = 6
SCARCE_TRIES = 2
# One program in this many is a self-checking one.
SELF_CHECKED_PERIOD = 5
BARREN_PROGRAMS = 500
# The passes before allocation, those from allocation on, or both.
STAGES = ("early", "late", "all")

# The files of zlib whose long functions a round trip runs.
ZLIB_FILES = "adler32.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c".split()
ZLIB_FLAG_SETS = ["-O2", "-O2 -g", "-O2 -frename-registers", "-Os"]
ZLIB_KINDS_TRIED = 3


@dataclass(frozen=True)
class Selection:
    passes: Sequence[str]
    kinds: Sequence[str]
    stage: str  # One of STAGES.

    def sites(self, survey: str) -> dict[str, dict[str, list[str]]]:
        """The functions in which each kind of fault fits, by kind and then by pass."""
        sites: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        stage = r"\w+" if self.stage == "all" else self.stage
        for pass_name, function, kinds in re.findall(
            rf"^site {stage} (\S+) (\S+)(.*)$", survey, re.M
        ):
            for kind in kinds.split():
                if pass_name in (self.passes or [pass_name]) and kind in (self.kinds or [kind]):
                    sites[kind][pass_name].append(function)
        return sites

    def choose(self, subject: Subject, survey: str, chance: random.Random) -> Iterator[Fault]:
        sites = self.sites(survey)
        rare = {kind: sites.pop(kind) for kind in RARE_KINDS if kind in sites}
        if subject.source.path == RARE_PROGRAM:
            sites, kinds = rare, SCARCE_TRIES * list(rare)
        elif subject.is_zlib:
            kinds = chance.sample(list(sites), min(len(sites), ZLIB_KINDS_TRIED))
        elif PROGRAMS / "self-checking" in subject.source.path.parents:
            kinds = SCARCE_TRIES * [kind for kind in sites if kind in SELF_CHECKED_KINDS]
        else:
            common = [kind for kind in sites if kind not in SCARCE_KINDS]
            kinds = chance.sample(common, min(len(common), COMMON_KINDS_TRIED))
            kinds += SCARCE_TRIES * [kind for kind in sites if kind in SCARCE_KINDS]
        for kind in kinds:
            pass_name = chance.choice(list(sites[kind]))
            function = chance.choice(sites[kind][pass_name])
            is_early = f"site early {pass_name} " in survey
            yield Fault(kind, pass_name, function, chance.randrange(1 << 31), is_early)


@dataclass
class Tally:
    planted: int = 0
    scores: list[Score] = field(default_factory=list)
    # Commands for programs that were left out, because a warning would have passed for a catch.
    warned_when_sound: list[str] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        self.planted += other.planted
        self.scores += other.scores
        self.warned_when_sound += other.warned_when_sound


@cache
def draws_warning(command: tuple[str, ...]) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        return bool(findings_in(run(command, Path(scratch), SECONDS).output))


@dataclass(frozen=True)
class Campaign:
    compiler: Compiler
    selection: Selection
    with_gcc: bool  # Whether -fchecking=2 is scored too.
    jobs: int
    more_flags: Sequence[str]

    def try_program(self, source: Source, seed: int, is_zlib: bool) -> Tally:
        chance = random.Random(seed)
        flags = chance.choice(ZLIB_FLAG_SETS if is_zlib else FLAG_SETS).split()
        source = Source(source.path, (*source.flags, *flags, *self.more_flags))
        with tempfile.TemporaryDirectory() as scratch:
            subject = Subject(self.compiler, source, is_zlib, Path(scratch))
            sound = subject.baseline
            if not sound:
                return Tally()
            faults = list(self.selection.choose(subject, sound.survey, chance))
            scores = [s for fault in faults if (s := subject.score(fault, sound, self.with_gcc))]
        if not scores:
            return Tally(len(faults))
        earliest = max(scores, key=lambda score: score.fault.is_early).fault
        command = (
            *subject.command,
            "-o/dev/null",
            *self.compiler.plugin_flags(earliest.range_setting),
        )
        if draws_warning(command):
            return Tally(warned_when_sound=[spelled(command)])
        return Tally(len(faults), scores)

    def sample(self, drawn: Iterator[Source], seed: str, size: int, is_zlib: bool) -> Tally:
        """Plants faults until `size` of them have counted."""
        chance = random.Random(seed)
        programs = ((source, chance.randrange(1 << 31), is_zlib) for source in drawn)
        total, barren, progress = Tally(), 0, Progress()
        if size <= 0:
            return total
        for tally in in_parallel(lambda program: self.try_program(*program), programs, self.jobs):
            total.add(tally)
            barren = 0 if tally.scores else barren + 1
            if barren == BARREN_PROGRAMS:
                raise outside.Unavailable(f"no fault counted in {barren} programs in a row")
            if len(total.scores) >= size:
                break
            missed = sum(bool(score.miss) for score in total.scores)
            progress.show(f"{len(total.scores)} faults, {missed} missed")
        return total


def default_programs(compiler: Compiler, chance: random.Random) -> Iterator[Source]:
    tests = sources.draw(compiler, ["gcc.c-torture/execute"], chance)
    for own in sources.draw(compiler, [str(PROGRAMS / "self-checking")], chance):
        yield own
        yield from itertools.islice(tests, SELF_CHECKED_PERIOD - 1)


def zlib_sources(compiler: Compiler, chance: random.Random) -> Iterator[Source]:
    paths = [str(outside.gcc_source() / "zlib" / name) for name in ZLIB_FILES]
    yield from sources.draw(compiler, paths, chance)


def print_scores(campaign: Campaign, title: str, groups: dict[str, list[Score]]) -> None:
    rows: list[list[object]] = []
    for name, scores in groups.items():
        caught = sum(not score.miss for score in scores)
        by_gcc = sum(score.caught_by_gcc for score in scores)
        rows.append([name, len(scores), caught, share(caught, len(scores))])
        rows[-1] += [share(by_gcc, len(scores))] if campaign.with_gcc else []
    last = ["-fchecking=2"] if campaign.with_gcc else []
    print_table([title, "faults", "caught", "mirverify", *last], rows)


def grouped(scores: Sequence[Score], key: Callable[[Fault], str]) -> dict[str, list[Score]]:
    names = sorted({key(score.fault) for score in scores})
    return {name: [score for score in scores if key(score.fault) == name] for name in names}


def meets(scores: Sequence[Score], bar: float) -> bool:
    return sum(not score.miss for score in scores) >= bar * len(scores)


def print_misses(scores: Sequence[Score]) -> None:
    for score in sorted((score for score in scores if score.miss), key=lambda score: score.miss):
        print(f"missed {score.fault.kind} in {score.fault.pass_name}: {score.miss}")
        print(f"    $ {score.command}")


def report(campaign: Campaign, tally: Tally) -> bool:
    """Prints the misses and the tables, and says whether the bars are met."""
    scores = tally.scores
    for command in sorted(set(tally.warned_when_sound)):
        print(f"left out, since it draws a warning with no fault\n    $ {command}")
    print_misses(scores)
    print_scores(campaign, "pass", grouped(scores, lambda fault: fault.pass_name))
    print_scores(campaign, "kind", grouped(scores, lambda fault: fault.kind))
    subtle = [score for score in scores if score.fault.kind in SUBTLE_KINDS]
    long = [score for score in scores if score.in_long_function]
    early = [score for score in scores if score.fault.is_early]
    late = [score for score in scores if not score.fault.is_early]
    groups = {
        "all": scores,
        "before allocation": early,
        "from allocation on": late,
        "rare values and memory order": subtle,
        f"functions of {LONG_FUNCTION_INSNS} insns or more": long,
    }
    print_scores(campaign, campaign.compiler.name, groups)
    bar = 0.995 if campaign.compiler.cpu == "x86_64" else 0.97
    early_bar = 0.99 if campaign.compiler.cpu in ("x86_64", "aarch64") else 0.97
    bars = [(late, bar), (early, early_bar), (subtle, 0.9)]
    bars += [
        ([score for score in group if score.in_long_function], least) for group, least in bars[:2]
    ]
    return all(meets(group, least) for group, least in bars)


def report_rare(campaign: Campaign, scores: Sequence[Score]) -> bool:
    """The same for the faults that show for a few values in 2^32."""
    print_misses(scores)
    by_solver = sum(score.caught_by_solver for score in scores)
    caught = sum(not score.miss for score in scores)
    row = [campaign.compiler.name, len(scores), caught - by_solver, by_solver]
    headings = ["wrong for rare inputs", "faults", "by the plugin", "by prove", "caught"]
    print_table(headings, [[*row, share(caught, len(scores))]])
    return meets(scores, 0.9)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    compilers.add_arguments(parser)
    corpus.add_sampling(parser, 1000)
    parser.add_argument("--sources", default="", help="groups or paths")
    parser.add_argument("--passes", default="", help="plant only in these")
    parser.add_argument("--stage", choices=STAGES, default="all", help="early is before allocation")
    parser.add_argument("--kinds", default="", help="plant only these")
    parser.add_argument("--flags", default="", help="compiler flags to add to each set")
    parser.add_argument("--long", type=int, help="how many more faults to score in zlib")
    parser.add_argument("--rare", type=int, help="how many more that are wrong for rare inputs")
    parser.add_argument("--no-fchecking", action="store_true", help="do not score -fchecking=2")
    options = parser.parse_args()
    compiler = compilers.chosen(options, ("all", "injector"))
    selection = Selection(options.passes.split(), options.kinds.split(), options.stage)
    more_flags = expand(compiler, options.flags.split())
    campaign = Campaign(compiler, selection, not options.no_fchecking, options.jobs, more_flags)
    is_narrowed = options.sources or options.passes or options.kinds
    if options.long is None:
        options.long = 0 if is_narrowed else options.sample // 10
    if options.rare is None:
        options.rare = 0 if is_narrowed or options.stage == "late" else options.sample // 25

    # Programs are drawn ahead of the results, so each sequence has a generator of its own.
    chance = random.Random(options.seed)
    groups = options.sources.split()
    drawn = sources.draw(compiler, groups, chance) if groups else default_programs(compiler, chance)
    tally = campaign.sample(drawn, f"faults {options.seed}", options.sample, is_zlib=False)
    drawn = zlib_sources(compiler, random.Random(options.seed))
    tally.add(campaign.sample(drawn, f"zlib {options.seed}", options.long, is_zlib=True))
    met = report(campaign, tally)
    if options.rare:
        drawn = sources.draw(compiler, [str(RARE_PROGRAM)], random.Random(options.seed))
        rare = campaign.sample(drawn, f"rare {options.seed}", options.rare, is_zlib=False)
        met &= report_rare(campaign, rare.scores)
    counted = len(tally.scores)
    print(f"\nSeed {options.seed}: {counted} of {tally.planted} planted faults changed behaviour")
    return 0 if met else 1


if __name__ == "__main__":
    outside.run_driver(main)
