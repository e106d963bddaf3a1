"""The body that Outlook puts inside `winmail.dat`, which is the mail's own, though it travels as a file."""

import re
from dataclasses import replace

from rapidfuzz import fuzz

from pipeline.core.errors import Permanent
from pipeline.core.settings.ingestion import IngestionSettings
from pipeline.mail.body.splitting import Body
from pipeline.mail.fields import read_sender
from pipeline.mail.letter import Letter
from pipeline.mail.outlook.mapi import to_letter
from pipeline.mail.outlook.tnef import SIGNATURE, read_tnef

#: The declared type of a `winmail.dat` whose body was read with the mail. Any other is a mail that was passed on.
OWN_TYPE = "application/ms-tnef; part-of-mail"

_COMPARED, _SAME = 3000, 85


def unwrap(letter: Letter, limits: IngestionSettings) -> Letter | None:
    """The mail inside the letter's own `winmail.dat`, which is marked as such among its attachments."""
    place = next((at for at, each in enumerate(letter.attachments) if each.data.startswith(SIGNATURE)), None)
    if place is None:
        return None
    try:
        inner = to_letter(read_tnef(letter.attachments[place].data, limits.max_tnef_values), limits)
    except Permanent:
        # Validation reports it, as a file that failed.
        return None
    carrier, author = read_sender(letter.headers).address, read_sender(inner.headers).address
    if carrier and author and author != carrier:
        return None
    letter.attachments[place] = replace(letter.attachments[place], declared_type=OWN_TYPE)
    return inner


def merged(outer: Body, inner: Body) -> Body:
    """The outer body is most often empty or a plain copy, but a gateway or a person may have written it."""
    ours, theirs = _words(outer.text), _words(inner.text)
    if ours in theirs or fuzz.ratio(ours[:_COMPARED], theirs[:_COMPARED]) >= _SAME:
        text = inner.text or outer.text
    else:
        text = outer.text if theirs in ours else f"{outer.text}\n\n{inner.text}"
    signature = "\n\n".join(dict.fromkeys(filter(None, (inner.signature, outer.signature))))
    forwards = max(inner.forwards, outer.forwards, key=len)
    defects, afterwords = (*outer.defects, *inner.defects), (*outer.afterwords, *inner.afterwords)
    return Body(text, signature, inner.quoted or outer.quoted, forwards, defects, afterwords)


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"\w+", text.lower()), ""])
