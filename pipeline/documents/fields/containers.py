"""Reads the numbers of shipping containers."""

import re

from pipeline.documents.fields.check_digits import is_container
from pipeline.documents.fields.draft import Draft
from pipeline.documents.fields.paper import Paper
from pipeline.documents.layout import Span, phrase_key
from pipeline.documents.purposes import Purpose

_NUMBER = re.compile(r"(?<![A-Za-z\d-])[A-Z]{3}U[ -]?[0-9]{3} ?[0-9]{3}[ -]?[0-9](?![A-Za-z\d])")


def read_containers(paper: Paper, draft: Draft) -> None:
    if not _NUMBER.search(paper.text):
        return
    # A carrier starts the numbers of its bills and bookings with the same four letters.
    labels = paper.form.labels(*Purpose.CARRIAGE.labels("number", "name"), "number:booking")
    others = [span.text for label in labels if (span := paper.form.identifier_of(label))]
    taken = {phrase_key(text).upper() for text in (*others, draft.text_of("number") or "")}
    found: dict[str, Span] = {}
    for cell in paper.layout.cells():
        for match in _NUMBER.finditer(cell.text):
            if (number := phrase_key(match[0]).upper()) not in taken:
                found.setdefault(number, Span(cell, *match.span()))
    if found:
        draft.fields["containers"] = next(iter(found.values())).value(", ".join(found))
        faults = [f"The check digit of container {number} is wrong." for number in found if not is_container(number)]
        draft.judge("container_check_digit", faults)
