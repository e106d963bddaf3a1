"""What a check finds."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

import structlog
from sqlalchemy.exc import DBAPIError

from pipeline.core.database import cause_of
from pipeline.core.errors import SetupError, StageError
from workers.runtime import Runtime

log = structlog.get_logger()


class Level(StrEnum):
    OK = "ok"
    #: It works, but perhaps not as the operator expects.
    WARN = "warn"
    FAIL = "fail"


@dataclass(frozen=True)
class Diagnosis:
    name: str
    level: Level
    #: What was found, or what is wrong and how to mend it.
    detail: str


def attempt(name: str, check: Callable[[Runtime], Iterable[Diagnosis]], runtime: Runtime) -> Iterator[Diagnosis]:
    try:
        yield from check(runtime)
    except (SetupError, StageError) as error:
        yield Diagnosis(name, Level.FAIL, str(error))
    except DBAPIError as error:
        yield Diagnosis(name, Level.FAIL, f"the database failed: {cause_of(error)}")
    except Exception as error:
        # One broken check must not hide the others.
        log.error("a check met an error that it did not foresee", check=name, exc_info=error)
        yield Diagnosis(name, Level.FAIL, f"an unforeseen {type(error).__name__}. The log shows where")
