"""Serves the metrics from a thread. Of a home's sweepers on one host, one serves and the others stand by."""

import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import structlog
from filelock import FileLock, Timeout

from ops.ports import listen
from pipeline.core.errors import SetupError
from pipeline.core.settings.load import Settings

log = structlog.get_logger()

PATH = "/metrics"
STAND_BY_SECONDS = 2


class _Server(ThreadingHTTPServer):
    def __init__(self, listener: socket.socket, scrape: Callable[[], bytes]) -> None:
        super().__init__(listener.getsockname()[:2], _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket, self.scrape = listener, scrape
        # One scrape at a time, so that scrapers cannot take the sweeper's connections.
        self.turn = threading.Lock()

    def handle_error(self, request: Any, client_address: Any) -> None:
        log.warning("a request for the metrics failed", exc_info=True)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 10

    def do_GET(self) -> None:
        if self.path.partition("?")[0] != PATH:
            self.send_error(HTTPStatus.NOT_FOUND, explain=f"The metrics are at {PATH}")
            return
        if not self.server.turn.acquire(timeout=self.timeout):
            self.send_error(HTTPStatus.SERVICE_UNAVAILABLE, explain="An earlier scrape is still running")
            return
        try:
            body = self.server.scrape()
        finally:
            self.server.turn.release()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """No access log."""


class _Endpoint:
    """It serves while it holds the home's lock, which passes on when its holder ends. It never stops the sweeping."""

    def __init__(self, settings: Settings, scrape: Callable[[], bytes]) -> None:
        self._settings, self._scrape = settings, scrape
        self._lock = FileLock(settings.home / "run" / f"metrics-{socket.gethostname()}.lock", thread_local=False)
        self._server: _Server | None = None
        self._complained = False

    def try_serving(self) -> None:
        try:
            self._lock.acquire(blocking=False)
            listener = listen(self._settings.home, "metrics", self._settings.metrics, PATH)
        except Timeout:
            return
        except (SetupError, OSError) as error:
            self._lock.release()
            if not self._complained:
                log.warning("the metrics are not served, until this is mended", cause=str(error))
            self._complained = True
            return
        self._server = _Server(listener, self._scrape)
        threading.Thread(target=self._server.serve_forever, name="metrics", daemon=True).start()

    def stand_by(self, over: threading.Event) -> None:
        while not self._server and not over.wait(STAND_BY_SECONDS):
            self.try_serving()

    def close(self) -> None:
        if self._server:
            self._server.shutdown()
            self._server.server_close()
        self._lock.release()


@contextmanager
def serving(settings: Settings, scrape: Callable[[], bytes]) -> Iterator[None]:
    endpoint, over = _Endpoint(settings, scrape), threading.Event()
    endpoint.try_serving()
    waiting = threading.Thread(target=endpoint.stand_by, args=(over,), name="metrics stand-by", daemon=True)
    waiting.start()
    try:
        yield
    finally:
        over.set()
        waiting.join()
        endpoint.close()
