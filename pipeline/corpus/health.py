"""How a corpus has fared, day by day, for charts."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

from pipeline.corpus.listing import Listing
from pipeline.corpus.storage import notes
from pipeline.corpus.storage.audit import Action, Entry, standing, threshold_after
from pipeline.corpus.storage.folder import CorpusFolder
from pipeline.corpus.storage.journal import read_audit
from pipeline.review.triage.suggestion import Provenance
from pipeline.review.triage.tasks import Group

SIZES = "sizes.jsonl"
_SETTLING = (Action.FILE, Action.MERGE, Action.DISCARD)


@dataclass(frozen=True)
class Size:
    day: date
    waiting: dict[Group, int]


@dataclass(frozen=True)
class CorpusDay:
    day: date
    #: At the day's end.
    waiting: dict[Group, int]
    #: The captures that left the inbox.
    settled: dict[Provenance, int]
    #: Suggestions that a person looked at singly.
    agreed: int
    overridden: int
    threshold: float


def record(folder: CorpusFolder, listing: Listing, today: date) -> None:
    sizes = notes.read(folder, SIZES, Size)
    if not sizes or sizes[-1].waiting != _counts(listing):
        notes.write(folder, SIZES, [*(size for size in sizes if size.day != today), Size(today, _counts(listing))])


def history(folder: CorpusFolder, listing: Listing, today: date, days: int) -> list[CorpusDay]:
    """Oldest first, with no gaps, from the first day of which anything is known."""
    sizes = {size.day: size.waiting for size in notes.read(folder, SIZES, Size)} | {today: _counts(listing)}
    by_day: dict[date, list[Entry]] = defaultdict(list)
    for entry in (entries := standing(read_audit(folder))):
        by_day[entry.at.date()].append(entry)
    found = []
    for day in (today - timedelta(days=back) for back in reversed(range(days))):
        if known := [each for each in sizes if each <= day]:
            settled = Counter(entry.provenance for entry in by_day[day] if entry.action in _SETTLING)
            found.append(
                CorpusDay(
                    day,
                    sizes[max(known)],
                    {provenance: settled[provenance] for provenance in Provenance},
                    sum(entry.provenance is Provenance.CONFIRMED and not entry.bulk for entry in by_day[day]),
                    sum(entry.override for entry in by_day[day]),
                    threshold_after([entry for entry in entries if entry.at.date() <= day])[0].value,
                )
            )
    return found


def _counts(listing: Listing) -> dict[Group, int]:
    return {group: len(items) for group, items in listing.groups.items()}
