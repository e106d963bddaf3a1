"""The learning curve: how mail is read as more and more of the other mail's labels are given as decisions."""

import copy
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection, select

from handlers.kit import Handler, Mail
from handlers.kit.checking import NOTHING
from handlers.kit.contract import Answer
from models.decisions import classifications
from pipeline.admin.evaluation.labels import Expectation, Label
from pipeline.core.database import among
from pipeline.core.settings.load import Settings
from pipeline.item.anchors import Anchoring
from pipeline.item.dossier import Dossier
from pipeline.meaning import Example, Reader
from pipeline.meaning.handler_view import mail_of
from pipeline.meaning.outcome import EXAMPLE_LENGTH
from pipeline.records.anchoring.family import Families

#: Each part of the mail is scored by a reader that learns only from the other parts.
_PARTS = 4
_SHARES = (0, 0.125, 0.25, 0.5, 1)


@dataclass(frozen=True)
class Case:
    mail: Mail
    expect: Expectation


@dataclass(frozen=True)
class Point:
    decisions: int
    #: Of the mail that has an action. None if no mail has.
    automated: float | None
    automated_or_proposed: float | None
    wrong_actions: int


class _LocalOnly:
    def ask(self, step: str, *, instructions: str, text: str, schema: type[Answer]) -> None:
        return None

    def uses_local(self, step: str) -> bool:
        return True


def cases_of(connection: Connection, labels: Sequence[Label], item_ids: Sequence[str]) -> list[Case]:
    """The mail as its reader saw it. A copy counts once."""
    stored = select(*classifications.c["item_id", "anchoring"]).where(among(classifications.c.item_id, item_ids))
    anchorings = {row.item_id: Anchoring(**row.anchoring) for row in connection.execute(stored)}
    cases = []
    for item_id, label in zip(item_ids, labels, strict=True):
        if (anchoring := anchorings.pop(item_id, None)) is not None:
            families = Families.load(connection, anchoring.all_record_ids())
            cases.append(Case(mail_of(Dossier.load(connection, item_id), anchoring, families), label.expect))
    return cases


def with_first_examples(handlers: Mapping[str, Handler], count: int) -> dict[str, Handler]:
    cut = {category: copy.copy(handler) for category, handler in handlers.items()}
    for handler in cut.values():
        vars(handler)["actions"] = tuple(replace(spec, examples=spec.examples[:count]) for spec in handler.actions)
    return cut


def curve(cases: Sequence[Case], handlers: Mapping[str, Handler], settings: Settings) -> list[Point]:
    shuffled = random.Random(0).sample(cases, len(cases))
    given = dict.fromkeys(_SHARES, 0)
    marks: dict[float, list[tuple[bool, bool, int]]] = {share: [] for share in _SHARES}
    for part in range(_PARTS):
        reader, learnt = Reader(handlers, settings.understanding), 0
        lessons = [one for at, case in enumerate(shuffled) if at % _PARTS != part and (one := _lesson(case))]
        for share in _SHARES:
            reader.learn(lessons[learnt : (learnt := round(share * len(lessons)))])
            given[share] += learnt
            marks[share] += [_marked(case, reader, settings) for case in shuffled[part::_PARTS]]
    due = sum(bool(case.expect.due) for case in cases)
    return [
        Point(
            round(given[share] / _PARTS),
            round(sum(automated for automated, _, _ in marks[share]) / due, 3) if due else None,
            round(sum(proposed for _, proposed, _ in marks[share]) / due, 3) if due else None,
            sum(wrong for _, _, wrong in marks[share]),
        )
        for share in _SHARES
    ]


def _lesson(case: Case) -> Example | None:
    is_dismissed = case.expect.disposition in ("no_action_needed", "no_rule")
    labels = {NOTHING} if is_dismissed else {action.name for action in case.expect.due}
    text = case.mail.text[:EXAMPLE_LENGTH]
    return Example(case.mail.subject, text, labels.pop()) if len(labels) == 1 and text.strip() else None


def _marked(case: Case, reader: Reader, settings: Settings) -> tuple[bool, bool, int]:
    """Whether its actions are read surely, whether they are at least proposed, and how many sure ones are wrong."""
    router, deciding = _LocalOnly(), settings.deciding
    read = reader.interpret(case.mail, reader.categorise(case.mail, router), router).actions
    due = {action.name for action in case.expect.due}
    offered = {one.name for one in read if one.confidence >= deciding.propose_at}
    sure = {
        one.name
        for one in read
        if not one.doubt and one.confidence >= deciding.thresholds.get(one.name, deciding.publish_at)
    }
    # Mail that is held for its sender or its record may well be read right, and its label does not say as what.
    wrong = set() if case.expect.disposition in ("review", "no_anchor") else sure - due - set(case.expect.also_ok)
    return bool(due) and due <= sure, bool(due) and due <= offered, len(wrong)
