"""What stops work on one capture. The others go on."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pipeline.core.errors import SetupError


class Refused(SetupError):
    """It cannot be done, and nothing was changed. The message says why."""


class Stale(Refused):
    """The file has changed or gone since it was read, so someone else got there first."""


@dataclass(frozen=True)
class FileProblem:
    path: str
    cause: str


@contextmanager
def noting(problems: list[FileProblem], path: str) -> Iterator[None]:
    try:
        yield
    except Refused as error:
        problems.append(FileProblem(path, str(error).removeprefix(f"{path}: ")))
    except OSError as error:
        problems.append(FileProblem(path, error.strerror or type(error).__name__))
