"""Tells an item's story in words, stage by stage."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from models.states import Stage
from ops.words import count, pairs, plain

Json = Mapping[str, Any]


def tell(story: Json) -> Iterator[str]:
    return map(plain, _lines(story))


def _lines(story: Json) -> Iterator[str]:
    result = story["result"]
    yield f"{result['id']}  {result['state']}" + (f", {result['disposition']}" if result["disposition"] else "")
    yield from (f"{name.title():8} {result[name]}" for name in ("from", "subject", "reason") if result[name])
    yield from [f"{'Sent':8} {_when(datetime.fromisoformat(result['sent_at']))}"] if result["sent_at"] else ()
    yield from ("", "Intake")
    for place, receipt in enumerate(story["receipts"]):
        yield f"  {_when(receipt['received_at'])}  {receipt['source']}" + (" (duplicate)" if place else "")
    for stage, chapter in _CHAPTERS.items():
        if jobs := [job for job in story["jobs"] if job["stage"] == stage]:
            yield from ("", stage.title())
            yield from (f"  {line}" for line in chapter(story, jobs))
    yield from ("", "Replays") if story["replays"] else ()
    for each in story["replays"]:
        note = f": {each['note']}" if each["note"] else ""
        yield f"  {_when(each['asked_at'])}  {each['action']} of {each['stage']} by {each['asked_by']}{note}"
        if each["action"] == "replay":
            yield f"    {_version_changes(each['versions'], each['versions_after'])}"


def _version_changes(before: Json, after: Json) -> str:
    """`after` holds only the versions that the repeated stages used."""
    changes = [f"{name} {before.get(name, 'none')} to {new}" for name, new in after.items() if before.get(name) != new]
    if changes:
        return f"versions changed: {', '.join(changes)}"
    return f"versions unchanged: {pairs(after)}" if after else "it has not run again yet"


def _ingestion(story: Json, jobs: list[Json]) -> Iterator[str]:
    yield from _history(jobs)
    if stored := story["message"]:
        message = stored["message"]
        files = count(sum(len(each["position"]) == 1 for each in story["documents"]), "file")
        yield f"{files}, {count(len(message['text']), 'character')} of new text"
        yield from (f"forwards a mail from {each['sender']}" for each in message["forwards"])
        if stored["automatic"]:
            yield f"automatic: {stored['automatic']}"
        if message["defects"]:
            yield f"malformed: {', '.join(message['defects'])}"
        yield from _findings(stored["findings"])


def _validation(story: Json, jobs: list[Json]) -> Iterator[str]:
    for document in story["documents"]:
        indent = "  " * min(len(document["position"]) - 1, 6)
        standing = document["state"] + (f" ({document['reason']})" if document["reason"] else "")
        yield f"{indent}{_name(document)}  {document['media_type'] or ''}  {document['size']:,} bytes  {standing}"
        own = [job for job in jobs if job["unit"] == document["id"]]
        yield from (f"{indent}  {line}" for line in (*_history(own), *_findings(document["findings"])))


def _classification(story: Json, jobs: list[Json]) -> Iterator[str]:
    yield from _history(jobs)
    if not (stored := story["classification"]):
        return
    anchoring, choice = stored["anchoring"], stored["choice"]
    if anchor := anchoring["anchor"]:
        yield f"anchor: {stored['reference']} by {anchor['method']}, “{anchor['evidence']}”"
        if anchor["doubt"]:
            yield f"  in doubt: {anchor['doubt']}"
    else:
        yield f"no anchor: {anchoring['reason']}"
    if anchoring["template"]:
        yield f"in the thread of our {anchoring['template']}"
    if choice and choice["category"]:
        yield f"category: {choice['category']} by {choice['method']}, {_ground(choice)}"
    for document in story["documents"]:
        if typing := document["typing"]:
            yield f"{_name(document)}: {typing['type'] or 'unknown'}, {_ground(typing)}"


def _extraction(story: Json, jobs: list[Json]) -> Iterator[str]:
    yield from _history(jobs)
    for document in story["documents"]:
        if (reading := document["reading"]) and (reading["fields"] or reading["findings"]):
            fields = pairs({name: value["text"] for name, value in reading["fields"].items()})
            yield f"{_name(document)}: {fields}; {count(len(reading['lines']), 'line')}"
            yield from (f"  {line}" for line in _findings(reading["findings"]))
    for decision in story["decisions"]:
        yield f"{decision['state']}: {decision['name']} on {decision['reference'] or 'no record'}, {_ground(decision)}"
        details = [pairs(decision["payload"]), *(hold["detail"] for hold in decision["holds"]), decision["event_id"]]
        details.append(decision["decided_by"] and f"decided by {decision['decided_by']}")
        yield from (f"  {detail}" for detail in details if detail)


def _delivery(story: Json, jobs: list[Json]) -> Iterator[str]:
    for job in jobs:
        yield job["unit"].replace("/", " to ", 1)
        yield from (f"  {line}" for line in _history([job]))


def _history(jobs: Iterable[Json]) -> Iterator[str]:
    for job in jobs:
        for attempt in job["attempts"]:
            why = f"{attempt['error_type']}: {attempt['summary']}" if attempt["error_type"] else ""
            yield f"{_when(attempt['ended_at'])}  {attempt['outcome']}  {why}  [{pairs(attempt['versions'])}]"
        if job["state"] in ("queued", "running"):
            yield f"{job['state']}, due {_when(job['due_at'])}" + (f": {job['summary']}" if job["summary"] else "")


def _findings(findings: Iterable[Json]) -> Iterator[str]:
    for finding in findings:
        yield f"{finding['control']}: {finding['verdict']}" + (f". {finding['detail']}" if finding["detail"] else "")


def _ground(judged: Json) -> str:
    return f"confidence {judged['confidence']:.2f}" + (f", “{judged['evidence']}”" if judged["evidence"] else "")


def _name(document: Json) -> str:
    return str(document["filename"] or f"part {document['path']}")


def _when(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S}Z"


_CHAPTERS: Mapping[Stage, Callable[[Json, list[Json]], Iterator[str]]] = dict(
    zip(Stage, (_ingestion, _validation, _classification, _extraction, _delivery), strict=True)
)
