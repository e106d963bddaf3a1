"""The auditor's bundle: a ZIP of all about a record, made as it is read, with one file in memory at a time."""

import hashlib
import json
import time
import zipfile
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from models.states import Format
from ops.console import wording
from ops.console.rendering import render, render_masked
from pipeline.admin.evidence import Exhibit, Original, Scope, exhibit_of
from pipeline.core import audit
from pipeline.core.errors import Retryable
from pipeline.core.version import VERSION
from pipeline.decisions.delivery.files import safe_name
from pipeline.review.accounts import Role, User
from pipeline.review.chasing.posting import mail_of
from workers.runtime import Runtime

INDEX, SUMS = "index.html", "SHA256SUMS"
RECORDS, EVENTS, DECISIONS = "records.jsonl", "events.jsonl", "decisions.jsonl"
CHUNK = 256 * 1024
#: Unpacked in a user's folder, a path must stay under Windows's 260 characters.
LONGEST_NAME = 80


@dataclass(frozen=True)
class Listed:
    """A file's line in the index."""

    name: str
    sha256: str
    #: One of these two is set.
    path: str | None = None
    withheld: str | None = None


@dataclass
class _Pipe:
    """Takes what `zipfile` writes. It cannot seek, so nothing that has been passed on is written again."""

    chunks: list[bytes] = field(default_factory=list)

    def write(self, data: bytes) -> int:
        self.chunks.append(bytes(data))
        return len(data)

    def flush(self) -> None:
        """Nothing is held back."""

    def drain(self) -> Iterator[bytes]:
        data, self.chunks = b"".join(self.chunks), []
        if data:
            yield data


