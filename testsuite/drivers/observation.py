# SPDX-License-Identifier: GPL-3.0-or-later
"""Compiles one source under the plugin, and says all that came of it."""

import csv
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from cache import digest, remembered
from compilers import Compiler
from outside import TOP
from processes import Outcome, run, spelled

SECONDS = 20
# A plain compile this quick, which does not end in SECONDS under the plugin, was hung by it.
QUICK_SECONDS = SECONDS / 3

FINDING = re.compile(r"^.*warning: .*?pass '([^']+)'.*\[mirverify:([-a-z0-9]+)\]", re.M)
FUNCTION = re.compile(r"^(?:.*: )?In [a-z ]*(?:function|constructor|destructor)\b.*$", re.M)
# The plugin survives a fault in its own code, and skips the function for this reason.
CAUGHT_CRASH = "the plugin crashed"
REASON = re.compile(
    r"^mirverify: function '(.*)' is (skipped|undecided)(?: at pass '([^']*)')?: (.*)$", re.M
)
# Under -fverbose-asm, GCC lists its plugins in a comment.
PLUGIN_LIST = re.compile(rb"^.{1,3}Versions of loaded plugins:\n .{1,3}mirverify: .*\n", re.M)
STATS = re.compile(
    r"^mirverify: (\d+) functions? checked, (\d+) skipped; (\d+) pass runs? compared, (\d+) undecided"
    r", (\d+) only tested",
    re.M,
)


@dataclass(frozen=True)
class Problem:
    kind: str  # finding, known, crash, changed, skipped or undecided
    pass_name: str
    cause: str  # The check, or the reason.
    detail: str = ""


@dataclass
class Observation:
    command: str  # Reproduces it.
    compiled: bool = False
    has_no_function: bool = False
    checked: int = 0
    skipped: int = 0
    compared: int = 0
    undecided: int = 0
    tested: int = 0
    problems: list[Problem] = field(default_factory=list)


def findings_in(output: str) -> list[Problem]:
    return [Problem("finding", m[1], m[2], m[0]) for m in FINDING.finditer(output)]


@cache
def known_bugs() -> list[dict[str, str]]:
    with (TOP / "testsuite/known-bugs.tsv").open() as table:
        return list(csv.DictReader(table, delimiter="\t"))


def settled(finding: Problem, compiler: Compiler, source: Path, flags: str) -> Problem:
    """The finding, or a known bug in its place if it has been shown to be GCC's fault."""
    facts = {
        "compiler": compiler.name,
        "pass": finding.pass_name,
        "check": finding.cause,
        "source": source.name,
        "flags": flags,
        "warning": finding.detail,
    }
    for bug in known_bugs():
        if all(fnmatchcase(fact, bug[column]) for column, fact in facts.items()):
            return Problem("known", finding.pass_name, bug["bug"], finding.detail)
    return finding


def settle_all(output: str, compiler: Compiler, source: Path, flags: str) -> list[Problem]:
    """Every finding. What later passes do to a function that a known bug has broken is put down
    to that bug."""
    problems: list[Problem] = []
    for function in FUNCTION.split(output):
        cause = ""
        for finding in findings_in(function):
            problem = settled(finding, compiler, source, flags)
            cause = cause or (problem.cause if problem.kind == "known" else "")
            problems.append(replace(problem, kind="known", cause=cause) if cause else problem)
    return problems


def gaps_in(output: str) -> list[Problem]:
    """What the plugin's `reasons` setting says was skipped or left undecided."""
    return [
        Problem("crash" if m[4] == CAUGHT_CRASH else m[2], m[3] or "", m[4], f"in {m[1]}")
        for m in REASON.finditer(output)
    ]


def plain_digest(compiler: Compiler, command: list[str], source: Path, folder: Path) -> str:
    """A digest of the assembly from a compile without the plugin, or "" if that fails or is slow.
    Answers are cached, since tuning a rule means running the same sample again."""
    key = digest("\0".join([compiler.identity, *command]).encode() + source.read_bytes())

    def compile_plainly() -> str:
        plain = run([*command, "-o", "out.s"], folder, SECONDS)
        if plain.status == 0 and plain.cpu_seconds < QUICK_SECONDS and (folder / "out.s").exists():
            return digest((folder / "out.s").read_bytes())
        return ""

    return remembered("assembly", key, compile_plainly)


def crash_of(outcome: Outcome) -> Problem:
    if outcome.timed_out:
        return Problem("crash", "", f"no end after {SECONDS} s")
    during = re.search(r"during \w+ pass: (\S+)", outcome.output)
    error = re.search(r"error: (.*)", outcome.output)
    cause = error[1] if error else f"status {outcome.status}"
    return Problem("crash", during[1] if during else "", cause)


def observe(
    compiler: Compiler,
    source: Path,
    flags: Sequence[str],
    settings: Sequence[str] = (),
    against_plain: bool = True,
) -> Observation:
    """A source that the plain compiler does not take either comes back as not `compiled`."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # The assembly must not depend on the scratch folder, the time or chance.
        repeatable = ["-frandom-seed=0", "-fdebug-prefix-map=/proc/self/cwd=."]
        plain = ["env", "PWD=/proc/self/cwd", "SOURCE_DATE_EPOCH=0"]
        plain += [*compiler.driver, *repeatable, *flags, "-S", str(source)]
        plugin = compiler.plugin_flags("stats", "reasons", *settings)
        result = Observation(
            spelled([*compiler.driver, *flags, "-S", source, "-o/dev/null", *plugin])
        )

        outcome = run([*plain, *plugin, "-o", "out.s"], folder, SECONDS)
        stats = STATS.search(outcome.output)
        if outcome.status != 0 or not stats:
            if plain_digest(compiler, plain, source, folder):
                result.compiled = True
                result.problems.append(crash_of(outcome))
            return result

        counts = map(int, stats.groups())
        result.checked, result.skipped, result.compared, result.undecided, result.tested = counts
        result.compiled = result.checked + result.skipped > 0
        result.has_no_function = not result.compiled
        result.problems = settle_all(outcome.output, compiler, source, " ".join(flags))
        result.problems += gaps_in(outcome.output)
        if result.compiled and against_plain:
            observed = digest(PLUGIN_LIST.sub(b"", (folder / "out.s").read_bytes()))
            expected = plain_digest(compiler, plain, source, folder)
            result.compiled = bool(expected)
            if expected and observed != expected:
                # GCC's own output for a few sources differs from run to run. They are left out.
                run([*plain, "-o", "out.s"], folder, SECONDS)
                result.compiled = digest((folder / "out.s").read_bytes()) == expected
                if result.compiled:
                    result.problems.append(Problem("changed", "", "the assembly differs"))
        return result
