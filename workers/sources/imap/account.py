"""Connects to an IMAP server, and signs in."""

import re
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from models.states import MailProvider
from pipeline.core.errors import SetupError
from pipeline.core.settings.sources import ImapSettings, OAuthSettings
from pipeline.mail.senders.providers import provider_at
from workers.runtime import Runtime
from workers.sources.source import unreachable

if TYPE_CHECKING:
    from workers.sources.oauth import Tokens


class Account:
    def __init__(self, runtime: Runtime, settings: ImapSettings) -> None:
        self._runtime, self.settings = runtime, settings
        self._port = settings.port or (993 if settings.security == "tls" else 143)
        self.place = f"{settings.host} port {self._port}"
        self._tokens: Tokens | None = None
        self._lock = threading.Lock()

    def connect(self) -> Any:
        try:
            return self._connect()
        except LoginError:
            if not self.settings.oauth:
                raise self._refusal("Check user and password. Some providers need an app password, or oauth") from None
        try:
            # The token may have been revoked before its time.
            return self._connect()
        except LoginError:
            raise self._refusal("Check that the token is this user's, and that its scope allows IMAP") from None

    def provider_of(self, client: Any) -> MailProvider | None:
        """Who runs the server: by its name, or else by its own word."""
        if named := provider_at(self.settings.host):
            return named
        if client.has_capability("X-GM-EXT-1"):
            return MailProvider.GOOGLE
        # Before STARTTLS, anyone on the way could have written the greeting.
        is_exchange = self.settings.security != "starttls" and b"Microsoft Exchange" in client.welcome
        return MailProvider.EXCHANGE if is_exchange else None

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except (OSError, IMAPClientAbortError) as error:
            raise unreachable(self.place, error) from None
        except IMAPClientError as error:
            raise SetupError(f"{self.place} refused a command{code_of(error)}. Its own log says why") from None

    def _connect(self) -> Any:
        settings, tls = self.settings, self._tls()
        client = IMAPClient(
            settings.host, self._port, ssl=settings.security == "tls", ssl_context=tls, timeout=settings.timeout_seconds
        )
        # Its debugging formats every line and every mail, whether or not that is logged.
        client._imap.debug = 0
        try:
            if settings.security == "starttls":
                if not client.has_capability("STARTTLS"):
                    raise SetupError(f'{self.place} offers no STARTTLS. Try security = "tls"')
                client.starttls(tls)
            self._sign_in(client, tls)
        except BaseException:
            hang_up(client)
            raise
        return client

    def _sign_in(self, client: Any, tls: ssl.SSLContext) -> None:
        settings = self.settings
        if settings.oauth:
            tokens = self._tokens_for(settings.oauth, tls)
            token = tokens.current()
            is_standard = client.has_capability("AUTH=OAUTHBEARER") and not client.has_capability("AUTH=XOAUTH2")
            try:
                (client.oauthbearer_login if is_standard else client.oauth2_login)(settings.user, token)
            except LoginError:
                tokens.refused(token)
                raise
        elif settings.password:
            password = settings.password.reveal(self._runtime.settings.home)
            # LOGIN carries plain ASCII only.
            is_plain = (settings.user + password).isascii() and password.isprintable()
            (client.login if is_plain else client.plain_login)(settings.user, password)

    def _tokens_for(self, oauth: OAuthSettings, tls: ssl.SSLContext) -> "Tokens":
        from workers.sources.oauth import Tokens
        from workers.sources.web import Web

        with self._lock:
            self._tokens = self._tokens or Tokens(self._runtime, oauth, Web(self.settings.timeout_seconds, tls))
            return self._tokens

    def _tls(self) -> ssl.SSLContext:
        context = ssl.create_default_context()
        if self.settings.ca_file:
            path = self._runtime.settings.home / self.settings.ca_file.expanduser()
            try:
                context.load_verify_locations(path)
            except OSError:
                raise SetupError(f"ca_file is {path}, which is not a readable file of PEM certificates") from None
        return context

    def _refusal(self, advice: str) -> SetupError:
        return SetupError(f"{self.place} refused the login of {self.settings.user}. {advice}")


def hang_up(client: Any) -> None:
    with suppress(OSError):
        client.shutdown()


def code_of(error: Exception) -> str:
    """Such as ` (OVERQUOTA)`. The server's other words are left out, since they may quote a mail."""
    found = re.search(r"\[([A-Z-]{3,30})[] ]", str(error))
    return f" ({found[1]})" if found else ""
