# SPDX-License-Identifier: GPL-3.0-or-later
"""Answers that do not depend on the plugin, kept from one run to the next."""

import hashlib
import tempfile
from collections.abc import Callable
from pathlib import Path

from outside import CACHE


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def remembered(folder: str, key: str, compute: Callable[[], str]) -> str:
    """What `compute` gave for this key, which is a digest of all that it depends on."""
    entry = CACHE / folder / key[:2] / key[2:]
    if entry.exists():
        return entry.read_text()
    answer = compute()
    entry.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=entry.parent, delete=False) as partial:
        partial.write(answer)
    Path(partial.name).rename(entry)
    return answer
