"""The checks that every document gets, however its fields were read."""

from datetime import UTC, date, datetime

from pipeline.core.settings.documents import Controls
from pipeline.documents.fields.check_digits import is_iban
from pipeline.documents.fields.draft import BILLS, Draft

_EARLIEST = date(1990, 1, 1)
#: Some suppliers date a bill for the end of the month, or for the day on which the goods will ship.
_USUAL_DAYS_AHEAD = 45
_LONGEST_TERM = 3 * 365


def _required_fields(type: str | None, controls: Controls) -> list[str]:
    built_in = ("number", "total") if type in BILLS else ()
    return list(dict.fromkeys((*built_in, *controls.required_fields)))


def check(draft: Draft, controls: Controls, sent_on: date | None) -> None:
    if required := _required_fields(draft.type, controls):
        missing = [name for name in required if name not in draft.fields and not (name == "lines" and draft.lines)]
        draft.judge("required_fields", [f"No {name.replace('_', ' ')} was found." for name in missing])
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
    elif draft.type in BILLS:
        draft.flag("plausible_date", "The document gives no date of issue.")
    due = draft.text_of("due_date")
    if (
        due
        and not issued
        and draft.type in BILLS
        and sent_on
        and abs((date.fromisoformat(due) - sent_on).days) > _LONGEST_TERM
    ):
        draft.doubt("plausible_date", f"It came on {sent_on} but is due on {due}.")
    total = draft.text_of("total")
    if draft.type == "invoice" and total and total.startswith("-"):
        draft.doubt("sign", "The invoice's total is negative, so it may be a credit note.")
        # It credits a part of the invoice that it names, which still stands.
        draft.findings = [finding for finding in draft.findings if finding.control != "replaces"]
        if earlier := draft.fields.pop("replaces", None):
            draft.fields["invoice_number"] = earlier
    if draft.type in BILLS and total and "currency" not in draft.fields:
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
