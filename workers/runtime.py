"""Puts the pipeline's parts together. Each dear one is imported and made on first use, in the process that uses it.

Nothing in `pipeline/` knows this class: each part is given just what it needs.
"""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Engine

from pipeline.core.blobs import BlobStore, open_store
from pipeline.core.database import autocommit
from pipeline.core.settings.load import Settings
from pipeline.core.settings.subscribers import Subscription
from pipeline.ledger.job import Job, Waker
from pipeline.ledger.ledger import Ledger
from pipeline.ledger.transaction import Transaction

if TYPE_CHECKING:
    from handlers.kit import ActionSpec, Handler
    from pipeline.corpus.api import Corpus
    from pipeline.decisions.delivery.courier import Courier
    from pipeline.decisions.delivery.subscribers import Senders
    from pipeline.decisions.policy import Policy
    from pipeline.documents.declared import DocumentTypes
    from pipeline.documents.inspector import Inspector
    from pipeline.documents.sealing import Sealer
    from pipeline.ledger.result import Result
    from pipeline.meaning import Reader
    from pipeline.meaning.registry import Packs
    from pipeline.meaning.router import Models
    from pipeline.records.anchoring.index import ShapeCache
    from pipeline.records.sent import SentBook
    from pipeline.review.book.keeping import Keeper
    from pipeline.review.chasing.reminders import Chaser
    from pipeline.review.deciding.applying import Applier
    from pipeline.review.deciding.recording import Recorder
    from pipeline.review.learning.teaching import Teaching
    from pipeline.review.sorting.clerk import Clerk
    from pipeline.review.sorting.sorter import Sorter
    from pipeline.review.telling.lookout import Lookout
    from pipeline.stages.classification import Classification
    from pipeline.stages.delivery import Delivery
    from pipeline.stages.extraction import Extraction
    from pipeline.stages.ingestion import Ingestion
    from pipeline.stages.validation import Validation


