from collections.abc import Sequence

from handlers.kit import Action, ActionSpec, CuedHandler, Lexicon, Mail, Resolution, Unsure, roles, values
from handlers.procurement import _documents

WORDS = Lexicon(__file__)


class LabReport(CuedHandler):
    category = "lab_report"
    description = (
        "A testing laboratory gives its final result, in the mail or in an attached report. One failed test fails the "
        "whole. Not a preliminary or partial result, a draft, hearsay, a service report, or a supplier's word about "
        "its own checks."
    )
    document_types = ("lab_report",)
    document_specs = (_documents.LAB_REPORT, _documents.SERVICE_REPORT)
    actions = (
        ActionSpec(
            "lab.passed",
            "The final test result is a pass",
            roles=roles.LAB,
            fields=("report_number",),
            outranks=("lab.sample_received",),
        ),
        ActionSpec(
            "lab.failed",
            "The final test result is a fail",
            roles=roles.LAB,
            fields=("report_number",),
            adverse=True,
            outranks=("lab.passed", "lab.sample_received"),
        ),
    )

    def excerpts(self, mail: Mail) -> Sequence[str]:
        """A report's table may hold both words, so only its overall verdict counts."""
        reports = mail.documents_of("lab_report")
        return [line for report in reports for line in values.lines_headed(report.text, WORDS.phrases("verdict"))]

    def complete(self, mail: Mail, action: Action) -> Resolution:
        reports = mail.documents_of("lab_report")
        if not reports and not any(WORDS.found(key, mail.text, mail.own_subject) for key in ("passed", "failed")):
            action = action.doubted("The mail does not state the result")
        if not mail.documents and values.ATTACHED.first(mail.text):
            return Unsure("No report is attached") if action.doubt else action.doubted("The report is not attached")
        action = action.carrying(report_number=values.number_in(mail, WORDS.phrases("number")))
        if len(reports) == 1:
            action = action.backed_by(reports[0], report_number=reports[0].fields.get("number"))
            if reports[0].fields.get("result") == "fail" and action.name == "lab.passed":
                action = action.doubted("The report says otherwise")
        elif reports:
            action = action.doubted("There are several reports")
        return self._unless_contradicted(mail, action)

    def _unless_contradicted(self, mail: Mail, action: Action) -> Action:
        """A failure anywhere undoes a pass, but only the report's verdict undoes a failure."""
        if action.name == "lab.passed":
            texts = (mail.text, *(report.text for report in mail.documents_of("lab_report")))
            return action.unless(WORDS.stated("failed", *texts), "Something may have failed")
        verdicts = self.excerpts(mail)
        if WORDS.stated("failed", *verdicts):
            return action
        return action.unless(WORDS.stated("passed", *verdicts), "The report says otherwise")
