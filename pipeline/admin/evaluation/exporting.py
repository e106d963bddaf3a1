"""Writes what people decided as a labelled folder, for `postroom eval`."""

import csv
import json
import re
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, select

from models.records import records, sent_mails
from models.review import verdicts
from models.states import Format
from pipeline.admin.evaluation.labels import FILE_NAME
from pipeline.core.blobs import BlobStore
from pipeline.core.database import autocommit
from pipeline.core.errors import SetupError
from pipeline.decisions.policy import Policy
from pipeline.records.columns import LINE_COLUMNS
from pipeline.review.matter import OF_READING, Matter
from pipeline.review.states import SETTLED, VerdictKind


def export(engine: Engine, blobs: BlobStore, policy: Policy, folder: Path) -> int:
    """Returns the number of mails. Nobody looked at each item of a bulk action, so those are left out."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise SetupError(f"{folder} exists already. Name a new or empty folder")
    with autocommit(engine) as connection:
        decided = select(verdicts.c.item_id).where(
            SETTLED, ~verdicts.c.bulk, verdicts.c.kind != VerdictKind.MERGE.value
        )
        item_ids = list(dict.fromkeys(connection.scalars(decided.order_by(verdicts.c.id))))
        if not item_ids:
            raise SetupError("nobody has decided anything yet, so there is nothing to export")
        (folder / "inbox").mkdir(parents=True)
        with (folder / FILE_NAME).open("w", encoding="utf-8") as labels:
            for item_id in item_ids:
                matter = Matter.load(connection, policy, item_id)
                name = f"inbox/{_file_name(matter)}"
                (folder / name).write_bytes(blobs.get(matter.item.blob))
                labels.write(json.dumps({"file": name, **_label(matter)}, ensure_ascii=False) + "\n")
        _write_tables(connection, folder)
    return len(item_ids)


def _file_name(matter: Matter) -> str:
    if matter.item.format != Format.FILE:
        return f"{matter.id}.{matter.item.format}"
    return f"{matter.id}-" + re.sub(r"[^\w.-]", "_", matter.item.filename or "file", flags=re.ASCII)[-100:]


def _label(matter: Matter) -> dict[str, Any]:
    verdict = matter.verdict
    assert verdict
    actions = [
        {"name": each.name, "anchors": [matter.reference(each.record_id)], "payload": dict(each.payload)}
        for each in matter.published
    ]
    anchors = [
        matter.reference(each)
        for each in dict.fromkeys([matter.record_id, *(each.record_id for each in matter.published)])
        if each
    ]
    # What must go to a person was right to wait, whatever that person then did.
    holds = [*matter.item.holds, *(hold for offer in verdict.original["offers"] for hold in offer["holds"])]
    was_held = any(hold["cause"] not in OF_READING for hold in holds)
    expect: dict[str, Any] = {"disposition": "no_action_needed", "anchors": anchors}
    if was_held or (not actions and verdict.kind in (VerdictKind.HANDLED, VerdictKind.APPROVE)):
        expect["disposition"] = "review"
    elif actions:
        expect |= {"disposition": "actioned", "actions": actions}
    amended = {each["document_id"]: each["fields"] for each in verdict.final["amendments"]}
    expect["documents"] = [
        {"filename": each.filename, "type": each.type, "fields": amended[each.id]}
        for each in matter.documents
        if each.id in amended and each.filename and matter.item.format != Format.FILE
    ]
    return {"tags": [verdict.kind, verdict.provenance], "expect": expect}


def _write_tables(connection: Connection, folder: Path) -> None:
    rows = connection.execute(select(records).order_by(records.c.id)).all()
    references = {row.id: row.reference for row in rows}
    extra = list(dict.fromkeys(name for row in rows for name in row.attributes))
    listed = [
        [
            row.kind,
            row.reference,
            references.get(row.parent_id),
            ";".join(row.aliases),
            ";".join(row.parties),
            *map(row.attributes.get, extra),
        ]
        for row in rows
    ]
    _write(folder / "records.csv", ["kind", "reference", "parent", "aliases", "parties", *extra], listed)
    titles = [name for name in LINE_COLUMNS if name != "per"]
    lines = [[row.reference, *(_cell(line, name) for name in titles)] for row in rows for line in row.lines]
    _write(folder / "lines.csv", ["reference", *titles], lines)
    sent = [
        [f"<{row.message_id}>", row.template, references[row.record_id], row.recipients, row.sent_at]
        for row in connection.execute(select(sent_mails))
    ]
    _write(folder / "sent.csv", ["message_id", "template", "reference", "to", "sent_at"], sent)


def _cell(line: dict[str, str], name: str) -> str:
    """With a fourth decimal, 1.250 cannot be taken for over a thousand."""
    text = line.get(name, "")
    return f"{text}0" if name in ("quantity", "unit_price", "received") and text[-4:-3] == "." else text


def _write(path: Path, header: list[str], rows: list[list[Any]]) -> None:
    if rows:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
