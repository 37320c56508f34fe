# SPDX-License-Identifier: GPL-3.0-or-later
"""Running commands under limits, several at a time, and measuring what they cost."""

import math
import os
import select
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
Command = Sequence[str | Path]

OUTPUT_LIMIT = 64 << 20  # Some test programs draw megabytes of ordinary warnings.
FILE_LIMIT = 256 << 20
TIMEOUT_STATUS = 124


@dataclass(frozen=True)
class Outcome:
    status: int
    output: str  # Standard output and standard error together.
    cpu_seconds: float
    peak_kilobytes: int
    timed_out: bool


def stop_after(process: subprocess.Popen[bytes], seconds: float) -> None:
    """Waits for a process, and kills it once it has had this much CPU time or has long been idle."""
    deadline = time.monotonic() + 30
    with os.fdopen(os.pidfd_open(process.pid)) as ending:
        while not select.select([ending], [], [], seconds / 4)[0]:
            fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
            used = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
            if used >= seconds or time.monotonic() > deadline:
                os.kill(process.pid, signal.SIGKILL)
                return


def run(
    command: Command, folder: Path | None = None, seconds: float = 60, megabytes: int = 4096
) -> Outcome:
    """Runs a command with no input. `seconds` limits CPU time, which a busy machine does not
    stretch; a far longer limit on elapsed time ends a command that only waits. A limit under a second
    covers only the command's first process."""
    limits = [f"--cpu={math.ceil(seconds)}", f"--as={megabytes << 20}", f"--fsize={FILE_LIMIT}"]
    timeout = ["timeout", "-k", "5", str(30 * seconds)] if seconds >= 1 else []
    environment = {name: value for name, value in os.environ.items() if name != "MIRVERIFY"}
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen(
            [*timeout, "prlimit", *limits, "--core=0", *command],
            cwd=folder,
            env=environment | {"LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        ) as process:
            if not timeout:
                stop_after(process, seconds)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read(OUTPUT_LIMIT).decode(errors="replace")
    used = usage.ru_utime + usage.ru_stime
    timed_out = process.returncode == TIMEOUT_STATUS or (
        process.returncode != 0 and used >= 0.95 * seconds
    )
    return Outcome(process.returncode, text, used, usage.ru_maxrss, timed_out)


def spelled(command: Command) -> str:
    """The command as a shell would need it."""
    return shlex.join(str(word) for word in command)


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], jobs: int
) -> Iterator[Result]:
    """Yields results in the order of the items, so that a seeded run does not depend on `jobs`.
    The items may be endless: only a few are taken ahead of the results."""
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(jobs) as pool:
        try:
            for item in items:
                pending.append(pool.submit(work, item))
                if len(pending) > 8 * (jobs - 1):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()


class Progress:
    """Shows a line on standard error, but not too often."""

    def __init__(self, interval: float = 20) -> None:
        self.interval = interval
        self.shown = time.monotonic()

    def show(self, line: str) -> None:
        if time.monotonic() - self.shown >= self.interval:
            self.shown = time.monotonic()
            print(f"... {line}", file=sys.stderr, flush=True)
