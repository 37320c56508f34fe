# SPDX-License-Identifier: GPL-3.0-or-later
"""Has two solvers check the obligations of a corpus: a sample of those that the plugin proves by
its own means, and of those that it only tests."""

import random
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import outside
from compilers import Compiler
from observation import SECONDS
from processes import in_parallel, run, spelled
from tables import print_table

SOLVER_SECONDS = 2
PASS_RUNS_IN_A_COMPILE = 60
MOST_OF_A_KIND = 8  # Proved, or only tested, in one compile.
BARREN_COMPILES = 300
SOLVERS = {
    "z3": ["rlimit=4000000", "tactic.default_tactic=(then simplify solve-eqs smt)"],
    "cvc5": ["--fp-exp", "--rlimit-per=160000"],
}
# cvc5 1.0 aborts with these words if its limit stops it inside its SAT solver.
STOPPED = "can only get value in satisfied state"
OBLIGATION = re.compile(r"^; obligation: (proved|only tested)\n(.*?)^\(reset\)$", re.M | re.S)
DUMP = re.compile(r"(.*)\.(\d+)\.[^.]+\.mir")


@dataclass(frozen=True)
class Obligation:
    status: str  # proved, or only tested
    query: str
    origin: str  # The compile, and the dump after the pass.


def pass_runs(folder: Path) -> list[tuple[Path, Path]]:
    functions = defaultdict(list)
    for path in sorted(folder.glob("*.mir")):
        if name := DUMP.fullmatch(path.name):
            functions[name[1]].append((int(name[2]), path))
    ordered = ([path for _, path in sorted(dumps)] for dumps in functions.values())
    return [pair for dumps in ordered for pair in zip(dumps, dumps[1:])]


@cache
def obligations_of(compiler: Compiler, command: tuple[str, ...]) -> list[Obligation]:
    chance = random.Random(spelled(command))
    found = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        run([*command, "-fplugin-arg-mirverify-dump=."], folder, SECONDS)
        runs = pass_runs(folder)
        for old, new in chance.sample(runs, min(len(runs), PASS_RUNS_IN_A_COMPILE)):
            printed = run([compiler.tool, "compare", "--smt", "--solver=none", old, new]).output
            origin = f"{new.name} of\n    $ {spelled(command)}"
            found += [Obligation(m[1], m[2], origin) for m in OBLIGATION.finditer(printed)]
    proved = [each for each in found if each.status == "proved"]
    tested = [each for each in found if each.status != "proved"]
    return [
        each
        for kind in (tested, proved)
        for each in chance.sample(kind, min(len(kind), MOST_OF_A_KIND))
    ]


def distinct_obligations(
    compiler: Compiler, commands: Iterable[Sequence[str]], size: int, jobs: int
) -> Iterator[Obligation]:
    seen: set[str] = set()
    barren = 0
    for found in in_parallel(
        lambda command: obligations_of(compiler, tuple(command)), commands, jobs
    ):
        barren += 1
        for each in found:
            if each.query not in seen and len(seen) < size:
                seen.add(each.query)
                barren = 0
                yield each
        if len(seen) == size or barren == BARREN_COMPILES:
            return


def answers_to(obligation: Obligation) -> tuple[Obligation, tuple[str, ...]]:
    """Each is sat, unsat, unknown, or what the solver printed instead."""
    with tempfile.NamedTemporaryFile("w", suffix=".smt2") as script:
        script.write(obligation.query)
        script.flush()
        commands = [[name, *options, script.name] for name, options in SOLVERS.items()]
        outcomes = [run(command, None, SOLVER_SECONDS) for command in commands]
    return obligation, tuple(
        "unknown" if each.timed_out or STOPPED in each.output else each.output.strip()
        for each in outcomes
    )


def fault_in(status: str, answers: Sequence[str]) -> str:
    if not set(answers) <= {"sat", "unsat", "unknown"}:
        return "a solver fails on"
    if {"sat", "unsat"} <= set(answers):
        return "the solvers disagree on"
    return "a solver refutes" if status == "proved" and "sat" in answers else ""


def check(compiler: Compiler, commands: Iterable[Sequence[str]], size: int, jobs: int) -> bool:
    """Prints each fault and a table. A faulty obligation is kept in the build folder."""
    for name in SOLVERS:
        outside.program(name, name)
    counts: Counter[tuple[str, ...]] = Counter()
    faults = 0
    drawn = list(distinct_obligations(compiler, commands, size, jobs))
    for obligation, answers in in_parallel(answers_to, drawn, jobs):
        counts[obligation.status, *(answer.partition("\n")[0][:40] for answer in answers)] += 1
        if fault := fault_in(obligation.status, answers):
            faults += 1
            path = compiler.build / f"obligation-{faults}.smt2"
            path.write_text(obligation.query)
            print(f"{fault} {path}, which is {obligation.status} in {obligation.origin}")
    rows = [[*kind, count] for kind, count in sorted(counts.items())]
    print_table(["the plugin", *SOLVERS, "obligations"], rows)
    print(f"{len(drawn)} obligations went to the solvers, and {faults} drew a fault")
    return bool(drawn) and not faults
