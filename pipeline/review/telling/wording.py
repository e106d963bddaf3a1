"""What people are told. It has references, dates and links, and never a mail's subject or words."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from urllib.parse import urlencode

from sqlalchemy import Connection

from pipeline.core.settings.subscribers import DIGEST, FRAUD, WAITING
from pipeline.decisions.delivery.notices import Notice
from pipeline.review import inbox
from pipeline.review.book.attention import Wanted, count_points, open_points

#: The most that are listed of one kind. A link leads to the rest.
LISTED = 10
LONGEST = 80
HEADINGS = {"unanswered": "Unanswered", "late": "Late", "due": "Due", "missing": "Missing a document"}
SIGNS = {
    "bank_details": "it gives other bank details than those on record",
    "look_alike": "its sender's domain imitates a party's",
    "authentication": "its sender failed authentication",
}
_ADVICE = "Nothing that is in doubt has been published. Confirm it by telephone, on a number that you already have."
# What chat services read as markup, a mention or a link: most signs, a sign that starts a word, and `www.`.
_ACTIVE = re.compile(r"[^\w .@/+#-]|(?<![^\W_])[@#_]+|(?<=www)\.", re.IGNORECASE)


@dataclass(frozen=True)
class Text:
    title: str
    body: str

    def as_markdown(self) -> str:
        """Only our own links have `://`, and `inert` has left nothing else that Markdown reads."""
        return re.sub(r"\s(https?://\S+)", r" [Open](\1)", self.body)


def inert(text: str) -> str:
    """A reference or a party may come from a mail. It becomes one short line of plain words."""
    plain = " ".join(_ACTIVE.sub(" ", unicodedata.normalize("NFKC", text)).split())
    return plain if len(plain) <= LONGEST else plain[: LONGEST - 1] + "…"


@dataclass(frozen=True)
class Writer:
    connection: Connection
    #: The console's address, with no slash at its end.
    console: str

    def text_of(self, batch: Sequence[Notice]) -> Text:
        name, size = batch[0].name, len(batch)
        if name == DIGEST:
            return self._digest(date.fromisoformat(batch[-1].payload["date"]))
        if name == FRAUD:
            title, page = "Suspected fraud" + (f" in {size} mails" if size > 1 else ""), "/"
        elif name == WAITING:
            title, page = _waiting(size), "/"
        else:
            title, page = f"{HEADINGS[batch[0].payload['kind']]}: {size:,} new", "/attention"
        parts = [self._notice(each) for each in batch[:LISTED]]
        parts += [f"And {size - LISTED:,} more: {self.console}{page}"] if size > LISTED else []
        return Text(f"postroom: {title}", "\n\n".join([*parts, _ADVICE] if name == FRAUD else parts))

    def _notice(self, notice: Notice) -> str:
        reference, payload = notice.anchor.reference if notice.anchor else "", notice.payload
        if not notice.item:
            return self._point(reference, payload["party"], date.fromisoformat(payload["date"]))
        mail = f"A mail about {inert(reference)}" if reference else "A mail about no known record"
        signs = " and ".join(SIGNS[sign] for sign in payload["signs"].split(",")) if "signs" in payload else ""
        return f"{mail} {f'is held, since {signs}' if signs else 'waits'}.\n{self.console}/items/{notice.item}"

    def _point(self, reference: str, party: str, day: date) -> str:
        facts = ", ".join(filter(None, [inert(reference), inert(party), _day(day)]))
        return f"{facts}\n{self.console}/record?{urlencode({'reference': reference})}"

    def _digest(self, today: date) -> Text:
        """As things stand when it is sent, which after an outage is later than when it was published."""
        waiting, counts = inbox.count_needing_a_person(self.connection), count_points(self.connection, Wanted(today))
        parts = [f"{_waiting(waiting)}.\n{self.console}/"] if waiting else []
        for kind, count in counts.items():
            if count:
                listed = open_points(self.connection, Wanted(today, kind), limit=LISTED)
                parts.append(f"{HEADINGS[kind].upper()} ({count:,})")
                parts += (self._point(each.reference, each.party, each.date) for each in listed)
            if count > LISTED:
                parts.append(f"And {count - LISTED:,} more: {self.console}/attention?kind={kind}")
        figures = ", ".join(f"{count:,} {name}" for name, count in {"waiting": waiting, **counts}.items() if count)
        return Text(f"postroom, {_day(today)}: {figures or 'all clear'}", "\n\n".join(parts) or "Nothing is open.")


def _waiting(mails: int) -> str:
    return f"{mails:,} {'mail waits' if mails == 1 else 'mails wait'} for a person"


def _day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"
