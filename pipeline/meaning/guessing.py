"""The last resort: a model says which reference a mail means, and code checks what it says."""

import re

from pydantic import BaseModel, Field
from sqlalchemy import Engine, select

from models.records import record_keys
from models.states import AnchorMethod
from pipeline.core.database import among, autocommit
from pipeline.core.references import groups_of, key_of
from pipeline.item.anchors import Anchor, Anchoring
from pipeline.item.dossier import Dossier
from pipeline.meaning.router import ModelRouter
from pipeline.records.anchoring.family import Families
from pipeline.records.anchoring.index import ShapeCache
from pipeline.records.anchoring.labels import Labels
from pipeline.records.anchoring.search import Search
from pipeline.records.anchoring.vocabulary import Sort

INSTRUCTIONS = """\
Say which of our business records this mail is about. Senders shorten references: "order 104" may mean PO-2026-0104.
Give each reference in full, with the words of the mail that name it, copied exactly. If it names none, give none.
Our references have these shapes, without their punctuation, where # is a digit and @ is a letter: """
SHAPES_SHOWN = 30
FEWEST_DIGITS = 3
_NO_REFERENCE = (Sort.BILL, Sort.ACCOUNT, Sort.PART, Sort.FIGURE)


class ReferenceAnswer(BaseModel):
    reference: str
    quote: str = Field(description="The mail's own words that name it")


class Candidates(BaseModel):
    candidates: list[ReferenceAnswer]


def with_guess(
    found: Search, dossier: Dossier, engine: Engine, shapes: ShapeCache, router: ModelRouter
) -> tuple[Anchoring, Families]:
    """Only for a mail that names no reference at all. What a model finds is never published without a person."""
    unchanged = found.anchoring, found.families
    text = f"{dossier.message.subject}\n\n{dossier.new_text}"
    is_anchored = found.anchoring.anchor and found.anchoring.anchor.method is not AnchorMethod.PARTY
    if is_anchored or found.anchoring.names_references or dossier.message.bulk or not re.search(r"\d", text):
        return unchanged
    shown = ", ".join(shapes.ours[:SHAPES_SHOWN])
    answer = router.ask("anchor", instructions=INSTRUCTIONS + shown, text=text, schema=Candidates) if shown else None
    quotes = {key_of(each.reference): each.quote for each in (answer.candidates if answer else ()) if backs(each, text)}
    if not quotes:
        return unchanged
    with autocommit(engine) as connection:
        rows = connection.execute(select(record_keys).where(among(record_keys.c.key, quotes))).all()
        record_ids = {row.record_id for row in rows} | found.anchoring.all_record_ids()
        families = Families.load(connection, record_ids, shapes.shared)
    rows = [row for row in rows if dossier.binding.admits(families[row.record_id].kind)]
    if len({row.record_id for row in rows}) != 1 or not families.standing(rows[0].record_id, dossier.author).is_party:
        return unchanged
    anchor = Anchor(
        record_id=rows[0].record_id,
        method=AnchorMethod.MODEL,
        evidence=quotes[rows[0].key],
        doubt="only a model found its reference",
    )
    return found.anchoring.model_copy(update={"anchor": anchor, "reason": None}), families


def backs(candidate: ReferenceAnswer, text: str) -> bool:
    """Whether the quotation is in the mail, and holds the reference's serial number as a number of its own."""
    quote, text = " ".join(candidate.quote.split()), " ".join(text.split())
    numbers = [number for group in groups_of(candidate.reference) for number in re.findall(r"\d+", group)]
    if not numbers or not re.search(rf"(?<!\d){re.escape(quote)}(?!\d)", text, re.IGNORECASE):
        return False
    labels, place = Labels(text), text.lower().find(quote.lower())
    written = re.finditer(rf"(?<![\d.,])\d{{{FEWEST_DIGITS},}}(?![.,]?\d)", quote)
    same = (number for number in written if number[0].lstrip("0") == numbers[-1].lstrip("0"))
    called = (labels.of(place + number.start(), place + number.end()) for number in same)
    return any(label is None or label.sort not in _NO_REFERENCE for label in called)
