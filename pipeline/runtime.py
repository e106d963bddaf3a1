"""What a process needs to do the work. Each dear part is made on first use, in the process that uses it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from sqlalchemy import Connection, Engine

from pipeline.core.blobs import BlobStore, open_store
from pipeline.core.settings.load import Settings
from pipeline.core.settings.subscribers import Subscription
from pipeline.ledger.job import Due, Waker, batches
from pipeline.ledger.transaction import Transaction

if TYPE_CHECKING:
    from handlers.kit import ActionSpec, Handler
    from pipeline.decisions.delivery.subscribers import Senders
    from pipeline.documents.inspector import Inspector
    from pipeline.meaning import Reader
    from pipeline.meaning.registry import Packs
    from pipeline.meaning.router import ModelRouter
    from pipeline.meaning.router.routes import Routes
    from pipeline.records.anchoring.index import ShapeCache
    from pipeline.review.learning.teaching import Teaching


class Runtime:
    def __init__(self, settings: Settings, engine: Engine, waker: Waker | None = None) -> None:
        self.settings = settings
        self.engine = engine
        self.waker = waker
        self.blobs: BlobStore = open_store(settings.storage, settings.home)

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self.engine.begin() as connection:
            transaction = Transaction(connection, waking=self.waker is not None)
            yield transaction
        self.wake(transaction.due)

    def reading(self) -> Connection:
        """A connection with no transaction around its statements, which saves two round trips."""
        return self._autocommit.connect()

    @cached_property
    def _autocommit(self) -> Engine:
        return self.engine.execution_options(isolation_level="AUTOCOMMIT")

    def wake(self, due: Iterable[Due]) -> None:
        for stage, job_ids in batches(due, self.settings.ledger.batch_size):
            if self.waker is None or not self.waker.wake(stage, job_ids):
                return

    def router(self, item_id: str) -> "ModelRouter":
        """The models, as one job on one item may use them."""
        from pipeline.meaning.router import ModelRouter

        return ModelRouter(self, item_id)

    @cached_property
    def routes(self) -> "Routes":
        from pipeline.meaning.router.routes import Routes

        return Routes(self.settings.models)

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
    def reader(self) -> "Reader":
        from pipeline.meaning import Reader

        return Reader(self.handlers, self.settings.understanding)

    @cached_property
    def teaching(self) -> "Teaching":
        from pipeline.review.learning.teaching import Teaching

        return Teaching(self)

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
        from pipeline.decisions.delivery.subscribers import Senders

        return Senders(self)
