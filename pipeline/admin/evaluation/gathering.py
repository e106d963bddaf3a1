"""Makes the report from the database in which a labelled folder was run."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from sqlalchemy import Connection, Engine, select

from handlers.kit import ActionSpec
from models.jobs import attempts
from models.records import records
from pipeline.admin.evaluation.labels import Label
from pipeline.admin.evaluation.marking import mark_mail
from pipeline.admin.evaluation.report import Report
from pipeline.admin.item_results import results_of
from pipeline.core.database import autocommit
from pipeline.core.references import key_of
from pipeline.ledger.depths import troubles
from pipeline.meaning.router.spending import usage

NAMES_SHOWN = 8


def gather(
    engine: Engine,
    actions: Mapping[str, ActionSpec],
    labels: Sequence[Label],
    item_ids: Sequence[str],
    *,
    folder: str,
    settings: str,
) -> Report:
    """`item_ids` are in the order of the labels."""
    required = {name: spec.required for name, spec in actions.items()}
    with autocommit(engine) as connection:
        results = results_of(connection, item_ids)
        return Report.of(
            [mark_mail(label, result, required) for label, result in zip(labels, results, strict=True)],
            folder=folder,
            settings=settings,
            usage=usage(connection),
            versions=_versions(connection),
            notes=list(_notes(connection, actions, labels, item_ids)),
        )


def _versions(connection: Connection) -> dict[str, list[str]]:
    used = defaultdict(set)
    for versions in connection.scalars(select(attempts.c.versions).distinct()):
        for name, version in versions.items():
            used[name].add(version)
    return {name: sorted(used[name]) for name in sorted(used)}


def _notes(
    connection: Connection, actions: Mapping[str, ActionSpec], labels: Sequence[Label], item_ids: Sequence[str]
) -> Iterator[str]:
    for each in troubles(connection, item_ids):
        yield f"{each.stage} jobs {'that failed' if each.failed else 'left waiting'}, {each.jobs}: {each.summary}"
    due = [action for label in labels for action in label.expect.due]
    known = set(map(key_of, connection.scalars(select(records.c.reference))))
    anchors = set().union(*(action.anchors for action in due), *(label.expect.anchors for label in labels))
    firsts = dict(zip(reversed(item_ids), reversed(labels), strict=True))
    oddities = {
        "Labelled actions that no handler declares": {action.name for action in due} - actions.keys(),
        "Labelled anchors that are not in records.csv": {each for each in anchors if key_of(each) not in known},
        "Copies of an earlier mail, marked on its result": {
            label.file for label, item_id in zip(labels, item_ids, strict=True) if firsts[item_id] is not label
        },
    }
    for what, names in oddities.items():
        if names:
            yield f"{what}: {', '.join(sorted(names)[:NAMES_SHOWN])}" + (", and more" * (len(names) > NAMES_SHOWN))
