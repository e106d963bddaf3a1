"""Keeps an inbox's suggestions current. It polls, which works on network and synced folders too."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from pipeline.corpus.api import Corpus, Outcome
from pipeline.corpus.proposing.stamping import Stamped
from pipeline.corpus.storage.folder import INBOX, STATE, is_markdown
from pipeline.corpus.storage.journal import AUDIT
from pipeline.review.triage import discard_rules

#: Flags lapse and discards fall due with no file changing.
_ROUND_SECONDS = 3600

_Sight = dict[str, tuple[int, int]]


@dataclass(frozen=True)
class Round:
    proposed: Stamped
    applied: Outcome
    purged: Outcome


class Watcher:
    def __init__(
        self, corpus: Corpus, *, apply: bool = False, eager: bool = True, clock: Callable[[], float] = time.monotonic
    ) -> None:
        """Unless `eager`, a decision changes no other capture's suggestion before the hourly round."""
        self._corpus, self._apply, self._eager, self._clock = corpus, apply, eager, clock
        self._last_seen: _Sight | None = None
        self._handled: _Sight | None = None
        self._handled_at = clock()

    def look(self) -> Round | None:
        """Acts once what has changed is the same at two looks, since a file may still be being written."""
        seen, before = self._see(), self._last_seen
        self._last_seen = seen
        is_due = self._clock() - self._handled_at >= _ROUND_SECONDS
        if before is None or (seen == self._handled and not is_due):
            return None
        moving = {path for path in seen if seen[path] != before.get(path)}
        settled = {path: state for path, state in seen.items() if path not in moving}
        if (settled == self._handled and not is_due) or any(not path.startswith(INBOX) for path in moving):
            return None
        only = set(settled) if moving else None
        if not (self._eager or is_due or self._handled is None):
            changed = {path for path, state in settled.items() if self._handled.get(path) != state}
            # A new roster, rule or asset may bear on any capture.
            only = changed if all(map(is_markdown, changed)) else only
        # Set first, so that a bad roster is reported once, and tried again when it changes.
        self._handled, self._handled_at = settled, self._clock()
        if only is not None and not only and not is_due:
            return None
        proposed = self._corpus.propose(only)
        applied = self._corpus.apply_unattended() if self._apply and not moving else Outcome()
        return Round(proposed, applied, self._corpus.purge())

    def _see(self) -> _Sight:
        folder = self._corpus.folder
        seen = {path: (status.st_size, status.st_mtime_ns) for path, status in folder.walk(INBOX)}
        decisions = folder.root / STATE / AUDIT if self._eager else None
        for path in (self._corpus.roster_path, folder.root / discard_rules.FILE_NAME, decisions):
            with suppress(OSError):
                if path:
                    seen[str(path)] = (path.stat().st_size, path.stat().st_mtime_ns)
        return seen
