"""Reads the bank accounts into which a document asks to be paid, and says when two are the same one."""

import re
from collections.abc import Iterable, Sequence

from pipeline.core.references import key_of
from pipeline.documents.fields.check_digits import looks_like_an_iban
from pipeline.documents.fields.domestic import Domestic, find_domestic
from pipeline.documents.fields.draft import Draft
from pipeline.documents.fields.ibans import find_ibans
from pipeline.documents.fields.paper import Paper
from pipeline.documents.layout import Layout, Span
from pipeline.item.fields import Value

ACCOUNT_FIELDS = ("iban", "other_ibans", "account", "other_accounts")
#: What a document's other long numbers are.
NUMBER_FIELDS = ("number", "order_reference", "invoice_number", "customer_code", "supplier_code", "issuer_tax_id")
_SHORTEST_PART, _MOST_ACCOUNTS = 5, 50


def read_accounts(paper: Paper, draft: Draft) -> None:
    found = list(find_ibans(paper.layout))
    ibans = list(dict.fromkeys(iban.text for iban in found))[:_MOST_ACCOUNTS]
    known = {key_of(draft.text_of(name) or "") for name in NUMBER_FIELDS}
    domestic = [
        account
        for account in find_domestic(paper.layout, [span for iban in found for span in iban.spans])
        if account.number not in known and not any(is_same_account(_key_of(account), iban) for iban in ibans)
    ]
    places = [*((iban.text, iban.spans[0]) for iban in found), *((each.number, each.span) for each in domestic)]
    put_accounts(
        draft, [span.value(text) for text, span in places[: 4 * _MOST_ACCOUNTS] if not _is_the_buyers(paper, span)]
    )


def put_accounts(draft: Draft, accounts: Sequence[Value]) -> None:
    distinct = [
        each
        for place, each in enumerate(accounts[:_MOST_ACCOUNTS])
        if all(each.text != one.text for one in accounts[:place])
    ]
    ibans = [account for account in distinct if looks_like_an_iban(account.text)]
    others = [each for each in distinct if not any(is_same_account(each.text, iban.text) for iban in ibans)]
    for first, rest, values in (("iban", "other_ibans", ibans), ("account", "other_accounts", others)):
        if values:
            draft.fields[first] = values[0]
        if len(values) > 1:
            draft.fields[rest] = Value(", ".join(value.text for value in values[1:]), values[1].page, values[1].box)


def accounts_in(layout: Layout) -> set[str]:
    """Each as an IBAN, as `BANK CODE/NUMBER`, or as a number alone."""
    ibans = list(find_ibans(layout))
    domestic = find_domestic(layout, [span for iban in ibans for span in iban.spans])
    return {*(iban.text for iban in ibans), *map(_key_of, domestic)}


def accounts_among(fields: Iterable[tuple[str, str]]) -> set[str]:
    return {key_of(part) for name, text in fields if name in ACCOUNT_FIELDS for part in text.split(",")} - {""}


def is_same_account(account: str, known: str) -> bool:
    """Whether nothing tells an account from a known one. An IBAN holds its domestic number and its bank's code."""
    if account == known:
        return True
    (code, number), (known_code, known_number) = _parts(account), _parts(known)
    if looks_like_an_iban(known):
        is_long = len(number) >= _SHORTEST_PART
        return not looks_like_an_iban(account) and is_long and number in known[4:] and code in known[4:]
    if looks_like_an_iban(account):
        # A number alone may be the end of an IBAN at any bank.
        is_whole = len(known_code + known_number) >= 12
        return is_whole and known_number in account[4:] and known_code in account[4:]
    if number == known_number:
        return bool(number) and (code == known_code or not (code and known_code))
    return account.replace("/", "") == known.replace("/", "")


def _parts(account: str) -> tuple[str, str]:
    code, _, number = account.rpartition("/")
    return code, re.sub(r"^[A-Z]{0,4}0*", "", number)


def _key_of(account: Domestic) -> str:
    return f"{account.bank_code}/{account.number}".lstrip("/")


def _is_the_buyers(paper: Paper, span: Span) -> bool:
    """A notice of direct debit quotes the account from which the money is taken."""
    cell = span.cell
    near = [cell, *paper.layout.left_of(cell)[:1], *filter(None, [paper.layout.above(cell, reach=1)])]
    return any("debited" in label.kinds for other in near for label in paper.form.labels_in(other))
