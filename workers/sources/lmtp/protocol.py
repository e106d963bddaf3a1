"""One LMTP connection: aiosmtpd's, with what RFC 2033 asks beyond it, and with no needless refusal."""

import asyncio
import ipaddress
import re
import socket
from collections.abc import Awaitable, Callable
from typing import Any

from aiosmtpd.lmtp import LMTP
from aiosmtpd.smtp import Envelope

from pipeline.core.settings.sources import LmtpSettings
from pipeline.core.settings.validation import MEGABYTE
from workers.sources.source import explain

GREETING = "postroom LMTP"
LATER = "451 4.3.0 The mail could not be stored. Try again later"
_PATH = re.compile(r'<((?:"(?:\\.|[^"\\])*"|[^>])*)>\s*(.*)')


class Hooks:
    def __init__(self, deliver: Callable[[Envelope], Awaitable[str]]) -> None:
        self._deliver = deliver

    async def handle_EHLO(self, _server: Any, session: Any, _envelope: Any, name: str, replies: list[str]) -> list[str]:
        session.host_name = name
        return [replies[0], "250-PIPELINING", "250-ENHANCEDSTATUSCODES", *replies[1:]]

    async def handle_DATA(self, _server: Any, _session: Any, envelope: Envelope) -> str:
        return await self._deliver(envelope)

    async def handle_exception(self, error: Exception) -> str:
        """The default is a 500, on which the mail would be sent back."""
        if not isinstance(error, ConnectionError):
            explain(error)
        return LATER


class Connection(LMTP):
    def __init__(self, hooks: Hooks, settings: LmtpSettings) -> None:
        limit = settings.max_size_mb * MEGABYTE
        # Real mail has lines of any length.
        self.line_length_limit = limit
        super().__init__(
            hooks, data_size_limit=limit, enable_SMTPUTF8=True, hostname=socket.gethostname(), ident=GREETING
        )
        self._clients = settings.clients
        self._replies_owed = 1

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        peer = transport.get_extra_info("peername")
        if self._clients and not (peer and any(ipaddress.ip_address(peer[0]) in each for each in self._clients)):
            # Temporary, so that a slip in the list sends no mail back.
            self._writer.write(b"421 4.7.0 This client is not listed in lmtp.clients\r\n")
            transport.close()

    async def push(self, status: Any) -> None:
        """Whatever follows the data is said once for each recipient."""
        count, self._replies_owed = self._replies_owed, 1
        if status[:3] == "354" and self.envelope:
            self._replies_owed = len(self.envelope.rcpt_tos)
        if status[:3] == "552" or status[:17] == "500 Line too long":
            status = "552 5.3.4 The mail is larger than lmtp.max_size_mb allows"
        for _ in range(count):
            await super().push(status)

    def _getaddr(self, arg: str) -> tuple[str | None, str | None]:
        """The mail server has accepted this address. However odd it is, a refusal now would only lose the mail."""
        if found := _PATH.fullmatch(arg):
            return found[1] or "<>", found[2]
        return super()._getaddr(arg)
