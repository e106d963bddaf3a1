"""Gathers the bank accounts into which a bill, or the mail that brings it, may ask to be paid."""

import re
from collections.abc import Iterator, Sequence

from pipeline.dossier import Document, Dossier
from pipeline.extraction.fields.check_digits import is_iban
from pipeline.records.keys import groups_of, key_of, tidy

# A lookahead, since the groups run on past one IBAN and may hold the start of the next.
_GROUPS = re.compile(r"(?:\b|(?<=IBAN))(?=([A-Z]{2} ?\d\d[A-Z\d]*(?:[\s.-]{1,2}[A-Z\d]+){0,12}))", re.ASCII)
#: The country, the check digits and the bank's code, after which a group of letters is a word.
_HEAD_LENGTH = 8


def accounts_of(own: Sequence[Document], dossier: Dossier) -> set[str]:
    """`own` are the bill's documents.

    Every IBAN counts, whatever the words beside it: "your account" may name the one that is debited, and may as well
    be followed by the one to pay into.
    """
    # The signature under a forwarded mail is the forwarder's.
    texts = [dossier.message.subject, dossier.new_text, "" if dossier.forwards else dossier.message.signature]
    texts += [document.text for document in dossier.attachments if document.type in (None, "other")]
    accounts = set()
    for document in own:
        stated = _stated_by(document)
        accounts |= stated
        # A person's word on its account stands.
        if not (document.is_by_hand and stated):
            texts.append(document.text)
    return accounts.union(*map(_ibans_in, texts))


def _stated_by(document: Document) -> set[str]:
    fields = document.fields
    written = [fields.get("iban", ""), fields.get("account", ""), *fields.get("other_ibans", "").split(",")]
    return set(map(key_of, written)) - {""}


def _ibans_in(text: str) -> Iterator[str]:
    for found in _GROUPS.finditer(tidy(text).upper()):
        key = ""
        for group in groups_of(found[1]):
            key += group
            if is_iban(key):
                yield key
            # One in 97 runs of prose, such as "be 30 days from the day", would pass the check.
            if group.isalpha() and len(key) > _HEAD_LENGTH:
                break