class Runtime:
    def __init__(self, settings: Settings, engine: Engine, waker: Waker | None = None) -> None:
        self.settings = settings
        self.engine = engine
        self.ledger = Ledger(engine, settings.ledger, settings.lanes, settings.deciding.order_wait_seconds, waker)
        self.blobs: BlobStore = open_store(settings.storage, settings.home)

    def transaction(self) -> AbstractContextManager[Transaction]:
        return self.ledger.transaction()

    def reading(self) -> Connection:
        return autocommit(self.engine)

    def step(self, job: Job) -> "Result[Any]":
        """Does one job's work. Its stage is put together here, so that a fault in a part is that job's."""
        result: Result[Any] = getattr(self, job.stage)().run(job)
        return result

    def ingestion(self) -> "Ingestion":
        from pipeline.stages.ingestion import Ingestion

        return Ingestion(self.engine, self.blobs, self.settings.ingestion, self.settings.source)

    def validation(self) -> "Validation":
        from pipeline.stages.validation import Validation

        return Validation(
            self.engine, self.blobs, self.inspector, self.sealer, self.settings.ingestion, self.document_types
        )

    def classification(self) -> "Classification":
        from pipeline.stages.classification import Classification

        return Classification(
            bindings=self.settings.bindings(),
            packs=self.packs,
            engine=self.engine,
            models=self.models,
            shapes=self.shapes,
            document_types=self.document_types,
            reader=self.teaching.reader,
            settings=self.settings.anchoring,
            source=self.settings.source,
            teachers=frozenset(
                name for name, one in self.handlers.items() if any(spec.teaches for spec in one.actions)
            ),
        )

    def extraction(self) -> "Extraction":
        from pipeline.stages.extraction import Extraction

        return Extraction(
            ledger=self.ledger,
            models=self.models,
            reader=self.reader,
            policy=self.policy,
            subscribers=self.subscribers,
            documents=self.settings.documents,
            bindings=self.settings.bindings(),
            settings=self.teaching.settings,
            recalibrated=self.teaching.recalibrated,
        )

    def delivery(self) -> "Delivery":
        from pipeline.stages.delivery import Delivery

        return Delivery(self.engine, self.senders)

    @cached_property
    def models(self) -> "Models":
        from pipeline.meaning.router import Models

        return Models(self.engine, self.settings.models, self.settings.ledger.retry_base_seconds)

    @cached_property
    def packs(self) -> "Packs":
        from pipeline.meaning.registry import packs_for

        return packs_for(self.settings)

    @cached_property
    def handlers(self) -> Mapping[str, "Handler"]:
        from pipeline.meaning.registry import by_category

        return by_category(self.packs)

    @cached_property
    def actions(self) -> Mapping[str, "ActionSpec"]:
        return {action.name: action for handler in self.handlers.values() for action in handler.actions}

    @cached_property
    def document_types(self) -> "DocumentTypes":
        from pipeline.documents.declared import DocumentTypes

        return DocumentTypes(self.handlers.values())

    @cached_property
    def reader(self) -> "Reader":
        from pipeline.meaning import Reader

        return Reader(self.handlers, self.settings.understanding)

    @cached_property
    def teaching(self) -> "Teaching":
        from pipeline.review.learning.teaching import Teaching

        return Teaching(self.engine, self.settings, self.handlers, self.reader)

    @cached_property
    def inspector(self) -> "Inspector":
        from pipeline.documents.inspector import Inspector

        return Inspector(self.settings.validation)

    @cached_property
    def shapes(self) -> "ShapeCache":
        from pipeline.records.anchoring.index import ShapeCache

        return ShapeCache(self.settings.anchoring)

    @cached_property
    def subscribers(self) -> Mapping[str, Subscription]:
        return self.settings.subscriptions()

    @cached_property
    def senders(self) -> "Senders":
        from pipeline.decisions.delivery.folder import Folder
        from pipeline.decisions.delivery.subscribers import Senders
        from pipeline.decisions.delivery.webhook import Webhook
        from pipeline.review.telling.notifier import Notifier
        from workers.subscriber import CeleryTask

        home = self.settings.home
        return Senders(
            self.subscribers,
            {
                "webhook": partial(Webhook, home=home),
                "folder": partial(Folder, home=home, engine=self.engine, blobs=self.blobs),
                "celery": partial(CeleryTask, home=home, our_redis=self.settings.redis_url),
                "apprise": partial(Notifier, home=home, engine=self.engine, console=self.settings.console_address),
            },
        )

    @cached_property
    def keeper(self) -> "Keeper":
        from pipeline.review.book.keeping import Keeper

        return Keeper(self.engine, self.settings, lambda: self.handlers)

    @property
    def sealer(self) -> "Sealer":
        from pipeline.documents.sealing import Sealer

        return Sealer(self.settings.review.secret_key, self.settings.home)

    @property
    def sent_book(self) -> "SentBook":
        from pipeline.records.sent import SentBook

        return SentBook(self.ledger, self.shapes, self.settings.sent, self.settings.ingestion)

    @property
    def policy(self) -> "Policy":
        from pipeline.decisions.policy import Policy

        return Policy(self.actions, self.document_types, self.settings.source, self.handlers, self.shapes.shared)

    @property
    def recorder(self) -> "Recorder":
        from pipeline.review.deciding.recording import Recorder

        return Recorder(self.engine, self.policy, self.settings.review)

    @property
    def chaser(self) -> "Chaser":
        from pipeline.review.chasing.reminders import Chaser

        return Chaser(self.engine, self.keeper, self.settings.smtp, self.settings.attention, self.settings.home)

    def make_lookout(self) -> "Lookout":
        from pipeline.review.telling.lookout import Lookout

        return Lookout(self.engine, self.subscribers, self.settings.attention, self.keeper)

    def make_couriers(self) -> dict[str, "Courier"]:
        from pipeline.decisions.delivery.courier import Courier

        names = (name for name, subscriber in self.subscribers.items() if subscriber.takes_notices)
        return {name: Courier(self.engine, self.senders, name, self.settings.ledger) for name in names}

    def corpus(self, name: str) -> "Corpus":
        """The corpus of that name in `postroom.toml`."""
        from pipeline.corpus.api import Corpus

        return Corpus(*self.settings.corpora[name].paths(self.settings.home), validation=self.settings.validation)

    def make_applier(self) -> "Applier":
        from pipeline.review.deciding.applying import Applier

        return Applier(self.ledger, self.policy, self.subscribers, self.settings.deciding)

    def make_clerk(self) -> "Clerk":
        from pipeline.review.sorting.clerk import Clerk

        return Clerk(self.engine, self._make_sorter)

    def _make_sorter(self) -> "Sorter":
        from pipeline.core.settings.models import CATEGORY
        from pipeline.review.sorting.sorter import Sorter

        may_embed = self.settings.review.embeddings and self.models.routes.of(CATEGORY).local
        embed = (lambda texts: self.reader.embed(texts)) if may_embed else None
        return Sorter(self.engine, self.policy, self.settings.home, embed)
