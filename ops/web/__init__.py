"""The `web` process: the review console and the API on one port."""

import asyncio

import structlog
import uvicorn
from fastapi import FastAPI

from ops import console
from ops.api import create_api
from ops.ports import listen
from pipeline.core.addresses import url_of
from pipeline.review.accounts.users import all_users
from workers.heartbeat import beating
from workers.runtime import Runtime

log = structlog.get_logger()


def create_app(runtime: Runtime) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.mount("/api", create_api(runtime))
    console.mount(app, runtime)
    return app


class _Server(uvicorn.Server):
    async def main_loop(self) -> None:
        """Uvicorn's own loop wakes ten times a second, which is a tenth of what an idle fleet may use."""
        while not await self.on_tick(0):
            await asyncio.sleep(1)


def serve(runtime: Runtime, redis_url: str) -> None:
    app = create_app(runtime)
    listener = listen(runtime.settings.home, "console", runtime.settings.web)
    _say_how_to_log_in(runtime)
    # No access log: a search's words are in its URL.
    config = uvicorn.Config(app, log_config=None, access_log=False, server_header=False, timeout_graceful_shutdown=5)
    with beating(redis_url, "web"):
        _Server(config).run([listener])


def _say_how_to_log_in(runtime: Runtime) -> None:
    url = url_of(runtime.settings.home, "console")
    with runtime.reading() as connection:
        if all_users(connection):
            log.info("the console is listening", url=url)
        else:
            log.warning("nobody can log in yet. Make the first admin: postroom users add NAME --role admin", url=url)
