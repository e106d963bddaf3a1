"""Keeps in Postgres what each model made of each mail, beside what a sure reader made of it."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, Text, bindparam, exists, func, select
from sqlalchemy.dialects.postgresql import insert

from handlers.kit.checking import NOTHING, UNCLEAR
from models.calls import model_readings as readings
from models.items import items
from models.jobs import jobs
from models.review import verdicts
from models.states import JobState, Stage, VerdictState
from pipeline.core.settings.models import CATEGORY, SECOND_READING, ModelSettings
from pipeline.ledger.job import is_in
from pipeline.meaning.hosted.standing import FEWEST, Standing, Trust, standing_of
from pipeline.meaning.router.routes import Routes

#: How many of a model's latest readings are looked at.
_LOOKED_AT = 300
#: Mail waits for a record that is shorter than this, if the model has read so little that it may soon grow.
_YOUNG_RECORD, _YOUNG_MODEL = 20, 100
_LONGEST_WAIT = timedelta(seconds=90)

# Taken from the item's row, since the item may have been erased during the call.
_NEW = insert(readings).from_select(
    ["item_id", "step", "model", "label", "expected"],
    select(items.c.id, *(bindparam(name, type_=Text) for name in ("at", "by", "said", "known")))
    .where(items.c.id == bindparam("item"), items.c.purged_at.is_(None))
    .with_for_update(read=True, key_share=True),
)
_NOTE = _NEW.on_conflict_do_update(
    index_elements=["item_id", "step"], set_={name: _NEW.excluded[name] for name in ("model", "label", "expected")}
)
_DECIDED = (
    select(verdicts.c.example["label"].astext)
    .where(verdicts.c.item_id == readings.c.item_id, verdicts.c.state == VerdictState.APPLIED.value)
    .order_by(verdicts.c.id.desc())
    .limit(1)
    .scalar_subquery()
)
_LATEST = (
    select(readings.c.label, readings.c.expected, _DECIDED)
    .where(readings.c.model == bindparam("by"), readings.c.step == bindparam("at"))
    .order_by(readings.c.id.desc())
    .limit(_LOOKED_AT)
)
_UNREAD = (Stage.INGESTION.value, Stage.VALIDATION.value, Stage.CLASSIFICATION.value)
_own = jobs.alias("own")
_MORE_IS_COMING = select(
    exists().where(
        is_in(JobState.QUEUED) | is_in(JobState.RUNNING), jobs.c.stage.in_(_UNREAD), jobs.c.error_type.is_(None)
    )
    & exists().where(
        _own.c.item_id == bindparam("item"),
        _own.c.stage == Stage.EXTRACTION.value,
        _own.c.opened_at > func.now() - _LONGEST_WAIT,
    )
)


@dataclass(frozen=True)
class ModelStanding:
    """A model's standing, as an operator is told it."""

    model: str
    step: str
    trust: Trust
    agreed: int
    compared: int
    needs_attention: bool
    summary: str


def note(connection: Connection, item_id: str, step: str, model: str, label: str, expected: str | None) -> None:
    connection.execute(_NOTE, {"item": item_id, "at": step, "by": model, "said": label, "known": expected})


def standing(connection: Connection, step: str, model: str) -> Standing:
    rows = connection.execute(_LATEST, {"by": model, "at": step})
    record = ((label, _known(label, expected, decided)) for label, expected, decided in rows)
    return standing_of([(label, known) for label, known in record if known])


def will_soon_know_more(connection: Connection, item_id: str, model: str, found: Standing) -> bool:
    """Whether the item should wait for the mail behind it, by which a new model is about to be judged."""
    if found.compared >= _YOUNG_RECORD:
        return False
    read = len(connection.execute(_LATEST, {"by": model, "at": CATEGORY}).all())
    return read < _YOUNG_MODEL and bool(connection.scalar(_MORE_IS_COMING, {"item": item_id}))


def standings(connection: Connection, settings: ModelSettings) -> list[ModelStanding]:
    """Of the models that settings name. One that stands in for another is listed once it has a record."""
    routes, found = Routes(settings), []
    for step in (CATEGORY, SECOND_READING):
        for place, model in enumerate(map(str, routes.of(step).hosted)):
            one = standing(connection, step, model)
            if one.compared or (step == CATEGORY and place == 0):
                is_bad = one.is_slipping if step == CATEGORY else one.trust is Trust.IGNORED
                summary = _summary(model, step, one)
                found.append(ModelStanding(model, step, one.trust, one.agreed, one.compared, is_bad, summary))
    return found


def _known(label: str, expected: str | None, decided: str | None) -> str | None:
    """A person's word beats a sure reader's. To have asked for a person is a miss only where none was needed."""
    if decided is None:
        return expected
    if label == UNCLEAR:
        return decided if decided == expected != NOTHING else None
    return decided


def _summary(model: str, step: str, found: Standing) -> str:
    record = f"It agreed with other readers on {found.agreed} of the last {found.compared} mails that could be compared"
    advice = f"It counts again once it agrees. Check its server, or name another model in models.steps.{step}"
    if found.trust is Trust.IGNORED:
        return f"{model} keeps disagreeing, so its answers are ignored. {record}. {advice}"
    if found.trust is Trust.TRUSTED or step == SECOND_READING:
        return f"{model} counts as a reader. {record}"
    if found.is_slipping:
        return f"{model} disagrees too often to publish or close mail. {record}. {advice}"
    new = f"{model} only proposes until it has agreed with a sure reader or a person on {FEWEST} mails, of two kinds"
    return f"{new}. {record}" if found.compared else new
