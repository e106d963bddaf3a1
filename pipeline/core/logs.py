"""Logs, on standard error: JSON unless that is a terminal. Each line has a correlation id, and no mail content."""

import logging
import secrets
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

import structlog
from structlog.typing import EventDict, Processor

# Parsers and HTTP clients log the text and addresses that they work on, so other libraries are not heard.
_HEARD = ("celery", "kombu", "multiprocessing")


def configure(*, level: str, form: str, process: str) -> None:
    defaults = {"process": process, "correlation_id": secrets.token_hex(8)}

    def add_defaults(_logger: Any, _method: str, event: EventDict) -> EventDict:
        return {**defaults, **event}

    as_json = form == "json" or (form == "auto" and not sys.stderr.isatty())
    processors: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        add_defaults,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        _describe_exception,
        structlog.processors.JSONRenderer() if as_json else structlog.dev.ConsoleRenderer(),
    ]
    structlog.configure(
        processors=processors,
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: _Writer(),
    )
    logging.basicConfig(level=logging.WARNING, handlers=[_Bridge()], force=True)
    # Billiard's logger passes nothing on by itself.
    logging.getLogger("multiprocessing").handlers = [_Bridge()]
    logging.captureWarnings(True)


def places(error: BaseException) -> list[str]:
    """Where an exception passed, innermost last."""
    frames = traceback.extract_tb(error.__traceback__)[-8:]
    return [f"{'/'.join(Path(frame.filename).parts[-3:])}:{frame.lineno} in {frame.name}" for frame in frames]


def _describe_exception(_logger: Any, _method: str, event: EventDict) -> EventDict:
    """Keeps an exception's class and places, and drops its message, which may quote a mail."""
    given = event.pop("exc_info", None)
    error = given[1] if isinstance(given, tuple) else sys.exc_info()[1] if given is True else given
    if isinstance(error, BaseException):
        event.update(exception=type(error).__name__, places=places(error))
    return event


class _Writer:
    def msg(self, line: str) -> None:
        # A full disk must not stop the work.
        with suppress(OSError):
            sys.stderr.write(f"{line}\n")
            sys.stderr.flush()

    debug = info = warning = error = critical = msg


class _Bridge(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.name.partition(".")[0] in _HEARD:
            first_line = record.getMessage().strip().partition("\n")[0]
            structlog.get_logger().log(record.levelno, first_line, logger=record.name, exc_info=record.exc_info)
