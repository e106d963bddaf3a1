"""Makes a mail of each part of a mail about several records."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date

from sqlalchemy import Engine

from handlers.kit import Mail, find_dates
from pipeline.item.anchors import Anchoring, Part
from pipeline.item.dossier import Dossier
from pipeline.meaning.hosted.panel import Panel, panel_for
from pipeline.meaning.parts import Several
from pipeline.meaning.router import ModelRouter
from pipeline.records.anchoring.family import Families

_TWO_WAY = re.compile(r"\d\d?[-/]\d\d?(?:[-/]\d+)?")


def several_of(
    mail: Mail, dossier: Dossier, anchoring: Anchoring, families: Families, engine: Engine, router: ModelRouter
) -> Several | None:
    if not anchoring.parts:
        return None
    sources = {None: mail.text} | {one.id: one.text for one in mail.documents}
    days = {source: _sure_days(sources[source], mail.sent_on) for source in {one.document for one in anchoring.parts}}
    bare = replace(mail, subject="", cover_note=None, quoted="", documents=(), lines=(), answers_template=False)

    def view(part: Part) -> Mail:
        record_id = part.anchor and part.anchor.record_id
        return replace(
            bare,
            text=_dated_as_in(days[part.document], part.text, mail.sent_on),
            anchor=families.view(record_id) if record_id else None,
            roles=families.standing(record_id, dossier.author).roles if record_id else frozenset(),
            template=part.template,
            whole=f"{mail.subject}\n\n{mail.text}",
        )

    def panel(part: Part) -> Panel | None:
        shown = router.about(one for one in dossier.documents if one.id == part.document)
        return panel_for(engine, shown, dossier, part.anchor) if part.anchor else None

    parts = [(part, view(part)) for part in anchoring.parts]
    roles = frozenset[str]().union(*(one.roles for _, one in parts))
    return Several(mail, parts, replace(bare, text=anchoring.rest, template=None, anchor=None, roles=roles), panel)


def _sure_days(text: str, today: date) -> dict[str, date]:
    found = ((text[one.start : one.end], one.value) for one in find_dates(text, today) if one.sure)
    return {written: day for written, day in found if _TWO_WAY.fullmatch(written)}


def _dated_as_in(days: Mapping[str, date], text: str, today: date) -> str:
    """Only the other rows may show whether the day or the month comes first."""
    for one in reversed(find_dates(text, today)):
        day = days.get(text[one.start : one.end])
        if day and not (one.sure and one.value == day):
            text = f"{text[: one.start]}{day}{text[one.end :]}"
    return text
