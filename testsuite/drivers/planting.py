# SPDX-License-Identifier: GPL-3.0-or-later
"""Plants one fault in one program, and finds out whether it matters and whether it is caught.

Where faults fit and whether they change behaviour do not depend on the plugin, and are cached.
"""

import json
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import outside
import sources
from cache import digest, remembered
from compilers import Compiler
from execution import link_and_run
from observation import SECONDS, findings_in, gaps_in
from outside import CACHE, TOP, Unavailable
from processes import Outcome, run, spelled

PROGRAMS = TOP / "testsuite/mirverify.inject/programs"
LONG_FUNCTION_INSNS = 200
# These show only in this program, which has the value that sets them off. `prove` may catch them.
RARE_KINDS = ("rare-product", "rare-square")
RARE_PROGRAM = PROGRAMS / "rare-values.c"
SLOW_SECONDS = 0.3
# A damaged program no longer ends if it runs this many times as long as the sound one.
SLOWDOWN = 5
LEAST_RUN_SECONDS = 0.15


@dataclass(frozen=True)
class Fault:
    kind: str
    pass_name: str
    function: str
    seed: int
    is_early: bool  # Whether the pass runs before allocation.

    @property
    def range_setting(self) -> str:
        return "from=expand" if self.is_early else "from=ira"

    def flags(self, compiler: Compiler, *more: str) -> list[str]:
        place = [f"pass={self.pass_name}", f"function={self.function}", f"seed={self.seed}"]
        return compiler.plugin_flags(f"fault={self.kind}", *place, *more, plugin="inject")


@dataclass(frozen=True)
class Score:
    fault: Fault
    in_long_function: bool
    miss: str  # What the plugin did instead of catching it, or the empty string.
    caught_by_gcc: bool
    command: str
    caught_by_solver: bool = False


@dataclass(frozen=True)
class Baseline:
    """What a program does with no fault."""

    output_digest: str
    cpu_seconds: float
    survey: str  # The injector's list of where each fault fits.


def digest_of_files(paths: list[Path]) -> str:
    return digest(b"\0".join(path.read_bytes() for path in sorted(paths)))


@cache
def tools_digest(is_zlib: bool) -> str:
    """Changes when the injector or a program that is run here does."""
    injector = list((TOP / "testsuite/injector").iterdir())
    return digest_of_files([*injector, *PROGRAMS.rglob("zlib-round-trip.c" if is_zlib else "*.h")])


@cache
def quick_link_flags(compiler: Compiler) -> list[str]:
    """gold links in half the time, where there is one that makes working programs."""
    flags = ["-fuse-ld=gold", "-fno-use-linker-plugin", "-s"]
    with tempfile.TemporaryDirectory() as scratch:
        trial = link_and_run(
            compiler, [str(PROGRAMS / "self-checking/memory.c"), *flags], Path(scratch)
        )
    return flags if trial and trial.status == 0 else []


ARCHIVE_LOCK = threading.Lock()


def zlib_archive(compiler: Compiler) -> Path:
    """A sound zlib and a main program. A file that is linked before it replaces its namesake."""
    main = PROGRAMS / "zlib-round-trip.c"
    archive = CACHE / "zlib" / f"{digest(compiler.identity.encode() + main.read_bytes())}.a"
    with ARCHIVE_LOCK:
        if archive.exists():
            return archive
        archive.parent.mkdir(parents=True, exist_ok=True)
        files = [path for path in sources.zlib_files() if not path.name.startswith("gz")]
        flags = [
            "-O1",
            "-w",
            "-DMY_ZCALLOC",
            f"-I{outside.gcc_source()}/zlib",
            *sources.leniency(compiler, main),
        ]
        with tempfile.TemporaryDirectory(dir=archive.parent) as scratch:
            folder = Path(scratch)
            built = run([*compiler.driver, *flags, "-c", main, *files], folder)
            archiver = compiler.ask("-print-prog-name=ar")
            if built.status == 0:
                built = run([archiver, "rcs", "new.a", *sorted(folder.glob("*.o"))], folder)
            if built.status != 0:
                raise Unavailable(f"zlib does not build for {compiler.name}: {built.output}")
            (folder / "new.a").rename(archive)
    return archive


def miss_of(fault: Fault, verified: Outcome) -> str:
    if verified.status != 0:
        return "crashed"
    findings = findings_in(verified.output)
    if findings:
        blamed = findings[0].pass_name
        return "" if blamed == fault.pass_name else f"blamed {blamed}"
    gaps = [gap for gap in gaps_in(verified.output) if gap.pass_name == fault.pass_name]
    gaps += [gap for gap in gaps_in(verified.output) if gap.kind in ("skipped", "crash")]
    return f"{gaps[0].kind}: {gaps[0].cause}" if gaps else "silent"


