"""Reads an e-invoice exactly, and holds it against the page that it came with."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal

from handlers.kit import DocumentSpec
from pipeline.core.references import key_of
from pipeline.core.settings.documents import Habits
from pipeline.documents.einvoice import EInvoice, codes
from pipeline.documents.fields.arithmetic import CENT
from pipeline.documents.fields.bank_accounts import ACCOUNT_FIELDS, accounts_among, is_same_account, put_accounts
from pipeline.documents.fields.captions import names_carriage
from pipeline.documents.fields.context import Context
from pipeline.documents.fields.draft import Draft
from pipeline.documents.fields.numbers import plain
from pipeline.documents.fields.paper import Paper
from pipeline.documents.fields.price_bases import per_unit
from pipeline.documents.fields.standing import NAMES_NONE, mark_self_billed, read_standing
from pipeline.documents.fields.table import Table
from pipeline.documents.fields.terms import read_terms
from pipeline.documents.layout import lay_out, phrase_key
from pipeline.documents.purposes import Purpose, purpose_of
from pipeline.item.content import Content
from pipeline.item.fields import Value
from pipeline.item.findings import Grade

_AMOUNTS = (
    "subtotal",
    "net",
    "tax",
    "total",
    "amount_due",
    "prepaid",
    "price_base",
    "charges",
    "allowances",
    "carriage",
    "rounding",
    "amount",
    "unit_price",
    "quantity",
)
_DECIMAL = re.compile(r"[+-]?(?:[0-9]{1,18}(?:\.[0-9]{0,12})?|\.[0-9]{1,12})")
_MEANT_AS_ONE = re.compile(r"<(?:\w+:)?(?:CrossIndustry(?:Invoice|Document)\b|(?:Invoice|CreditNote)\s[^>]*:ubl:)")
_DATE = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)")
#: The printed fields that can contradict the XML, and the controls whose doubt makes each one no witness.
_COMPARED = {
    "number": ("number",),
    "total": ("total", "totals_add_up", "number_format", "lines_add_up"),
    "amount_due": ("amount_due", "total", "totals_add_up", "number_format"),
    "currency": ("currency",),
    "issue_date": ("issue_date", "date_format"),
}


def read_structured(einvoice: EInvoice, spec: DocumentSpec) -> Draft:
    draft = Draft(spec)
    faults: list[str] = []
    draft.fields = _values(einvoice.fields, faults)
    draft.lines = [_values(line, faults) for line in einvoice.lines]
    put_accounts(
        draft, [Value(key_of(account).removeprefix("IBAN")) for account in einvoice.accounts if key_of(account)]
    )
    summed = {name: _sum_of(name, texts, faults) for name, texts in einvoice.summed.items()}
    for line in draft.lines:
        _price_one_unit(line)
    read_terms(draft, [_values(term, faults) for term in einvoice.terms])
    carriage = sum((_carriage_in(_values(charge, faults)) for charge in einvoice.charges), Decimal(0))
    if carriage * Decimal(draft.text_of("total") or 1) > 0:
        draft.fields["carriage"] = Value(f"{carriage:f}")
    draft.judge("xml_values", faults)
    _check_amount_due(draft, summed)
    _check_sums(draft)
    if purpose_of(einvoice.type) is Purpose.CREDIT and (draft.text_of("total") or "").startswith("-"):
        # On a page the minus only stresses the credit. In XML it reverses it.
        draft.doubt("sign", "The credit note's total is negative, so it may be a charge.")
    if einvoice.self_billed:
        mark_self_billed(draft, Value("true"))
    if einvoice.corrective and draft.purpose is Purpose.DEMAND and "invoice_number" in draft.fields:
        draft.fields["replaces"] = draft.fields["invoice_number"]
    return draft


def check_standing(einvoice: EInvoice, draft: Draft, context: Context, habits: Habits) -> None:
    """Peppol has no code for a corrected invoice, so only a note may say that it is one."""
    if draft.uses("bill") and any(einvoice.notes):
        noted = Draft(draft.spec)
        read_standing(Paper(lay_out(Content("\n".join(einvoice.notes[:50]))), context, habits), Table(), noted)
        _take_standing(draft, noted)
    if (
        einvoice.corrective
        and draft.purpose is Purpose.DEMAND
        and "replaces" not in draft.fields
        and not draft.has("replaces", Grade.DOUBTED)
    ):
        draft.doubt("replaces", NAMES_NONE)


def compare_with_page(draft: Draft, printed: Draft, paper: Paper) -> None:
    """Where the two agree, the XML's value takes the printed one's page and box."""
    faults = [fault for name in draft.fields if (fault := _disagreement(name, draft, printed, paper))]
    stated, shown = _accounts(draft), _accounts(printed)
    if stated and shown and not _share_accounts(stated, shown):
        faults.append("The page and the XML give different bank accounts.")
    if (
        draft.purpose is Purpose.DEMAND
        and (seen := printed.text_of("amount_due"))
        and not _is_doubted(printed, "amount_due")
    ):
        due = draft.text_of("amount_due") or draft.text_of("total") or seen
        if abs(Decimal(seen) - Decimal(due)) > CENT:
            faults.append(f"The page gives the amount due as {seen}, and the XML as {due}.")
    draft.judge("xml_matches_page", faults)
    _take_standing(draft, printed)
    _take_places(draft.fields, printed.fields)
    if not stated:
        draft.fields |= {name: printed.fields[name] for name in ACCOUNT_FIELDS if name in printed.fields}
    if len(draft.lines) == len(printed.lines):
        for line, printed_line in zip(draft.lines, printed.lines, strict=True):
            _take_places(line, printed_line)


def _take_standing(draft: Draft, printed: Draft) -> None:
    """Many programs write the usual type code whatever the page says."""
    if "self_billed" in printed.fields and "self_billed" not in draft.fields:
        mark_self_billed(draft, printed.fields["self_billed"])
    if "replaces" in draft.fields:
        return
    doubts = [finding for finding in printed.findings if finding.control == "replaces"]
    if "replaces" in printed.fields:
        draft.fields["replaces"] = printed.fields["replaces"]
    elif doubts and "invoice_number" in draft.fields:
        draft.fields["replaces"], doubts = draft.fields["invoice_number"], []
    draft.findings += [finding for finding in doubts if finding not in draft.findings]


def _is_doubted(printed: Draft, name: str) -> bool:
    return any(printed.has(control, Grade.DOUBTED) for control in _COMPARED[name])


def _disagreement(name: str, draft: Draft, printed: Draft, paper: Paper) -> str | None:
    stated, seen = draft.fields[name].text, printed.text_of(name)
    if seen and _same(name, seen, stated):
        return None
    if name == "order_reference":
        # A page names many numbers, so only a second record of ours contradicts the XML's.
        is_witness = seen is not None and paper.context.is_record(seen) and paper.context.is_record(stated)
        is_witness = is_witness and not _is_printed(name, stated, paper)
    else:
        is_witness = name in _COMPARED and name != "amount_due" and not _is_doubted(printed, name)
    if seen and is_witness:
        if name == "total" and _same(name, seen, draft.text_of("amount_due") or stated):
            return None
        return f"The page gives the {name.replace('_', ' ')} as {seen}, and the XML as {stated}."
    if name in ("number", "total") and not _is_printed(name, stated, paper):
        return f"The XML's {name} {stated} is not on the page."
    return None


def _take_places(stated: dict[str, Value], printed: Mapping[str, Value]) -> None:
    for name, value in stated.items():
        if name in printed and _same(name, printed[name].text, value.text):
            stated[name] = replace(printed[name], text=value.text)


def check_other_xml(texts: Sequence[str], found: Sequence[EInvoice], draft: Draft) -> None:
    """A file may hold a second invoice, or one that we cannot read, and other software may pay that one."""
    if len(found) < sum(_MEANT_AS_ONE.search(text, 0, 2000) is not None for text in texts):
        draft.doubt("xml_values", "The file holds an e-invoice whose XML is not well formed.")
    if len({(one.fields.get("number"), one.fields.get("total"), one.accounts) for one in found}) > 1:
        draft.doubt("xml_values", "The file holds more than one e-invoice, and they differ.")


def _values(written: Mapping[str, str], faults: list[str]) -> dict[str, Value]:
    values = {}
    for name, text in written.items():
        if (value := _normal(name, text)) is None:
            faults.append(f"The XML's {name.replace('_', ' ')} “{text[:40]}” is not well formed.")
        else:
            values[name] = Value(value)
    return values


def _normal(name: str, text: str) -> str | None:
    if name in _AMOUNTS:
        return f"{Decimal(text):f}" if _DECIMAL.fullmatch(text) else None
    if name.endswith(("_date", "_until")):
        with suppress(ValueError):
            return date(*map(int, match.groups())).isoformat() if (match := _DATE.match(text)) else None
        return None
    if name == "currency":
        return text.upper() if re.fullmatch(r"[A-Za-z]{3}", text) else None
    return phrase_key(text).upper() if name == "issuer_tax_id" else text


def _sum_of(name: str, texts: Sequence[str], faults: list[str]) -> Decimal:
    wrong = [text for text in texts if not _DECIMAL.fullmatch(text)]
    faults += [f"The XML's {name} “{text[:40]}” is not well formed." for text in wrong]
    return sum((abs(Decimal(text)) for text in texts if text not in wrong), Decimal(0))


def _carriage_in(charge: Mapping[str, Value]) -> Decimal:
    """An allowance on carriage comes off it."""
    texts = {name: value.text for name, value in charge.items()}
    if texts.get("code", "").upper() not in codes.CARRIAGE and not names_carriage(texts.get("reason", "")[:200]):
        return Decimal(texts.get("carriage", 0))
    amount = Decimal(texts.get("amount", 0))
    return amount if texts.get("is_charge", "").lower() in ("true", "1") else -amount


def _price_one_unit(line: dict[str, Value]) -> None:
    base = Decimal(line.pop("price_base", Value("1")).text)
    if base <= 0 or base == 1 or "unit_price" not in line:
        return
    price, quantity, amount = (
        Decimal(line.get(name, Value("0")).text) for name in ("unit_price", "quantity", "amount")
    )
    # Some programs repeat the quantity there, beside the price of one.
    if not amount or abs(quantity * price - amount) > CENT:
        line["unit_price"] = Value(plain(per_unit(price, base)))


def _check_amount_due(draft: Draft, summed: Mapping[str, Decimal]) -> None:
    sums = {name: Decimal(value.text) for name, value in draft.fields.items() if name in _AMOUNTS}
    zero = Decimal(0)
    prepaid, withheld, payments = sums.get("prepaid", zero), summed.get("withheld", zero), summed["payments"]
    draft.fields.pop("prepaid", None)
    if "total" not in sums:
        return
    total, rounding = sums["total"], sums.get("rounding", zero)
    due = sums.get("amount_due", total + rounding - (prepaid or payments) - withheld)

    def leaves_it(taken_off: Decimal) -> bool:
        return min(abs(total - taken_off - due), abs(total + rounding - taken_off - due)) <= CENT

    fault = None
    if leaves_it(prepaid + withheld):
        pass
    elif not prepaid and leaves_it(payments + withheld):
        prepaid = payments
    elif withheld and prepaid >= withheld and leaves_it(prepaid):
        # EN 16931 has no place for withholding, so it is counted as paid.
        prepaid -= withheld
    elif withheld and leaves_it(prepaid):
        fault = f"The XML withholds {withheld}, but does not take that off the {due} due."
        due -= withheld
    # XRechnung adds what is collected for others. Factur-X's smallest profile has no place for a payment.
    elif not leaves_it(prepaid - payments) and (
        prepaid or withheld or "subtotal" in sums or draft.lines or due > total
    ):
        fault = f"Nothing explains the step from the total {total} to the {due} due."
    if due != sums.get("amount_due", total):
        draft.fields["amount_due"] = Value(f"{due:f}")
    if prepaid:
        draft.fields["prepaid"] = Value(f"{prepaid:f}")
    if fault and draft.purpose is Purpose.DEMAND:
        draft.doubt("amount_due", fault)


def _check_sums(draft: Draft) -> None:
    sums = {name: Decimal(value.text) for name, value in draft.fields.items() if name in _AMOUNTS}
    zero = Decimal(0)
    if {"net", "total"} <= sums.keys():
        gap = sums["total"] - sums["net"] - sums.get("tax", zero)
        wrong = min(abs(gap), abs(gap - sums.get("rounding", zero))) > CENT
        fault = f"The net and the tax do not add up to the total {sums['total']}."
        draft.judge("totals_add_up", [fault] if wrong else [])
    amounts = [Decimal(line["amount"].text) for line in draft.lines if "amount" in line]
    if amounts and "net" in sums:
        net = sum(amounts) + sums.get("charges", zero) - sums.get("allowances", zero)
        wrong = abs(net - sums["net"]) > CENT * max(1, len(amounts) // 2)
        fault = f"The line items add up to {net}, and not to the net {sums['net']}."
        draft.judge("lines_add_up", [fault] if wrong else [])
    for name in ("charges", "allowances", "rounding"):
        draft.fields.pop(name, None)
    for name, usual in (("subtotal", "net"), ("amount_due", "total")):
        if sums.get(name) == sums.get(usual):
            draft.fields.pop(name, None)


def _same(name: str, one: str, other: str) -> bool:
    if name in _AMOUNTS and _DECIMAL.fullmatch(one):
        return abs(Decimal(one)) == abs(Decimal(other))
    return phrase_key(one) == phrase_key(other)


def _is_printed(name: str, text: str, paper: Paper) -> bool:
    if name not in _AMOUNTS:
        return phrase_key(text) in phrase_key(paper.text)
    return any(
        abs(number.value) == abs(Decimal(text))
        for cell in paper.layout.cells()
        for number in paper.numbers.in_cell(cell)
    )


def _accounts(draft: Draft) -> set[str]:
    return accounts_among((name, value.text) for name, value in draft.fields.items())


def _share_accounts(stated: set[str], shown: set[str]) -> bool:
    """One may list more than the other."""
    return stated <= shown or all(any(is_same_account(account, known) for known in stated) for account in shown)