class Bundle:
    """Iterate over it, once, for its bytes. A viewer's has the masked index alone."""

    def __init__(self, runtime: Runtime, scope: Scope, user: User) -> None:
        self._runtime, self._scope, self._user = runtime, scope, user
        self._is_full = user.has(Role.REVIEWER)
        self._made_at = datetime.now(UTC)
        self.name = f"{safe_name(scope.record.reference)[:LONGEST_NAME]}-{self._made_at:%Y-%m-%d}.zip"
        self.included = self.withheld = self.lost = 0
        #: The hash of its list of checksums, once it is whole.
        self.seal = ""

    def __iter__(self) -> Iterator[bytes]:
        scope = self._scope
        self._log("bundle.started", mails=len(scope.item_ids), role=self._user.role.value)
        with ExitStack() as stack:
            self._texts: dict[str, IO[bytes]] = {
                name: stack.enter_context(SpooledTemporaryFile(CHUNK))
                for name in (INDEX, *((RECORDS, EVENTS, DECISIONS) if self._is_full else ()), SUMS)
            }
            self._pipe = _Pipe()
            self._zip = stack.enter_context(zipfile.ZipFile(self._pipe, "w"))  # type: ignore[call-overload]
            self._describe("start", scope=scope, user=self._user, made_at=self._made_at, version=VERSION)
            ours: dict[int, dict[str, list[object]]] = defaultdict(lambda: {"sent": [], "reminders": [], "marks": []})
            for kind in ("sent", "reminders", "marks"):
                for row in getattr(scope, kind):
                    ours[row.record_id][kind].append(row._asdict())
            for record in scope.members.values():
                self._note(RECORDS, {**record._asdict(), **ours[record.id]})
            for reminder in scope.reminders if self._is_full else ():
                mail = mail_of(reminder)
                self.included += 1
                yield from self._add(f"reminders/{reminder.id}.eml", [mail], len(mail))
            for number, item_id in enumerate(scope.item_ids, 1):
                yield from self._add_mail(number, item_id)
            self._describe("end", bundle=self)
            for name, text in self._texts.items():
                size = text.tell()
                text.seek(0)
                self.seal = yield from self._add(name, iter(partial(text.read, CHUNK), b""), size)
        self._log("bundle.made", files=self.included, withheld=self.withheld, sha256sums=self.seal)
        yield from self._pipe.drain()

    def _add_mail(self, number: int, item_id: str) -> Iterator[bytes]:
        with self._runtime.reading() as connection:
            exhibit = exhibit_of(connection, item_id, self._scope.members, log=self._user.has(Role.ADMIN))
        item = exhibit.item
        listed: list[Listed] = []
        folder = f"mail/{number:04}-{item.dated.astimezone(UTC):%Y-%m-%d}-{item_id[:8]}"
        for name, original in _named(exhibit):
            path = f"{folder}/{name}"
            data = self._read(original, item_id, is_first=not any(each.path for each in listed))
            if isinstance(data, str):
                self.withheld += 1
                listed.append(Listed(original.name or name, original.sha256, withheld=data))
            else:
                self.included += 1
                listed.append(Listed(original.name or name, original.sha256, path))
                yield from self._add(path, (data[at : at + CHUNK] for at in range(0, len(data), CHUNK)), len(data))
        self._describe("mail", number=number, exhibit=exhibit, listed=listed)
        for event in exhibit.events:
            self._note(EVENTS, event.model_dump(mode="json"))
        history = {kind: [row._asdict() for row in rows] for kind, rows in exhibit.history.items()}
        self._note(
            DECISIONS, {"item": item_id, "folder": folder, "reason": item.reason, "holds": item.holds, **history}
        )
        yield from self._pipe.drain()

    def _read(self, original: Original, item_id: str, *, is_first: bool) -> bytes | str:
        """Its bytes, or why they are not to be had. An outage of the store ends the bundle, since it will pass."""
        if original.withheld or not self._is_full:
            return original.withheld or "a viewer opens no original"
        blobs = self._runtime.blobs
        try:
            data = blobs.get(original.sha256)
        except Retryable as error:
            if error.kind != "storage_damaged" and blobs.has(original.sha256):
                raise
            self.lost += 1
            return "the store has lost or damaged it"
        if is_first:
            self._log("file.downloaded", item_id)
        return data

    def _add(self, path: str, chunks: Iterable[bytes], size: int) -> Generator[bytes, None, str]:
        entry, digest = zipfile.ZipInfo(path, time.gmtime(self._made_at.timestamp())[:6]), hashlib.sha256()
        entry.compress_type, entry.file_size, entry.external_attr = zipfile.ZIP_DEFLATED, size, 0o100644 << 16
        with self._zip.open(entry, "w") as file:
            for chunk in chunks:
                digest.update(chunk)
                file.write(chunk)
                yield from self._pipe.drain()
        if path != SUMS:
            self._texts[SUMS].write(f"{digest.hexdigest()}  {path}\n".encode())
        return digest.hexdigest()

    def _describe(self, part: str, **values: Any) -> None:
        template = f"bundle/{part}.html"
        values |= {"is_full": self._is_full, "plainly": partial(wording.plainly, actions=self._runtime.actions)}
        if self._is_full:
            page = render(template, values)
        else:
            with self._runtime.reading() as connection:
                page = render_masked(connection, template, values)
        self._texts[INDEX].write(page.encode())

    def _note(self, name: str, line: object) -> None:
        if self._is_full:
            text = json.dumps(line, ensure_ascii=False, default=lambda value: value.isoformat())
            self._texts[name].write(text.encode() + b"\n")

    def _log(self, act: str, item_id: str | None = None, **detail: object) -> None:
        with self._runtime.reading() as connection:
            audit.record(connection, self._user.name, act, item_id, bundle=self._scope.record.reference, **detail)


def _named(exhibit: Exhibit) -> Iterator[tuple[str, Original]]:
    # A file that came without a mail is its own first document.
    if exhibit.raw and (exhibit.item.format != Format.FILE or not exhibit.files):
        yield f"original.{exhibit.item.format}", exhibit.raw
    for place, file in enumerate(exhibit.files, 1):
        yield f"{place}-{safe_name(file.name, LONGEST_NAME)}", file