@dataclass(frozen=True)
class Subject:
    """One program, or one file of zlib, under one set of flags, in a scratch folder."""

    compiler: Compiler
    source: sources.Source
    is_zlib: bool
    folder: Path

    @property
    def command(self) -> list[str]:
        return [*self.compiler.driver, *self.source.flags, "-S", str(self.source.path)]

    def compile(self, *flags: str) -> Outcome:
        return run([*self.command, *flags, "-o", "out.s"], self.folder, SECONDS)

    def behaviour(self, seconds: float) -> Outcome | None:
        rest = ["-umain", str(zlib_archive(self.compiler))] if self.is_zlib else []
        inputs = ["out.s", *rest, *quick_link_flags(self.compiler)]
        return link_and_run(self.compiler, inputs, self.folder, seconds)

    def recall(self, question: str, compute: Callable[[], str]) -> str:
        facts = [self.compiler.identity, tools_digest(self.is_zlib), *self.source.flags]
        key = digest("\0".join([*facts, question]).encode() + self.source.path.read_bytes())
        return remembered("faults", key, compute)

    def measure_baseline(self) -> str:
        if not self.is_zlib and self.compile().cpu_seconds > SLOW_SECONDS:
            return ""
        least = LONG_FUNCTION_INSNS if self.is_zlib else 0
        survey = self.compile(*self.compiler.plugin_flags(f"survey={least}", plugin="inject"))
        sound = self.behaviour(SLOW_SECONDS) if survey.status == 0 else None
        if not sound or sound.status != 0:
            return ""
        # A program that prints addresses or times differs from itself.
        again = self.behaviour(SLOW_SECONDS) if sound.output else sound
        if not again or again.output != sound.output:
            return ""
        return json.dumps([digest(sound.output.encode()), sound.cpu_seconds, survey.output])

    @cached_property
    def baseline(self) -> Baseline | None:
        """None if the program fails, is slow, or varies."""
        text = self.recall("baseline", self.measure_baseline)
        return Baseline(*json.loads(text)) if text else None

    def changes_behaviour(self, fault: Fault, verified: Outcome, sound: Baseline) -> bool:
        if verified.status != 0 and self.compile(*fault.flags(self.compiler)).status != 0:
            return False
        faulty = self.behaviour(max(LEAST_RUN_SECONDS, SLOWDOWN * sound.cpu_seconds))
        return faulty is not None and (
            faulty.status != 0 or digest(faulty.output.encode()) != sound.output_digest
        )

    def is_caught_by_gcc(self, fault: Fault) -> bool:
        def check() -> str:
            checked = self.compile("-fchecking=2", *fault.flags(self.compiler))
            return str(f"during RTL pass: {fault.pass_name}\n" in checked.output)

        return self.recall(f"-fchecking=2 {fault}", check) == str(True)

    def score(self, fault: Fault, sound: Baseline, with_gcc: bool) -> Score | None:
        """None if the fault does not count."""
        verifier = self.compiler.plugin_flags(
            "reasons", fault.range_setting, f"function={fault.function}"
        )
        verify = cache(lambda: self.compile(*verifier, *fault.flags(self.compiler)))
        counts = self.recall(
            str(fault), lambda: str(self.changes_behaviour(fault, verify(), sound))
        )
        if counts != str(True):
            return None
        shown = [*self.command, "-o/dev/null", *verifier, *fault.flags(self.compiler, "verbose")]
        miss = miss_of(fault, verify())
        score = Score(
            fault, self.is_zlib, miss, with_gcc and self.is_caught_by_gcc(fault), spelled(shown)
        )
        return self.prove(score, verifier) if miss and fault.kind in RARE_KINDS else score

    def prove(self, score: Score, verifier: list[str]) -> Score:
        """The score of a fault that the plugin has missed, once `prove` has had its log."""
        with tempfile.TemporaryDirectory(dir=self.folder) as log:
            setting = f"-fplugin-arg-mirverify-log={log}"
            self.compile(*verifier, setting, *score.fault.flags(self.compiler))
            proving = run([self.compiler.tool, "prove", "--jobs=1", log])
        if [each.pass_name for each in findings_in(proving.output)] == [score.fault.pass_name]:
            return replace(score, miss="", caught_by_solver=True)
        return replace(score, miss=f"prove ends with status {proving.status}")
