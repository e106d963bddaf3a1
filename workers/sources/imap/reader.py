"""Takes the new mail of one IMAP folder, by UID."""

import threading
import time
from dataclasses import replace

from imapclient.exceptions import IMAPClientAbortError

from models.states import Format
from pipeline.core.errors import SetupError
from pipeline.mail.sources.cursors import Cursor
from pipeline.stages.intake import Arrival
from workers.runtime import Runtime
from workers.sources.fetching import Fetcher
from workers.sources.imap.account import Account, hang_up
from workers.sources.imap.session import ImapSession

PER_TURN = 50
#: Some servers speak at every IDLE. Rounds that find nothing are at least this far apart.
REST_SECONDS = 1


class ImapFolder(Fetcher):
    def __init__(self, runtime: Runtime, name: str, account: Account, folder: str) -> None:
        super().__init__(runtime, name, account.settings.poll_seconds)
        self._account, self._settings, self._folder = account, account.settings, folder
        self._is_sent = folder == self._settings.sent_folder
        self._since = self._settings.start_of(folder)
        self._move_to = None if self._is_sent else self._settings.move_to
        self._session: ImapSession | None = None
        self._rest_until = 0.0

    def check(self) -> str:
        try:
            with self._account.explaining():
                session = self._open()
                if self._move_to and not session.can_move():
                    raise SetupError(session.move([], self._move_to))
        finally:
            self.close()
        way = "by IDLE" if self._settings.idle and session.can_idle else f"by a poll every {self.poll_seconds:g} s"
        return f"signed in. Mails in the folder: {session.size}. New ones are found {way}"

    def fetch(self, stopping: threading.Event) -> str | None:
        with self._account.explaining():
            session, settings = self._open(), self._settings
            scope = f"{settings.host} {settings.user} {session.validity} {self._since} {self._is_sent}"
            cursor = self._take_new(session, self.bookmark.read(scope), stopping)
            problem = self._move_stored(session, cursor)
            if self.owed_are_due(cursor) and not stopping.is_set():
                cursor = self._take_owed(session, scope)
            return problem or _owed_problem(cursor)

    def wait(self, stopping: threading.Event) -> None:
        if not self._session:
            return
        if self._settings.idle and self._session.can_idle:
            with self._account.explaining():
                self._session.idle(self.poll_seconds, stopping)
            stopping.wait(max(0, self._rest_until - time.monotonic()))
        else:
            super().wait(stopping)

    def close(self) -> None:
        if self._session:
            hang_up(self._session.client)
            self._session = None

    def _open(self) -> ImapSession:
        if not self._session:
            client = self._account.connect()
            try:
                self._session = ImapSession(client, self._folder, writable=bool(self._move_to))
            except BaseException:
                hang_up(client)
                raise
        return self._session

    def _take_new(self, session: ImapSession, cursor: Cursor, stopping: threading.Event) -> Cursor:
        new = session.uids_after(_last(cursor), self._since)
        self._rest_until = 0 if new else time.monotonic() + min(REST_SECONDS, self.poll_seconds)
        for start in range(0, len(new), PER_TURN):
            if start:
                self.health.fetched(_owed_problem(cursor))
            with self.bookmark.turn():
                expected, cursor = _last(cursor), self.bookmark.read(cursor.scope)
                if _last(cursor) < expected:
                    # Someone has set it back, so our list has a gap. The next round starts from there.
                    return cursor
                for uid in new[start : start + PER_TURN]:
                    if stopping.is_set():
                        return cursor
                    if uid > _last(cursor):
                        cursor = self._take(session, replace(cursor, position=str(uid)), str(uid))
        return cursor

    def _take_owed(self, session: ImapSession, scope: str) -> Cursor:
        with self.retrying_owed():
            cursor = self.bookmark.read(scope)
            try:
                for uid in cursor.owed:
                    cursor = self._take(session, cursor, uid)
            except (IMAPClientAbortError, OSError):
                self.close()
        return cursor

    def _take(self, session: ImapSession, cursor: Cursor, uid: str) -> Cursor:
        with self.owing_on_failure(cursor, uid):
            if raw := session.download(int(uid)):
                source = f"{self.name};UIDVALIDITY={session.validity};UID={uid}"
                mailbox = self._settings.mailbox or self._settings.user
                provider = self._account.provider_of(session.client)
                self.keep(Arrival(source, Format.EML, raw, mailbox=mailbox, provider=provider), sent=self._is_sent)
            is_owed = not raw and int(uid) in session.search(uid)
        return self.bookmark.save(cursor.owing(uid) if is_owed else cursor.without(uid))

    def _move_stored(self, session: ImapSession, cursor: Cursor) -> str | None:
        """All that lies behind the cursor, so that a move which a crash cut off is made up for."""
        if not (self._move_to and cursor.position and self._stored(session, cursor)):
            return None
        # Two moves of one mail at the same moment each leave a copy in the other folder.
        with self.bookmark.turn():
            session.catch_up()
            stored = self._stored(session, cursor)
            return session.move(stored, self._move_to) if stored else None

    def _stored(self, session: ImapSession, cursor: Cursor) -> list[int]:
        return [uid for uid in session.search(f"1:{cursor.position}", self._since) if str(uid) not in cursor.owed]


def _last(cursor: Cursor) -> int:
    return int(cursor.position or 0)


def _owed_problem(cursor: Cursor) -> str | None:
    if not cursor.owed:
        return None
    uids = ", ".join(sorted(cursor.owed, key=int)[:10])
    return (
        f"the server will not hand over the mail with UID {uids}. It is asked again until it does, or that is deleted"
    )
