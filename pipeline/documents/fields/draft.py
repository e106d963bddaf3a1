"""A reading while it is being made."""

from dataclasses import dataclass, field

from handlers.kit import DocumentSpec
from handlers.kit.documents import Craft
from pipeline.documents.declared import OTHER
from pipeline.documents.purposes import Purpose, purpose_of
from pipeline.item.fields import Reading, Value
from pipeline.item.findings import Finding, Grade

AMOUNT_FIELDS = ("total", "net", "tax", "subtotal", "carriage", "amount_due", "prepaid", "unit_price")


@dataclass
class Draft:
    spec: DocumentSpec = OTHER
    fields: dict[str, Value] = field(default_factory=dict)
    lines: list[dict[str, Value]] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    #: Each date field as it was written, for the control of date formats.
    written_dates: dict[str, str] = field(default_factory=dict)

    @property
    def type(self) -> str:
        return self.spec.broad_type

    @property
    def purpose(self) -> Purpose | None:
        return purpose_of(self.type)

    def uses(self, craft: Craft) -> bool:
        return craft in self.spec.uses

    def text_of(self, name: str) -> str | None:
        return self.fields[name].text if name in self.fields else None

    def passed(self, control: str, detail: str = "") -> None:
        self.findings.append(Finding(control, Grade.PASSED, detail))

    def flag(self, control: str, detail: str) -> None:
        self.findings.append(Finding(control, Grade.FLAGGED, detail))

    def doubt(self, control: str, detail: str) -> None:
        self.findings.append(Finding(control, Grade.DOUBTED, detail))

    def doubt_date_order(self, written: str) -> None:
        self.doubt("date_format", f"{written} may have the day or the month first. Set date_order for this sender.")

    def judge(self, control: str, faults: list[str]) -> None:
        if not faults:
            self.passed(control)
            return
        more = f" And {len(faults) - 3} more." if len(faults) > 3 else ""
        self.doubt(control, " ".join(faults[:3]) + more)

    def has(self, control: str, verdict: Grade) -> bool:
        return any(finding.control == control and finding.verdict is verdict for finding in self.findings)

    def finish(self, version: str) -> Reading:
        return Reading(self.fields, tuple(self.lines), tuple(self.findings), version)
