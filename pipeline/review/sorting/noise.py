"""The discard rules for mail: a file in the home, plus what people have discarded or kept."""

import os
import tempfile
from importlib.resources import files
from pathlib import Path

import yaml
from sqlalchemy import Connection, select

from models.items import items
from models.review import verdicts
from pipeline.core.errors import SetupError
from pipeline.review.states import VerdictKind, VerdictState, stands
from pipeline.review.triage.discard_rules import FILE_NAME, DiscardRules, read_rules
from pipeline.review.triage.noise import Lesson, NoiseFilter

MOST_LESSONS = 5000


def standard_file() -> bytes:
    return files("pipeline.review").joinpath("vocabulary", FILE_NAME).read_bytes()


def rules_file(home: Path) -> bytes:
    try:
        return (home / FILE_NAME).read_bytes()
    except FileNotFoundError:
        return standard_file()
    except OSError as error:
        raise SetupError(f"cannot read {home / FILE_NAME}: {error.strerror}") from None


def mail_rules(data: bytes) -> DiscardRules:
    """A top-level key that the file leaves out keeps its standard value for mail."""
    own = read_rules(data)
    given = yaml.load(data, yaml.CBaseLoader) or {}
    return read_rules(standard_file()).model_copy(update={key: getattr(own, key) for key in given})


def save_rules(home: Path, text: str) -> None:
    data = text.replace("\r\n", "\n").encode("utf-8", "replace")
    mail_rules(data)
    descriptor, draft = tempfile.mkstemp(dir=home, prefix=".draft-")
    with os.fdopen(descriptor, "wb") as file:
        file.write(data)
    Path(draft).replace(home / FILE_NAME)


def host_of(sender: str | None) -> str:
    return (sender or "").rpartition("@")[2]


def noise_filter(connection: Connection, rules: DiscardRules) -> NoiseFilter:
    """Whatever a person did but discard it, they kept it."""
    latest = (
        select(items.c.sender, items.c.subject, verdicts.c.kind, verdicts.c.suggestion["signals"]["noise_rule"].astext)
        .select_from(verdicts.join(items))
        .where(stands(VerdictState.APPLIED), ~verdicts.c.bulk)
        .where(verdicts.c.kind.in_([VerdictKind.DISCARD, VerdictKind.KEEP, VerdictKind.APPROVE, VerdictKind.HANDLED]))
        .order_by(verdicts.c.id.desc())
        .limit(MOST_LESSONS)
    )
    rows = reversed(connection.execute(latest).all())
    return NoiseFilter(
        rules,
        (
            Lesson(host_of(sender), subject or "", kind == VerdictKind.DISCARD, rule)
            for sender, subject, kind, rule in rows
        ),
    )
