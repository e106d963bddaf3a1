"""What every source is, and how its failures are put into words."""

import ssl
import threading
from typing import Protocol

import structlog
from sqlalchemy.exc import SQLAlchemyError

from pipeline.core.errors import SetupError, StageError

log = structlog.get_logger()


class Source(Protocol):
    #: Its kind, and for most kinds a colon and more.
    name: str

    def check(self) -> str:
        """Says what it found, or raises an error that says what to mend. It takes no mail."""

    def open(self) -> None:
        """Does what must be done before its process is said to be up."""

    def run(self, stopping: threading.Event) -> None: ...


def explain(error: Exception) -> str:
    """Words that are safe to store and to log."""
    if isinstance(error, SetupError | StageError):
        return str(error)
    if isinstance(error, SQLAlchemyError):
        return "the database failed. Check that Postgres is up and has room"
    log.error("a source met an error that it did not foresee", exc_info=error)
    return f"an unforeseen {type(error).__name__}. The log shows where"


def unreachable(place: str, error: BaseException) -> SetupError:
    cause: BaseException | None = error
    while cause and not isinstance(cause, OSError):
        cause = cause.__cause__ or cause.__context__
    if isinstance(cause, ssl.SSLCertVerificationError):
        return SetupError(
            f"the certificate of {place} is not trusted ({cause.verify_message.rstrip('.')})."
            " Use the name that it was issued for, and trust its issuer through ca_file or SSL_CERT_FILE"
        )
    if isinstance(cause, ssl.SSLError):
        return SetupError(f"no TLS with {place} ({cause.reason}). Check that this port speaks the kind that is set")
    why = "it timed out" if isinstance(cause, TimeoutError) else getattr(cause, "strerror", None)
    return SetupError(f"cannot reach {place}: {why or 'it hung up'}. Check its name and port, and that it is up")
