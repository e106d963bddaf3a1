"""Sorts a body into new text, signature, quoted history and forwarded mails."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from pipeline.ingestion.body.history import split_layers
from pipeline.ingestion.body.intros import copied_header, next_written
from pipeline.ingestion.body.signature import name_words, split_signature
from pipeline.ingestion.fields import ADDRESS, MAX_SUBJECT, Mailbox, read_date
from pipeline.ingestion.message import Forward
from pipeline.ingestion.vocabulary import quoting


@dataclass(frozen=True)
class Body:
    text: str
    signature: str
    quoted: str
    forwards: tuple[Forward, ...]
    defects: tuple[str, ...]


def split_body(text: str, *, subject: str, sender: Mailbox, is_reply: bool, max_forwards: int) -> Body:
    layers = split_layers(text.split("\n"), subject=subject, is_reply=is_reply)
    own, signature = split_signature(layers.own, name_words(sender.name, sender.address))
    if layers.unmarked and quoting.ANSWERS_INSIDE.search(own[:2000]):
        own = "\n\n".join([own, *_answers_inside(layers.unmarked, sender)])
    quoted, forwards = layers.quoted, list[Forward]()
    while header := layers.forwarded_header:
        if len(forwards) == max_forwards:
            quoted += layers.forwarded
            break
        author, about = _author(header.fields.get("from", "")), header.fields.get("subject", "")[:MAX_SUBJECT]
        layers = split_layers(layers.forwarded, subject=about, is_reply=False)
        words, _ = split_signature(layers.own, name_words(author.name, author.address))
        sent_at = _shown_date(header.fields.get("sent") or header.fields.get("date", ""))
        forwards.append(Forward(author.address, about, words, sent_at))
        quoted += layers.quoted
    defects = ("too_many_forwards",) if header else ()
    return Body(own, signature, "\n".join(quoted).strip("\n"), tuple(forwards), defects)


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


def _answers_inside(history: Sequence[str], sender: Mailbox) -> list[str]:
    """Outlook marks no quote, so people mark their answers in it: with their name, their initials or an arrow."""
    names = re.findall(r"[^\W\d_]+", sender.name)[:4]
    tags = [*names, " ".join(names), "".join(name[0] for name in names)] if names else []
    tag = "|".join(re.escape(each) for each in tags if len(each) > 1) or "(?!)"
    answer = re.compile(rf"(?:[\[(<](?:{tag})[\])>]:?|^\s*(?:(?:{tag}) ?[:：>]|{quoting.ANSWER_MARK}))\s*(\S.*)", re.I)
    # Only the latest mail of the history is answered now: marks further down are from earlier rounds.
    start = copied_header(history, 0).end or copied_header(history, next_written(history, 1)).end or 1
    latest = split_layers(history[start:], subject="", is_reply=True).own
    return [found[1] for line in latest if (found := answer.search(line))]
