"""The worker's end of the sandbox: starts it, asks it, and replaces it when it dies or overruns."""

import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress

from pipeline.core.errors import Retryable
from pipeline.documents.request import NeedsOcr
from pipeline.documents.sandbox.wire import SandboxReply, read_reply, send
from pipeline.item.controls import Control, Stop, corrupt

START_SECONDS = 120

#: The rest of the environment, with its keys and database passwords, stays out of the parsers' reach.
_PASSED_ON = ("PATH", "PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH", "LANG", "TMPDIR", "TESSDATA_PREFIX")
#: Threads would spend the memory limit on stacks, and make Tesseract slower on a busy host.
_ONE_THREAD = {"OMP_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
_DIED = (EOFError, ConnectionError, pickle.UnpicklingError)


class Sandbox:
    def __init__(self, megabytes: int) -> None:
        self._megabytes = megabytes
        self._child: _Child | None = None
        self._turn = threading.RLock()

    def call(self, task: str, *arguments: object, seconds: float) -> object:
        with self._turn:
            reply = self._ask_twice((task, arguments), seconds)
            if reply.spent:
                self.close()
        if reply.outage:
            raise Retryable(*reply.outage)
        if reply.ocr_pages:
            raise NeedsOcr(reply.ocr_pages)
        if reply.stop:
            raise Stop(reply.stop)
        return reply.value

    def close(self) -> None:
        with self._turn:
            child, self._child = self._child, None
            if child:
                child.end()

    def _ask_twice(self, message: object, seconds: float) -> SandboxReply:
        """One death may be the host's doing, or an earlier file's. Only a second one is laid on this file."""
        for _ in range(2):
            try:
                return self._ask(message, seconds)
            except TimeoutError:
                detail = f"Reading it took more than {seconds:g} seconds (validation.parser_seconds)."
                raise Stop(Control.PARSER_TIME.stopped(detail)) from None
            except _DIED:
                continue
        raise corrupt("It crashes the parser, or exhausts its memory (validation.parser_megabytes).")

    def _ask(self, message: object, seconds: float) -> SandboxReply:
        if self._child is None or self._child.owner != os.getpid():
            self._child = self._start()
        try:
            return self._child.ask(message, seconds)
        except BaseException:
            # Whatever cut the exchange short, its late reply must never be taken for the next file's.
            self.close()
            raise

    def _start(self) -> "_Child":
        child = None
        try:
            child = _Child(self._megabytes)
            child.ask(("ping", ()), START_SECONDS)
        except (OSError, *_DIED) as error:
            if child:
                child.end()
            raise Retryable("sandbox_unavailable", f"the parsers' process did not start: {error!r}") from None
        return child


class _Child:
    def __init__(self, megabytes: int) -> None:
        self.owner = os.getpid()
        self._socket, theirs = socket.socketpair()
        self._stream = self._socket.makefile("rwb")
        module = f"{__package__}.server"
        with theirs:
            # Its standard input is a lifeline that is never written to. What parsers print may quote the file.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, str(theirs.fileno()), str(megabytes)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env={name: os.environ[name] for name in _PASSED_ON if name in os.environ} | _ONE_THREAD,
                start_new_session=True,
            )

    def ask(self, message: object, seconds: float) -> SandboxReply:
        self._socket.settimeout(seconds)
        send(self._stream, message)
        return read_reply(self._stream)

    def end(self) -> None:
        if self.owner != os.getpid():
            return
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()
        with suppress(OSError):
            self._stream.close()
        self._socket.close()
