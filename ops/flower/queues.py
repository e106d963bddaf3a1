"""The five queues as they stand now, and an admin's orders for them."""

import asyncio
from contextlib import suppress
from http import HTTPStatus

import redis
from flower.views.workers import WorkerView
from kombu.exceptions import KombuError
from tornado import web

from models.states import Stage
from ops.flower.pages import FlowerPage
from pipeline.core.errors import SetupError
from pipeline.ledger import queues
from pipeline.ledger.depths import depths
from workers.heartbeat import listeners
from workers.redis_client import connect

_ANSWER_SECONDS = 2


class BrokerPage(FlowerPage):
    async def get(self, problem: str | None = None) -> None:
        with self.runtime.reading() as connection:
            known = {"depths": depths(connection), "orders": queues.read_orders(connection)}
        messages, pools = await asyncio.to_thread(self._messages), await asyncio.to_thread(self._pools)
        self.render(
            "broker.html", messages=messages, pools=pools, largest=queues.LARGEST_POOL, problem=problem, **known
        )

    async def post(self) -> None:
        try:
            await asyncio.to_thread(self._order, self.admin)
        except SetupError as error:
            self.set_status(HTTPStatus.BAD_REQUEST)
            await self.get(str(error))
        else:
            self.redirect("/broker", status=303)

    def _order(self, by: str) -> None:
        name, order = self.field("queue") or "", self.field("do")
        if name not in list(Stage) or order not in ("pause", "resume", "scale"):
            raise web.HTTPError(HTTPStatus.BAD_REQUEST)
        stage = Stage(name)
        with self.runtime.engine.begin() as connection:
            if order == "scale":
                size = queues.read_size(stage, self.field("size") or "default")
                queues.set_concurrency(connection, stage, size, by=by)
            else:
                queues.set_paused(connection, stage, order == "pause", by=by)

    def _messages(self) -> dict[Stage, object]:
        """Empty if Redis is out of reach."""
        with suppress(redis.RedisError), connect(self.application.redis_url) as client:
            return {stage: client.llen(stage.value) for stage in Stage}
        return {}

    def _pools(self) -> dict[Stage, dict[str, int | None]]:
        """Each queue's pools, with their sizes. None stands for a pool that did not answer in time."""
        heard = [each for each in listeners(self.application.redis_url) if each.name in list(Stage)]
        nodes, stats = [each.node for each in heard], None
        with suppress(KombuError, redis.RedisError):
            stats = nodes and self.capp.control.inspect(nodes, timeout=_ANSWER_SECONDS).stats()
        sizes = {node: each["pool"]["max-concurrency"] for node, each in (stats or {}).items()}
        return {stage: {each.node: sizes.get(each.node) for each in heard if each.name == stage} for stage in Stage}


class Worker(WorkerView):  # type: ignore[misc]
    async def get(self, name: str) -> None:
        """Flower's own page shows what the worker said at the visit before."""
        await self.application.update_workers(workername=name)
        await super().get(name)


ROUTES = [("/broker", BrokerPage), ("/worker/(.+)", Worker)]
