"""The bank accounts that the business's own records give for their parties."""

import re
from collections.abc import Iterator, Mapping, Sequence

from handlers.kit import roles
from pipeline.core.references import key_of
from pipeline.documents.fields.check_digits import looks_like_an_iban
from pipeline.records.anchoring.family import Families, Node
from pipeline.records.standing import is_standing

_WHOSE = r"(?:SUPPLIER|VENDOR|PAYEE)?S?"
_ACCOUNT = re.compile(rf"{_WHOSE}(?:BANK)?(?:IBAN|BANKACC(?:OUN)?TS?|BANKDETAILS)(?:NO|NR|NUMBER)?")
_BANK_CODE = re.compile(rf"{_WHOSE}(?:BANK)?(?:SORTCODE|ROUTING|BSB|BLZ|BANKCODE)(?:NO|NR|NUMBER)?")
#: Without a bank's code beside it, this is as often our number as their customer.
_NUMBER = re.compile(r"ACC(?:OUN)?T(?:NO|NR|NUMBER)?")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?:[ -]?[A-Z\d]{4}){2,7}(?:[ -]?[A-Z\d]{1,3}\b)?")
_CODE_AND_NUMBER = re.compile(r"\D*(\d\d[ -]\d\d[ -]\d\d|\d{3}-\d{3}|\d{5,9})\D+(\d[\d ]{4,})\D*")


def of_bill(families: Families, party_to: Sequence[int], sender: str | None) -> tuple[Node, list[str]] | None:
    """The nearest record that gives any, with its accounts: the bill's, one above it, or its sender's standing one."""
    theirs = [node for node in families if is_standing(node.attributes) and families.lists(node.id, sender)]
    for node in (*(families[each] for each in party_to), *theirs):
        if accounts := list(_accounts_in(node.attributes)):
            return node, accounts
    return None


def is_payee(families: Families, holder: Node, sender: str | None) -> bool:
    """Whether its accounts are surely the sender's: who is its first party, has that one's role, or supplies it."""
    parties = families.parties(holder.id)
    theirs = {*roles.SUPPLIER, *(first.role for first in parties[:1])} - {None}
    return not sender or any(each.covers(sender) for each in parties if each is parties[0] or each.role in theirs)


def _accounts_in(attributes: Mapping[str, str]) -> Iterator[str]:
    """As `accounts_in` gives a document's. Digits that cannot be read equal no account, and so hold a bill."""
    cells = {key_of(title): value for title, value in attributes.items() if re.search(r"\d", value)}
    code = next((key_of(value) for title, value in cells.items() if _BANK_CODE.fullmatch(title)), "")
    given = [
        value for title, value in cells.items() if _ACCOUNT.fullmatch(title) or (code and _NUMBER.fullmatch(title))
    ]
    for part in (part.upper() for value in given for part in re.split(r"[;\n]", value) if re.search(r"\d", part)):
        if ibans := [key_of(each) for each in _IBAN.findall(part) if looks_like_an_iban(key_of(each))]:
            yield from ibans
        elif not code and (both := _CODE_AND_NUMBER.fullmatch(part)):
            yield f"{key_of(both[1])}/{key_of(both[2])}"
        else:
            # A spreadsheet drops the zero that starts a sort code.
            yield f"{code and code.zfill(6)}/{re.sub(r'[^0-9]', '', part)}".lstrip("/")
