"""Listens for LMTP, and answers 250 only once a mail is committed."""

import asyncio
import smtplib
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

from aiosmtpd.smtp import Envelope
from sqlalchemy.exc import DBAPIError

from models.states import Format
from pipeline.core.errors import SetupError
from pipeline.mail.senders.controls import is_approved_mailbox
from pipeline.mail.sources.health import Health
from pipeline.stages.intake import Arrival, Stored, store
from workers.runtime import Runtime
from workers.sources.lmtp.protocol import GREETING, LATER, Connection, Hooks
from workers.sources.source import explain

#: How many mails are written at once.
WRITERS = 4
CHECK_SECONDS = 10


class LmtpListener:
    name = "lmtp"

    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._settings = runtime, runtime.settings.lmtp
        url = urlsplit(self._settings.url or "")
        self._host, self._port = url.hostname or "", url.port or 0
        self._place = f"{self._host} port {self._port}"
        self._health = Health(runtime.engine, self.name)
        self._socket: socket.socket | None = None

    def check(self) -> str:
        try:
            self._bind().close()
        except SetupError:
            if not self._is_answering():
                raise
            return f"postroom is listening on {self._place}"
        return f"{self._place} is free to listen on"

    def open(self) -> None:
        """Takes the port, so that the process is not said to be up before it can be reached."""
        try:
            self._socket = self._socket or self._bind()
        except SetupError as error:
            self._health.failed(str(error))
            raise
        self._health.started(working=True)

    def run(self, stopping: threading.Event) -> None:
        with ThreadPoolExecutor(WRITERS) as writers:
            asyncio.run(self._serve(writers, stopping))

    async def _serve(self, writers: ThreadPoolExecutor, stopping: threading.Event) -> None:
        loop = asyncio.get_running_loop()
        hooks = Hooks(lambda envelope: loop.run_in_executor(writers, self._deliver, envelope))
        server = await loop.create_server(lambda: Connection(hooks, self._settings), sock=self._socket or self._bind())
        await asyncio.to_thread(stopping.wait)
        server.close()

    def _deliver(self, envelope: Envelope) -> str:
        mailbox = self._mailbox(envelope.rcpt_tos)
        arrival = Arrival(
            self.name,
            Format.EML,
            envelope.original_content or b"",
            mailbox=mailbox,
            binding=self._runtime.settings.bindings().of(self.name, mailbox),
            envelope_from="" if envelope.mail_from == "<>" else envelope.mail_from,
            envelope_to=tuple(envelope.rcpt_tos),
        )
        try:
            stored = self._store(arrival)
        except Exception as error:  # noqa: BLE001 - whatever went wrong, the mail server must keep the mail
            self._health.failed(explain(error))
            return LATER
        self._health.fetched()
        return f"250 2.0.0 Stored as {stored.item_id}"

    def _store(self, arrival: Arrival) -> Stored:
        try:
            [stored] = store(self._runtime.ledger, self._runtime.blobs, [arrival])
        except DBAPIError as error:
            if not error.connection_invalidated:
                raise
            # Postgres has restarted since the last mail, which is no reason to keep this one waiting for minutes.
            [stored] = store(self._runtime.ledger, self._runtime.blobs, [arrival])
        return stored

    def _mailbox(self, recipients: list[str]) -> str:
        """An approved one if there is any, and of those one that the settings bind, whatever their order."""
        settings = self._runtime.settings
        approved = [each.lower() for each in recipients if is_approved_mailbox(each, settings.source)]
        bound = [address for address in settings.bindings().mailboxes if address in approved]
        return (bound or approved or recipients)[0].lower()

    def _bind(self) -> socket.socket:
        family = socket.AF_INET6 if ":" in self._host else socket.AF_INET
        try:
            return socket.create_server((self._host, self._port), family=family, backlog=512)
        except OSError as error:
            why = (error.strerror or "").partition(" (")[0]
            raise SetupError(f"cannot listen for LMTP on {self._place}: {why}. Change POSTROOM_LMTP_URL") from None

    def _is_answering(self) -> bool:
        try:
            with closing(smtplib.LMTP(local_hostname="localhost", timeout=CHECK_SECONDS)) as client:
                greeting = client.connect(self._host, self._port)[1]
        except OSError:
            return False
        return GREETING.encode() in greeting or b"lmtp.clients" in greeting
