"""What people have taught, as a worker keeps it. It asks the database only now and then whether there is more."""

import time
from collections.abc import Mapping

import structlog
from sqlalchemy import Connection, Engine, select

from handlers.kit import Handler
from models.review import rules
from pipeline.core.database import autocommit
from pipeline.core.settings.load import Settings
from pipeline.core.settings.understanding import Rule
from pipeline.item.decision import Ruling
from pipeline.meaning import Reader
from pipeline.review.learning import calibration, editions, lessons, thresholds
from pipeline.review.learning.editions import Edition

log = structlog.get_logger()

FRESH_SECONDS = 2


class Teaching:
    def __init__(self, engine: Engine, settings: Settings, handlers: Mapping[str, Handler], reader: Reader) -> None:
        """`settings` and `reader` are those that nobody has taught."""
        self._engine, self._configured, self._handlers = engine, settings, handlers
        self._edition, self._expires = Edition(), 0.0
        self._settings = settings
        self._tallies: calibration.Tallies = {}
        self._deciding_as_of = self._reading_as_of = Edition()
        self._withdrawn_as_of = 0
        self._rules: tuple[Rule, ...] = ()
        self._reader = reader

    def expire(self) -> None:
        self._expires = 0

    def settings(self) -> Settings:
        """With the thresholds that were learnt."""
        if (edition := self._current()) != self._deciding_as_of:
            configured = self._configured
            with autocommit(self._engine) as connection:
                learnt = thresholds.learnt(connection, configured.deciding)
                self._tallies = calibration.tallies(connection)
            values = {**configured.deciding.thresholds, **{name: each.threshold.value for name, each in learnt.items()}}
            deciding = configured.deciding.model_copy(update={"thresholds": values})
            self._settings, self._deciding_as_of = configured.model_copy(update={"deciding": deciding}), edition
        return self._settings

    def recalibrated(self, ruling: Ruling) -> Ruling:
        deciding = self.settings().deciding
        return calibration.recalibrated(ruling, self._tallies, deciding)

    def reader(self) -> Reader:
        """With reviewers' examples, and the rules that were made from their corrections."""
        edition, known = self._current(), self._reading_as_of
        reader, withdrawn = self._reader, self._withdrawn_as_of
        if edition != known:
            with autocommit(self._engine) as connection:
                made = self._usable_rules(connection)
                if made != self._rules or edition.retractions != known.retractions:
                    settings = self._configured.understanding
                    reader = Reader(self._handlers, settings.model_copy(update={"rules": (*settings.rules, *made)}))
                    known, withdrawn = Edition(), 0
                examples, withdrawn = lessons.since(connection, edition=known.lessons, sequence=withdrawn)
                if examples:
                    reader.learn(examples)
            self._reader, self._rules, self._reading_as_of = reader, made, edition
            self._withdrawn_as_of = withdrawn
        return reader

    def _current(self) -> Edition:
        if time.monotonic() >= self._expires:
            with autocommit(self._engine) as connection:
                self._edition = editions.current(connection)
            self._expires = time.monotonic() + FRESH_SECONDS
        return self._edition

    def _usable_rules(self, connection: Connection) -> tuple[Rule, ...]:
        """A rule whose handler has been removed must not stop all mail."""
        stored = connection.scalars(select(rules.c.definition).where(rules.c.enabled).order_by(rules.c.created_at))
        made = [Rule(**definition) for definition in stored]
        actions = {action.name for handler in self._handlers.values() for action in handler.actions}
        usable = tuple(rule for rule in made if rule.action is None or rule.action in actions)
        if len(usable) < len(made):
            log.warning("rules that name an unknown action are ignored", rules=len(made) - len(usable))
        return usable
