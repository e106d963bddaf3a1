"""Gathers the bank accounts into which a bill, or the mail that brings it, may ask to be paid."""

import re
from collections.abc import Iterable, Sequence

from pipeline.core.references import key_of, tidy
from pipeline.documents.fields.bank_accounts import NUMBER_FIELDS, accounts_among, accounts_in, is_same_account
from pipeline.documents.fields.check_digits import is_iban, looks_like_an_iban
from pipeline.documents.layout import lay_out
from pipeline.documents.purposes import BILLS, purpose_of
from pipeline.item.content import Content
from pipeline.item.dossier import Document, Dossier

#: A cell of a layout holds only so much, so a paragraph is broken into lines.
_LONG_LINE = re.compile(r"(?m)([^\n]{200,400}?[^\d\s] )(?=[^\d\s][^\n]{100})|([^\n]{550})")
_DIGITS = re.compile(r"\d\D{0,3}\d\D{0,3}\d\D{0,3}\d\D{0,3}\d")


def accounts_of(own: Sequence[Document], dossier: Dossier) -> set[str]:
    """`own` are the bill's documents.

    Every IBAN counts, whatever the words beside it: "your account" may name the one that is debited, and may as well
    be followed by the one to pay into.
    """
    # The signature under a forwarded mail is the forwarder's.
    signatures = [each.signature for each in dossier.forwards if each.sender == dossier.author]
    texts = [dossier.message.subject, "\n".join([dossier.new_text, *(signatures or [dossier.message.signature])])]
    found = set[str]().union(*map(_in_text, texts))
    stated: set[str] = set()
    others = [each for each in dossier.attachments if each not in own and not _is_anothers(each, own)]
    for document in (*own, *others):
        in_fields = accounts_among(document.fields.items())
        stated |= in_fields
        # A person's word on its account stands.
        if not (document.is_by_hand and in_fields):
            found |= _in_document(document)
    numbers = {key_of(each.fields.get(name, "")) for each in dossier.documents for name in NUMBER_FIELDS}
    return _distinct(stated | (found - numbers))


def not_among(accounts: Iterable[str], accepted: Sequence[str]) -> set[str]:
    return {each for each in accounts if each and not any(is_same_account(each, known) for known in accepted)}


def is_mistyped(account: str) -> bool:
    """Whether it is meant as an IBAN, and fails the check."""
    return len(account) >= 15 and looks_like_an_iban(account) and not is_iban(account)


def _is_anothers(document: Document, own: Sequence[Document]) -> bool:
    """A clerk may pass on several suppliers' invoices together, and a forwarder sends the shipper's papers."""
    if not any(purpose_of(each.type) in BILLS for each in own):
        return document.type not in (None, "other")
    if purpose_of(document.type) not in BILLS:
        return False
    for name in ("issuer_tax_id", "issuer"):
        theirs, ours = key_of(document.fields.get(name, "")), {key_of(each.fields.get(name, "")) for each in own} - {""}
        if theirs and ours:
            return theirs not in ours
    return False


def _in_document(document: Document) -> set[str]:
    content = document.content
    if content is None or not document.text:
        return set()
    if content.pages:
        return accounts_in(lay_out(content))
    # One value of an XML file is no label of the next.
    return _in_text(content.text.replace("\n", "\n" * 12) if content.xml else content.text)


def _in_text(text: str) -> set[str]:
    if not _DIGITS.search(text := tidy(text)):
        return set()
    return accounts_in(lay_out(Content(_LONG_LINE.sub("\\g<0>\n", text))))


def _distinct(accounts: set[str]) -> set[str]:
    """Each in its fullest form: as an IBAN, or else with its bank's code."""
    kept: list[str] = []
    for account in sorted(accounts, key=lambda each: (not looks_like_an_iban(each), "/" not in each, each))[:200]:
        kept += not_among([account], kept)
    return set(kept)
