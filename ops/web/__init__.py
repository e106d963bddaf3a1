"""The `web` process: the review console and the API on one port."""

import uvicorn
from fastapi import FastAPI

from ops.listening import listen
from pipeline.runtime import Runtime
from workers.heartbeat import beating


def create_app(runtime: Runtime) -> FastAPI:
    app = FastAPI(openapi_url=None)
    return app


def serve(runtime: Runtime, redis_url: str) -> None:
    app = create_app(runtime)
    listener = listen(runtime.settings.home, "console", runtime.settings.web)
    # No access log: a search's words are in its URL.
    config = uvicorn.Config(app, log_config=None, access_log=False, server_header=False, timeout_graceful_shutdown=5)
    with beating(redis_url, "web"):
        uvicorn.Server(config).run([listener])
