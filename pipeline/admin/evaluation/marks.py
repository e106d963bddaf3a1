"""What is counted about each mail. A report's figures are sums of these."""

from enum import StrEnum

from pydantic import BaseModel


class Measure(StrEnum):
    """The values are printed and saved. Those that start with `wrong_` count errors, and the rest are shares."""

    WRONG_ACTIONS = "wrong_actions"
    WRONG_ANCHORS = "wrong_anchors"
    WRONG_CLOSURES = "wrong_closures"
    WRONG_ROUTING = "wrong_routing"
    WRONG_ACCEPTED_VALUES = "wrong_accepted_values"
    WRONG_UNSETTLED = "wrong_unsettled"
    AUTOMATED = "automated"
    AUTOMATED_OR_PROPOSED = "automated_or_proposed"
    PROPOSALS_RIGHT = "proposals_right"
    PAYLOAD_FIELDS = "payload_fields"
    NOISE_CLOSED = "noise_closed"
    ANCHORED = "anchored"
    DOCUMENT_ACCEPTED = "document_accepted"
    DOCUMENT_TYPES = "document_types"
    DOCUMENT_FIELDS = "document_fields"

    @property
    def counts_errors(self) -> bool:
        return self.startswith("wrong_")


class Mark(BaseModel):
    figure: Measure
    #: What went amiss. None means that it was right.
    fault: str | None = None
    #: The action that it is counted under.
    action: str | None = None
    #: That of the decision which was judged, if the mark is one for calibration.
    confidence: float | None = None


class MarkedMail(BaseModel):
    file: str
    tags: tuple[str, ...]
    #: What should have come of it and what did, each in a line.
    expected: str
    got: str
    marks: list[Mark]

    @property
    def faults(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.fault]

    @property
    def errors(self) -> list[Mark]:
        return [mark for mark in self.faults if mark.figure.counts_errors]
