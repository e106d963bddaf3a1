"""The checks that every document gets, however its fields were read."""

import re
from datetime import UTC, date, datetime

from handlers.kit import DocumentSpec
from pipeline.core.settings.documents import Controls
from pipeline.documents.fields.check_digits import is_iban
from pipeline.documents.fields.draft import Draft
from pipeline.documents.fields.kinds import misfit
from pipeline.documents.purposes import Purpose

_EARLIEST = date(1990, 1, 1)
#: Some suppliers date a bill for the end of the month, or for the day on which the goods will ship.
_USUAL_DAYS_AHEAD = 45
_LONGEST_TERM = 3 * 365


def required_fields(spec: DocumentSpec, controls: Controls) -> list[str]:
    declared = [field.name for field in spec.fields if field.required]
    lines = ["lines"] if any(field.required for field in spec.lines) else []
    return list(dict.fromkeys((*declared, *lines, *controls.required_fields)))


def check(draft: Draft, controls: Controls, sent_on: date | None) -> None:
    if required := required_fields(draft.spec, controls):
        missing = [name for name in required if name not in draft.fields and not (name == "lines" and draft.lines)]
        faults = [f"No {name.replace('_', ' ')} was found." for name in missing]
        faults += [
            f"Line {place} has no {field.name.replace('_', ' ')}."
            for place, line in enumerate(draft.lines, 1)
            for field in draft.spec.lines
            if field.required and field.name not in line
        ]
        draft.judge("required_fields", faults)
    # XML and the engine's crafts read any number, whatever the declaration asks for.
    declared = [(draft.spec.fields, draft.fields), *((draft.spec.lines, line) for line in draft.lines)]
    if faults := [
        misfit(field, values[field.name].text)
        for fields, values in declared
        for field in fields
        if field.kind == "integer"
        and field.name in values
        and not re.fullmatch(r"-?\d+(?:\.0*)?", values[field.name].text)
    ]:
        draft.judge("field_kinds", faults)
    if "iban" in draft.fields:
        ibans = [draft.fields["iban"].text, *filter(None, (draft.text_of("other_ibans") or "").split(", "))]
        faults = [f"The IBAN that ends in {iban[-4:]} fails its check." for iban in ibans if not is_iban(iban)]
        draft.judge("iban_check_digits", faults)
    limits = (controls.max_days_old, controls.max_days_ahead, controls.earliest, controls.latest)
    has_window = any(limit is not None for limit in limits)
    if (issued := draft.text_of("issue_date")) and (has_window or draft.type != "other"):
        draft.judge("plausible_date", _date_faults(draft, date.fromisoformat(issued), controls, sent_on))
    elif has_window:
        draft.doubt("plausible_date", "The document gives no date of issue to hold against the window of dates.")
    elif draft.uses("bill"):
        draft.flag("plausible_date", "The document gives no date of issue.")
    due = draft.text_of("due_date")
    if (
        due
        and not issued
        and draft.uses("bill")
        and sent_on
        and abs((date.fromisoformat(due) - sent_on).days) > _LONGEST_TERM
    ):
        draft.doubt("plausible_date", f"It came on {sent_on} but is due on {due}.")
    total = draft.text_of("total")
    if draft.purpose is Purpose.DEMAND and total and total.startswith("-"):
        draft.doubt("sign", "The invoice's total is negative, so it may be a credit note.")
        # It credits a part of the invoice that it names, which still stands.
        draft.findings = [finding for finding in draft.findings if finding.control != "replaces"]
        if earlier := draft.fields.pop("replaces", None):
            draft.fields["invoice_number"] = earlier
    if draft.uses("bill") and total and "currency" not in draft.fields:
        draft.flag("currency", "The document names no currency.")


def _date_faults(draft: Draft, issued: date, controls: Controls, sent_on: date | None) -> list[str]:
    faults = []
    age = ((sent_on or datetime.now(UTC).date()) - issued).days
    ahead = _USUAL_DAYS_AHEAD if controls.max_days_ahead is None else controls.max_days_ahead
    if -age > ahead:
        faults.append(f"It is dated {issued}, which is {-age} days after it came.")
    if controls.max_days_old is not None and age > controls.max_days_old:
        faults.append(f"It is dated {issued}, which is {age} days before it came.")
    if issued < (earliest := controls.earliest or _EARLIEST):
        faults.append(f"It is dated {issued}, which is before {earliest}.")
    if controls.latest and issued > controls.latest:
        faults.append(f"It is dated {issued}, which is after {controls.latest}.")
    if (due := draft.text_of("due_date")) and not 0 <= (date.fromisoformat(due) - issued).days <= _LONGEST_TERM:
        faults.append(f"It is dated {issued} but due on {due}.")
    return faults
