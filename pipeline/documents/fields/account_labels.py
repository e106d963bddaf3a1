"""Says what the words before a long number call it: an account, a bank's code, or something else."""

import re

from pipeline.documents.fields.references import is_a_prefix
from pipeline.documents.layout import Cell, FieldLabel, Span, lexicon

WORD = re.compile(r"[^\W\d_]+")
_OTHER_NUMBERS = (
    "tax_id",
    "buyer_tax_id",
    "customer_code",
    "supplier_code",
    "reference",
    "your_reference",
    "device_id",
)
#: How many words may stand between a label and its number. Of a phrase's several kinds, the first here counts.
_MOST_WORDS = {"other": 2, "bank_account": 6, "code": 2, "account": 6, "bank": 3, "pay": 4}
_LONGEST_NAME = 12
_NEW_SENTENCE = re.compile(r"[a-z]{4}[.?!] ")
_INTRODUCES = re.compile(r"(?: [^\W\d]+){0,4} ?: ?")


def labels_in(cell: Cell) -> list[FieldLabel]:
    """The BG of BG-2610 is a part of that reference."""
    return [
        label
        for label in lexicon("accounts").find(cell)
        if not (label.end - label.start < 4 and label.span.text.isupper() and is_a_prefix(label))
    ]


def last_label(cell: Cell, start: int, end: int) -> str | None:
    """The kind of the last label in a stretch of a cell, if it reaches to the stretch's end."""
    own = [label for label in labels_in(cell) if start <= label.start and label.end <= end]
    edge = max((label.end for label in own if label.kinds & _MOST_WORDS.keys()), default=start)
    others = (label for label in lexicon("labels").find(cell) if edge < label.end <= end)
    # "Company" and "item" name a number only straight before it.
    if any(
        _is_of_another_number(label)
        and len(WORD.findall(cell.folded, label.end, end)) <= (label.kinds != {"name:foreign"})
        for label in others
    ):
        return "other"
    for label in reversed(own):
        kind = next((each for each in _MOST_WORDS if each in label.kinds), None)
        if kind and _reaches(kind, cell.text[label.end : end]):
            return kind
        # "Send the funds here:"
        if "payment" in label.kinds and end < len(cell.text) and _INTRODUCES.fullmatch(cell.text, label.end, end):
            return "pay"
    return None


def _reaches(kind: str, between: str) -> bool:
    words = WORD.findall(between)
    if kind in ("bank", "pay") and _NEW_SENTENCE.search(between):
        return False
    # A bank's name may run on through its branch and its town.
    is_a_name = (
        kind == "bank" and len(words) <= _LONGEST_NAME and all(len(word) < 4 or word[0].isupper() for word in words)
    )
    return is_a_name or len(words) <= _MOST_WORDS[kind]


def _is_of_another_number(label: FieldLabel) -> bool:
    return any(kind.startswith(("number", "title:", "name:")) or kind in _OTHER_NUMBERS for kind in label.kinds)


def names_a_bank_next(span: Span) -> bool:
    """As in "812-345678-838 at HSBC"."""
    cell = span.cell
    later = (label for label in labels_in(cell) if label.start >= span.end and "bank" in label.kinds)
    return any(re.fullmatch(r"[ ,(]+(?:[a-z]+ ){0,3}", cell.folded[span.end : label.start]) for label in later)
