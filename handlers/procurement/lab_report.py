from collections.abc import Sequence
from dataclasses import replace

from handlers.kit import Action, ActionSpec, CuedHandler, Lexicon, Mail, Resolution, Router, Suggestion, roles, values
from handlers.procurement import _documents

WORDS = Lexicon(__file__)
_BY_RESULT = {"pass": "lab.passed", "fail": "lab.failed"}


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

    def resolve(self, mail: Mail, router: Router) -> Resolution:
        """The note that comes with a report often says nothing, so the report's own verdict can name the action."""
        if not mail.suggestion and len(verdicts := self._verdicts(mail)) == 1:
            mail = replace(mail, suggestion=Suggestion(verdicts.pop(), next(iter(self.excerpts(mail)), "")))
        return super().resolve(mail, router)

    def complete(self, mail: Mail, action: Action) -> Resolution:
        reports = mail.documents_of("lab_report")
        if not mail.documents and WORDS.found("report_attached", mail.text):
            action = action.doubted("The report is not attached")
        action = action.carrying(report_number=values.number_in_news(mail, WORDS.phrases("number")))
        if len(reports) > 1:
            return action.doubted("There are several reports")
        if not reports:
            return action
        action = action.backed_by(reports[0], report_number=reports[0].fields.get("number"))
        verdicts = self._verdicts(mail)
        if verdicts - {action.name}:
            return action.doubted("The report says otherwise")
        # A failure anywhere in it undoes a pass, but only its verdict undoes a failure.
        if action.name == "lab.passed" and "result" not in reports[0].fields:
            return action.unless(WORDS.stated("bad", reports[0].text), "Something may have failed")
        return action

    def _verdicts(self, mail: Mail) -> set[str]:
        """The actions that the reports' printed results stand for."""
        printed = (report.fields.get("result", "") for report in mail.documents_of("lab_report"))
        if read := {_BY_RESULT[result] for result in printed if result in _BY_RESULT}:
            return read
        lines = self.excerpts(mail)
        if WORDS.stated("bad", *lines):
            return {"lab.failed"}
        return {"lab.passed"} if WORDS.stated("good", *lines) else set()
