"""What points a capture to each funder or topic, and how far that can be believed."""

from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.corpus.proposing.likeness import Shelf
from pipeline.review.triage.suggestion import Signals

#: A folder is told from the others when it scores this much, and this many times the next.
_LEAST_LIKENESS, _LEAST_LEAD = 0.07, 1.6
#: With no name or domain to go on, the nearest capture must be this alike. A shared word or two gives less.
_LEAST_ALONE = 0.1
#: A long text can share many terms and still score little. It must then lead by more.
_MANY_TERMS, _LEAD_OF_A_LONG_TEXT = 15, 2.2


@dataclass
class Evidence:
    target: str
    name: str
    #: `exact` for the whole name, `partial` for a short one.
    title: str | None = None
    #: The roster's domain that the host is, or is under.
    domain: str | None = None
    is_subdomain: bool = False
    mentions: int = 0
    short_mentions: int = 0
    #: Whether the body names it as a funder, and not in passing.
    is_prominent: bool = False
    is_in_opening: bool = False
    shelf: Shelf | None = None
    #: From 0 to 1: how clearly its folder is the most alike.
    lead: float = 0

    @property
    def is_named(self) -> bool:
        return bool(self.title == "exact" or self.domain or self.mentions)

    @property
    def _is_close(self) -> bool:
        if not self.shelf:
            return False
        return self.shelf.nearest[0].similarity >= _LEAST_ALONE or self.shelf.shared_terms >= _MANY_TERMS

    @property
    def confidence(self) -> float:
        """Only the funder's own site together with its name is sure enough to be applied unseen."""
        in_title, alike = self.title == "exact", self.lead > 0
        if self.domain and in_title:
            return 0.99 if self.mentions and alike else 0.98 if self.mentions or alike else 0.97
        if self.domain and self.mentions:
            return 0.96 if self.title or (alike and self.is_prominent) else 0.89
        if self.domain:
            return 0.8 + 0.04 * bool(self.title or self.short_mentions) + 0.05 * alike
        if in_title:
            return 0.78 + 0.06 * bool(self.mentions) + 0.05 * alike
        if self.mentions > 1 or self.is_prominent:
            return 0.66 + 0.06 * (self.mentions > 1) + 0.04 * bool(self.title) + 0.1 * alike
        if alike and (self.mentions or self._is_close):
            return 0.6 + 0.2 * self.lead + 0.05 * bool(self.mentions or self.title or self.short_mentions)
        if self.mentions and (self.title or self.short_mentions):
            return 0.64
        return 0.55 if self.mentions else 0.3

    @property
    def rationale(self) -> str:
        reasons = []
        if self.title:
            reasons.append(f"the title names {self.name}" + ("" if self.title == "exact" else " in short"))
        if self.mentions:
            reasons.append(f"the text names {'it' if reasons else self.name}")
        if self.domain:
            reasons.append(f"{self.domain} is {'its domain' if reasons else f'the domain of {self.name}'}")
        if self.lead:
            reasons.append(f"it is most like what is filed {'there' if reasons else f'under {self.name}'}")
        *first, last = reasons or [f"the text may mean {self.name}"]
        return f"{', '.join(first)}, and {last}" if first else last

    @property
    def signals(self) -> Signals:
        signals: dict[str, str | float] = {
            "title_match": self.title or "none",
            "domain_match": "none" if not self.domain else "subdomain" if self.is_subdomain else "exact",
            "body_mentions": self.mentions,
        }
        if self.shelf:
            signals["likeness"] = self.shelf.nearest[0].similarity
            if self.shelf.days_apart is not None:
                signals["days_from_nearest"] = self.shelf.days_apart
        return signals


def lead_of(shelves: Sequence[Shelf]) -> float:
    """How clearly the first is ahead: 0 when it is not."""
    if not shelves:
        return 0
    first, second = shelves[0], shelves[1].score if len(shelves) > 1 else 0
    if first.score >= _LEAST_LIKENESS:
        # With no rival, the measure is what unrelated texts share by chance.
        times, needed = first.score / max(second, _LEAST_LIKENESS / 2), _LEAST_LEAD
    elif first.shared_terms >= _MANY_TERMS and second:
        times, needed = first.score / second, _LEAD_OF_A_LONG_TEXT
    else:
        return 0
    return 0 if times < needed else min(1, times / (4 * _LEAST_LEAD))
