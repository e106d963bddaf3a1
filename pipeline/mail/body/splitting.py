"""Sorts a body into new text, signature, quoted history and forwarded mails."""

import re
from dataclasses import dataclass
from datetime import datetime

from pipeline.item.message import Forward
from pipeline.mail.body.answers import UNCLEAR, find_answers
from pipeline.mail.body.hiding import FAINT
from pipeline.mail.body.history import Layers, split_layers
from pipeline.mail.body.html import Coloured, Rendering
from pipeline.mail.body.signature import Signed, name_words, split_signature
from pipeline.mail.fields import ADDRESS, MAX_SUBJECT, Mailbox, read_date


@dataclass(frozen=True)
class Body:
    text: str
    signature: str
    quoted: str
    forwards: tuple[Forward, ...]
    defects: tuple[str, ...]
    afterwords: tuple[str, ...]


def split_body(shown: Rendering, *, subject: str, sender: Mailbox, is_reply: bool, max_forwards: int) -> Body:
    layers = split_layers(shown.text.split("\n"), subject=subject, is_reply=is_reply)
    (own, signature, afterwords), defects = _written(layers, sender, shown.coloured)
    quoted, forwards = layers.quoted, list[Forward]()
    while header := layers.forwarded_header:
        if len(forwards) == max_forwards:
            quoted += layers.forwarded
            defects.append("too_many_forwards")
            break
        author, about = _author(header.fields.get("from", "")), header.fields.get("subject", "")[:MAX_SUBJECT]
        layers = split_layers(layers.forwarded, subject=about, is_reply=False)
        (words, signed, under), doubts = _written(layers, author)
        sent_at = _shown_date(header.fields.get("sent") or header.fields.get("date", ""))
        forwards.append(Forward(author.address, about, words, sent_at, signed, under))
        quoted += layers.quoted
        defects += doubts
    # A mail that was written in a dark theme has such words too, so they can be neither believed nor left out.
    new = " ".join(" ".join([own, *(each.text for each in forwards)]).split()) if shown.faint else ""
    if any(each in new for each in shown.faint):
        defects.append(FAINT)
    return Body(own, signature, "\n".join(quoted).strip("\n"), tuple(forwards), tuple(defects), afterwords)


def _written(layers: Layers, author: Mailbox, coloured: Coloured | None = None) -> tuple[Signed, list[str]]:
    """One author's new text and signature, and what is in doubt about them."""
    text, signature, afterwords = split_signature(layers.own, name_words(author.name, author.address))
    answers = find_answers(layers, text, author, coloured)
    defects = [answers.defect, UNCLEAR if layers.is_unclear else None]
    return Signed("\n\n".join(filter(None, [text, *answers.texts])), signature, afterwords), list(filter(None, defects))


def _author(value: str) -> Mailbox:
    """The address in brackets counts, since a display name can be made to look like one."""
    bracketed = re.findall(r"[<\[](?:mailto:)? ?([^<>\[\]\s]+@[^<>\[\]\s]+)", value)
    found = ADDRESS.search(bracketed[-1] if bracketed else value)
    return Mailbox(found[0].lower() if found else None, re.split(r"[<\[]", value)[0].strip('" '))


def _shown_date(value: str) -> datetime | None:
    """A date as a program shows it to people. One whose day and month could be swapped is not read."""
    if found := re.match(r"(\d{4}) ?[-/年.] ?(\d\d?) ?[-/月.] ?(\d\d?)", value):
        year, month, day = found.groups()
    elif found := re.search(r"\b(\d\d?)\.(\d\d?)\.(\d{4})", value):
        day, month, year = found.groups()
    else:
        return read_date(re.sub(r"^[A-Za-z]+day,? |,? at\b|,", " ", value))
    clock = re.search(r"(\d\d?):(\d\d)", value)
    hour, minute = clock.groups() if clock else ("0", "00")
    return read_date(f"{year}-{month:0>2}-{day:0>2}T{hour:0>2}:{minute}")
