"""One open folder. Nothing here reads or sets the Seen flag."""

import imaplib
import selectors
import threading
import time
from collections.abc import Sequence
from datetime import date
from itertools import islice
from typing import Any

from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, IMAPClientReadOnlyError

from pipeline.core.errors import SetupError
from workers.sources.imap.account import code_of

# A search's answer is one line, which for a large folder is longer than imaplib allows.
vars(imaplib)["_MAXLINE"] = 2**27
#: Servers may drop a client that idles for half an hour.
LONGEST_IDLE_SECONDS = 1500
PER_MOVE = 200


class ImapSession:
    def __init__(self, client: Any, folder: str, *, writable: bool) -> None:
        self.client = client
        # IMAPClient has no way to see what the server said unasked, or to idle when it speaks first.
        self._wire = client._imap
        try:
            opened = client.select_folder(folder, readonly=not writable)
        except IMAPClientReadOnlyError:
            raise SetupError(f"the folder {folder} is read-only. Leave move_to out, or grant the right") from None
        except IMAPClientAbortError:
            raise
        except IMAPClientError:
            names = ", ".join(islice((str(name) for _, _, name in client.list_folders()), 30))
            raise SetupError(f"cannot open the folder {folder}. The server has: {names}") from None
        self.validity: int = opened[b"UIDVALIDITY"]
        self.size: int = opened.get(b"EXISTS", 0)
        self.can_idle: bool = client.has_capability("IDLE")

    def catch_up(self) -> None:
        """A search sees only what the server has already told this session of."""
        self.client.noop()

    def uids_after(self, last: int, since: date | None) -> list[int]:
        self.catch_up()
        self._wire.untagged_responses.clear()
        # `n:*` always includes the highest UID, though it be below n.
        return [uid for uid in self.search(f"{last + 1}:*", since) if uid > last]

    def search(self, uids: str, since: date | None = None) -> list[int]:
        return sorted(self.client.search(["UID", uids, *(["SINCE", since] if since else [])]))

    def download(self, uid: int) -> bytes | None:
        """None if the server will not hand it over."""
        try:
            answer = self.client.fetch([uid], ["BODY.PEEK[]"])
        except IMAPClientAbortError:
            raise
        except IMAPClientError:
            return None
        return answer.get(uid, {}).get(b"BODY[]") or None

    def can_move(self) -> bool:
        return bool(self.client.has_capability("MOVE") or self.client.has_capability("UIDPLUS"))

    def move(self, uids: Sequence[int], folder: str) -> str | None:
        """Returns what kept it from moving them, if anything did."""
        client = self.client
        if not self.can_move():
            return "the server has neither MOVE nor UIDPLUS, so mail cannot be moved safely. Leave move_to out"
        try:
            if not client.folder_exists(folder):
                client.create_folder(folder)
            for start in range(0, len(uids), PER_MOVE):
                some = uids[start : start + PER_MOVE]
                if client.has_capability("MOVE"):
                    client.move(some, folder)
                else:
                    client.copy(some, folder)
                    client.delete_messages(some, silent=True)
                    # A plain EXPUNGE would also remove what other people have marked.
                    client.uid_expunge(some)
        except IMAPClientAbortError:
            raise
        except IMAPClientError as error:
            return f"mail is stored, but cannot be moved to {folder}{code_of(error)}. Check move_to and the quota"
        return None

    def idle(self, seconds: float, stopping: threading.Event) -> None:
        """Returns when the server says anything, or when the time is up."""
        tag = self.client._idle_tag = self._wire._command("IDLE")
        while self._wire._get_response() is not None:
            if self._wire.tagged_commands[tag]:
                self.can_idle = False
                return
        deadline = time.monotonic() + min(seconds, LONGEST_IDLE_SECONDS)
        has_news = "EXISTS" in self._wire.untagged_responses or self._has_unread_lines()
        with selectors.DefaultSelector() as selector:
            selector.register(self.client.socket(), selectors.EVENT_READ)
            while not (has_news or stopping.is_set()) and (left := deadline - time.monotonic()) > 0:
                has_news = bool(selector.select(min(left, 1)))
        self.client.idle_done()

    def _has_unread_lines(self) -> bool:
        """What came in one packet with the go-ahead is in a buffer by now, where a wait on the socket misses it."""
        self.client._poll_socket = self.client._select_poll_socket = lambda *_: True
        return bool(self.client.idle_check())
