"""Reads a printed, scanned or spreadsheet document from the positions of its words."""

from dataclasses import replace

from handlers.kit import DocumentSpec
from pipeline.documents.fields.bank_accounts import read_accounts
from pipeline.documents.fields.columns import read_lines
from pipeline.documents.fields.containers import read_containers
from pipeline.documents.fields.currencies import read_currency
from pipeline.documents.fields.dating import DATE_FIELDS, read_dates
from pipeline.documents.fields.days import DAYS, Days, read_days
from pipeline.documents.fields.draft import AMOUNT_FIELDS, Draft
from pipeline.documents.fields.lab_results import read_result
from pipeline.documents.fields.labelled import read_labelled
from pipeline.documents.fields.numbering import read_number
from pipeline.documents.fields.numbers import Number, plain
from pipeline.documents.fields.paper import Paper
from pipeline.documents.fields.parties import read_issuer
from pipeline.documents.fields.price_bases import base_after, per_unit
from pipeline.documents.fields.references import read_references
from pipeline.documents.fields.standing import read_standing
from pipeline.documents.fields.table import Table, find_table
from pipeline.documents.fields.totals import read_totals
from pipeline.documents.purposes import Purpose
from pipeline.item.findings import Grade

#: The fields that each control puts in doubt. The other controls are about money.
_DOUBTED_BY = {
    "number": ("number",),
    "issue_date": ("issue_date",),
    "date_format": DATE_FIELDS,
    "container_check_digit": ("containers",),
}


def read_printed(paper: Paper, spec: DocumentSpec) -> Draft:
    """With the crafts that the type uses, and then by its own labels."""
    draft = Draft(spec)
    number = read_number(paper, draft) if draft.uses("number") else None
    if draft.uses("references"):
        read_references(paper, draft)
    if draft.uses("issuer"):
        read_issuer(paper, draft)
    has_a_table = draft.uses("items") or draft.uses("sums") or draft.uses("verdict")
    table = find_table(paper, counts_packages=draft.uses("supply")) if has_a_table else Table()
    if draft.uses("sums") or draft.type == "other":
        read_currency(paper, draft, read_totals(paper, table, draft))
    elif any(field.name == "currency" for field in spec.fields):
        read_currency(paper, draft, None)
    if draft.uses("accounts"):
        read_accounts(paper, draft)
    if draft.uses("sums"):
        _read_unit_price(paper, table, draft)
    if draft.uses("dates"):
        read_dates(paper, draft, number)
    if draft.uses("items"):
        draft.lines = table.values(Days(paper, draft))
    if draft.uses("order"):
        # On an order, "your" is the seller.
        for line in (line for line in draft.lines if "customer_code" in line):
            line.setdefault("code", line.pop("customer_code"))
    if draft.uses("supply"):
        read_days(paper, draft, table.all_rows)
    if draft.uses("containers"):
        read_containers(paper, draft)
    if draft.uses("verdict"):
        read_result(paper, draft, table.rows)
    if draft.uses("stamps"):
        _heed_stamps(paper, draft)
    if draft.uses("bill"):
        read_standing(paper, table, draft)
    if draft.lines and (wrong := [place for place, line in enumerate(table.lines, 1) if line.is_at_odds()]):
        draft.flag("line_amounts", f"In line {wrong[0]}, the quantity and the price do not make the amount.")
    own = [field for field in spec.fields if not (draft.uses("supply") and field.name in DAYS)]
    read_labelled(paper, draft, own, read_lines(paper, draft, table) if spec.lines else table.rows)
    if draft.type == "other":
        _drop_what_is_doubted(draft)
    if paper.layout.cut_short:
        report = draft.doubt if draft.uses("sums") or spec.lines else draft.flag
        report("length", f"Only the first {len(paper.layout.rows):,} rows were read.")
    return draft


def _drop_what_is_doubted(draft: Draft) -> None:
    """A notice or a statement need have no number, date or total, so one in doubt is left out and stops nothing."""
    for place, finding in enumerate(draft.findings):
        if finding.verdict is Grade.DOUBTED:
            draft.findings[place] = replace(finding, verdict=Grade.FLAGGED)
            # A net that the lines do not make is the sign that one of them was not read.
            is_a_sum = finding.control in ("total", "totals_add_up", "lines_add_up", "amount_due")
            kept = ("net", "carriage", "currency") if is_a_sum and draft.spec.notice else ()
            for name in {*_DOUBTED_BY.get(finding.control, (*AMOUNT_FIELDS, "currency"))} - {*kept}:
                draft.fields.pop(name, None)


def _read_unit_price(paper: Paper, table: Table, draft: Draft) -> None:
    """A document has one only if it prices one thing."""
    prices = [None if line.is_at_odds() else line.numbers.get("unit_price") for line in table.lines]
    if not table.lines:
        labelled = (paper.form.value_of(label, paper.numbers.at) for label in paper.form.labels("unit_price"))
        prices = [_of_one(number) for number in labelled if number and number.unit is None]
    if len({price and price.value for price in prices}) == 1 and (price := prices[0]) and price.sure:
        draft.fields["unit_price"] = price.span.value(plain(price.value))


def _of_one(price: Number) -> Number:
    base = base_after(price.span.cell.folded, price.span.end)
    return replace(price, value=per_unit(price.value, base)) if base else price


def _heed_stamps(paper: Paper, draft: Draft) -> None:
    """A draft, a cancelled bill and an interim report look just like the real thing."""
    stamps = (remark for remark in paper.remarks("draft") if paper.is_a_stamp(remark, draft.type))
    if stamp := next((stamp for stamp in stamps if stamp.span.text.lower() != "specimen"), None):
        draft.doubt("final", f"The document is marked “{stamp.span.text}”.")
    elif draft.purpose is Purpose.DEMAND and (remarks := paper.remarks("not_payable")):
        draft.doubt("final", f"The invoice says “{remarks[0].span.text}”.")
