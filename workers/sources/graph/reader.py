"""Takes the new mail of one Microsoft 365 folder, by delta queries."""

import threading
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

import structlog

from models.states import Format, MailProvider
from pipeline.core.errors import Retryable, SetupError
from pipeline.mail.sources.cursors import Cursor
from pipeline.stages.intake import Arrival
from workers.runtime import Runtime
from workers.sources.fetching import Fetcher
from workers.sources.graph.mailbox import DeltaPage, GraphMailbox, GraphRefusal
from workers.sources.web import THROTTLED

log = structlog.get_logger()

#: How often Graph may be too busy for one mail, while it lists the folder, before the others go first.
BUSY_TRIES = 3
#: At which try a listed mail that is not found counts as deleted. The last two tries are a round apart.
MISSING_TRIES = 3


class GraphFolder(Fetcher):
    def __init__(self, runtime: Runtime, name: str, mailbox: GraphMailbox, folder: str) -> None:
        super().__init__(runtime, name, mailbox.settings.poll_seconds)
        self._mailbox, self._settings, self._folder = mailbox, mailbox.settings, folder
        self._is_sent = folder == self._settings.sent_folder
        self._since = self._settings.start_of(folder)
        self._folder_id: str | None = None
        self._tries: Counter[str] = Counter()

    def check(self) -> str:
        folder = self._mailbox.find_folder(self._folder)
        listed = self._mailbox.page(self._mailbox.first_link(folder["id"])).entries
        if listed:
            # Mail.ReadBasic.All is enough to list mail, and not to read it.
            self._mailbox.download(listed[0]["id"])
        return f"signed in. Mails in the folder: {folder.get('totalItemCount')}"

    def fetch(self, stopping: threading.Event) -> str | None:
        folder_id = self._folder_id = self._folder_id or self._mailbox.find_folder(self._folder)["id"]
        scope = f"{self._settings.graph_url} {self._settings.mailbox} {folder_id} {self._since} {self._is_sent}"
        cursor = self._take_new(scope, self._mailbox.first_link(folder_id), stopping)
        if self.owed_are_due(cursor) and not stopping.is_set():
            with self.retrying_owed(), suppress(SetupError):
                cursor = self.bookmark.read(scope)
                for message_id in cursor.owed:
                    cursor = self.bookmark.save(self._take(cursor, {"id": message_id}))
        return _owed_problem(cursor)

    def close(self) -> None:
        # The folder may have been deleted and made again.
        self._folder_id = None

    def _take_new(self, scope: str, first_link: str, stopping: threading.Event) -> Cursor:
        may_restart = True
        while True:
            with self.bookmark.turn():
                cursor = self.bookmark.read(scope)
                try:
                    page = self._mailbox.page(cursor.position or first_link)
                except GraphRefusal as refusal:
                    if not (refusal.is_expired_link and may_restart):
                        raise
                    log.info("a delta link has expired, so the folder is listed afresh", source=self.name)
                    page, may_restart = self._mailbox.page(first_link), False
                cursor = self._take_page(cursor, page, stopping)
            if page.is_last or stopping.is_set():
                return cursor
            self.health.fetched(_owed_problem(cursor))

    def _take_page(self, cursor: Cursor, page: DeltaPage, stopping: threading.Event) -> Cursor:
        # A mail is listed again whenever someone reads or flags it.
        present = {entry["id"]: entry for entry in page.entries if "@removed" not in entry}
        taken = self.bookmark.taken([self._key(message_id) for message_id in present])
        for message_id, entry in present.items():
            if stopping.is_set():
                return cursor
            if self._key(message_id) not in taken and message_id not in cursor.owed:
                cursor = self._take(cursor, entry)
        return self.bookmark.save(replace(cursor, position=page.link))

    def _take(self, cursor: Cursor, entry: dict[str, Any]) -> Cursor:
        message_id = entry["id"]
        self._tries[message_id] += 1
        with self.owing_on_failure(cursor, message_id):
            try:
                # The entry for a change may hold only what has changed.
                entry = entry if "receivedDateTime" in entry else self._mailbox.describe(message_id)
                if self._is_wanted(entry):
                    if not (raw := self._mailbox.download(message_id)):
                        return cursor.owing(message_id)
                    self._store(message_id, raw, entry.get("conversationId"))
            except GraphRefusal as refusal:
                if refusal.status in (401, 403):
                    raise
                if refusal.code != "ErrorItemNotFound" or self._tries[message_id] < MISSING_TRIES:
                    return cursor.owing(message_id)
                log.warning("a mail was deleted for good before it could be read", source=self.name)
            except Retryable as error:
                if error.kind != THROTTLED or self._tries[message_id] < BUSY_TRIES:
                    raise
                owing = self.bookmark.save(cursor.owing(message_id))
                if error.retry_after:
                    raise
                return owing
        del self._tries[message_id]
        return cursor.without(message_id)

    def _store(self, message_id: str, raw: bytes, thread_id: str | None) -> None:
        arrival = Arrival(
            f"{self.name};ID={message_id}",
            Format.EML,
            raw,
            mailbox=self._settings.mailbox,
            thread_id=thread_id,
            provider=MailProvider.MICROSOFT_365,
        )
        self.keep(arrival, sent=self._is_sent)
        self.bookmark.mark_taken(self._key(message_id))

    def _key(self, message_id: str) -> str:
        """Mail that was recorded as sent is still to be stored, should its folder later be named in `folders`."""
        return f"sent {message_id}" if self._is_sent else message_id

    def _is_wanted(self, entry: dict[str, Any]) -> bool:
        received = entry.get("receivedDateTime")
        is_old = self._since and received and datetime.fromisoformat(received).date() < self._since
        return not (is_old or entry.get("isDraft"))


def _owed_problem(cursor: Cursor) -> str | None:
    if not cursor.owed:
        return None
    return (
        f"Graph will not hand over {len(cursor.owed)} of the mails, such as {min(cursor.owed)}."
        " It is asked again until it does, or they are deleted"
    )
