"""Tries a step's models in turn: the cache, then the limits, then the provider."""

import time
from collections.abc import Sequence
from dataclasses import replace

import structlog

from pipeline.core.database import autocommit
from pipeline.core.errors import Permanent, Postpone, Retryable, StageError
from pipeline.meaning.router import Models, cache, gates, spending
from pipeline.meaning.router.billing import STATES, Unpaid
from pipeline.meaning.router.providers import provider_for
from pipeline.meaning.router.question import Answer, Question
from pipeline.meaning.router.reply import Ending, Reply
from pipeline.meaning.router.routes import Model
from pipeline.meaning.router.spending import Call

log = structlog.get_logger()


def first_answer(
    models: Models, item_id: str, question: Question[Answer], candidates: Sequence[Model]
) -> tuple[Model, Answer] | None:
    troubles: list[StageError | Postpone] = []
    for model in candidates:
        try:
            answer = _answer(models, Call(item_id, question.step, model, question.version), question)
        except (StageError, Postpone) as trouble:
            troubles.append(trouble)
        else:
            if answer is not None:
                return model, answer
    if troubles and not models.routes.of(question.step).optional:
        raise most_hopeful(troubles)
    return None


def most_hopeful(troubles: Sequence[StageError | Postpone]) -> StageError | Postpone:
    """A job fails only if no model could answer later, and comes back when the first of them might."""
    waits = [each for each in troubles if isinstance(each, Postpone)]
    outages = [each for each in troubles if isinstance(each, Retryable)]
    causes = "; ".join(map(str, troubles))
    if outages:
        soonest = min([*(each.retry_after or 0 for each in outages), *(each.seconds for each in waits)])
        return Retryable(outages[0].kind, causes, retry_after=soonest or None)
    if waits:
        return Postpone(causes, seconds=min(each.seconds for each in waits))
    return Permanent(next(each.kind for each in troubles if isinstance(each, StageError)), causes)


def _answer(models: Models, call: Call, question: Question[Answer]) -> Answer | None:
    key = question.key(call.model)
    with autocommit(models.engine) as connection:
        if kept := cache.find(connection, key):
            if kept.answer is None:
                return None
            if (answer := question.parse(kept.answer)) is not None:
                spending.record(connection, replace(call, outcome=Ending.CACHED), models.settings)
                return answer
        spending.check_budget(connection, call.model, models.settings)
    reply, call = _send(models, call, question)
    ending, answer = question.outcome_of(reply)
    if answer is None:
        log.warning("a model gave no answer", model=str(call.model), step=call.step, outcome=ending)
    with models.engine.begin() as connection:
        cache.keep(connection, key, call.item_id, None if answer is None else reply.text, models.settings)
        gates.note_reply(connection, call.model)
        spending.record(connection, replace(call, outcome=ending, used=reply.used), models.settings)
    return answer


def _send(models: Models, call: Call, question: Question[Answer]) -> tuple[Reply, Call]:
    """No connection to the database is held while the provider thinks."""
    provider = provider_for(call.model.provider, models.settings)
    gates.pass_through(models, call.model)
    started = time.monotonic()
    try:
        reply = provider.ask(call.model, question)
    except StageError as error:
        log.warning("a model call failed", step=call.step, error_type=error.kind, summary=error.summary)
        with models.engine.begin() as connection:
            if isinstance(error, Retryable):
                gates.note_outage(connection, call.model, error, models)
            else:
                gates.note_reply(connection, call.model)
            failed = replace(call, outcome=error.kind, seconds=time.monotonic() - started)
            spending.record(connection, failed, models.settings)
        if isinstance(error, Unpaid):
            raise gates.waiting(call.model, STATES[error.kind], models.retry_base_seconds) from None
        raise
    return reply, replace(call, seconds=time.monotonic() - started)
