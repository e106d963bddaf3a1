"""What changed between two evaluations of the same labels."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel

from pipeline.admin.evaluation.marks import MarkedMail, Measure
from pipeline.admin.evaluation.report import Report
from pipeline.core.errors import SetupError

_WORK_SAVED = (Measure.AUTOMATED, Measure.NOISE_CLOSED)


class Change(BaseModel):
    file: str
    verdict: Literal["worse", "better", "different"]
    expected: str
    before: str
    after: str
    #: The faults that came, or if it is better, those that went.
    faults: list[str]


class Comparison(BaseModel):
    before: Report
    after: Report
    changes: list[Change]


def check_same_labels(before: Report, expected: Mapping[str, str]) -> None:
    """`expected` is by file. Figures on different labels would differ for no reason that the settings gave."""
    earlier = {mail.file: mail.expected for mail in before.mails}
    if differing := sorted(
        file for file in earlier.keys() | expected.keys() if earlier.get(file) != expected.get(file)
    ):
        raise SetupError(f"the two runs have different labels, first for {differing[0]}. Evaluate both on one folder")


def compare(before: Report, after: Report) -> Comparison:
    check_same_labels(before, {mail.file: mail.expected for mail in after.mails})
    earlier = {mail.file: mail for mail in before.mails}
    changes = [change for mail in after.mails if (change := _change(earlier[mail.file], mail))]
    changes.sort(key=lambda change: ("worse", "better", "different").index(change.verdict))
    return Comparison(before=before, after=after, changes=changes)


def _change(old: MarkedMail, new: MarkedMail) -> Change | None:
    was, now = _harm(old), _harm(new)
    if was == now and old.got == new.got:
        return None
    verdict: Literal["worse", "better", "different"] = "different" if was == now else "worse" if now > was else "better"
    more, fewer = (old, new) if verdict == "better" else (new, old)
    shared = {mark.fault for mark in fewer.faults}
    faults = list(dict.fromkeys(mark.fault for mark in more.faults if mark.fault and mark.fault not in shared))
    return Change(file=new.file, verdict=verdict, expected=new.expected, before=old.got, after=new.got, faults=faults)


def _harm(mail: MarkedMail) -> tuple[int, int, int]:
    """An error outweighs any work left to a person, which outweighs any lesser fault."""
    return len(mail.errors), sum(mark.figure in _WORK_SAVED for mark in mail.faults), len(mail.faults)
