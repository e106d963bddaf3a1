"""Writes a reminder as a mail, and hands it to an SMTP server, step by step, so as to know whether it went."""

import smtplib
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime, parseaddr
from pathlib import Path

from models.base import AnyRow
from pipeline.core.errors import SetupError
from pipeline.core.settings.smtp import PORTS, SmtpSettings

#: For each answer of the server's.
TIMEOUT_SECONDS = 30
_POLICY = SMTP.clone(cte_type="7bit", refold_source="none")


class NotSent(SetupError):
    """It is certain that the server has not taken the mail."""


class Unsure(Exception):
    """The mail was on its way when the server fell silent."""


def mail_of(reminder: AnyRow, *, as_draft: bool = False) -> bytes:
    mail = EmailMessage(_POLICY)
    if reminder.sender:
        mail["From"] = reminder.sender
    mail["To"], mail["Subject"] = ", ".join(reminder.recipients), reminder.subject
    mail["Date"] = format_datetime(reminder.sent_at or reminder.changed_at)
    mail.set_raw("Message-ID", f"<{reminder.message_id}>")
    if reminder.thread:
        # The library would fold a long id into encoded words, which no mail program threads by.
        mail.set_raw("In-Reply-To", f"<{reminder.thread[-1]}>")
        mail.set_raw("References", "\n ".join(f"<{each}>" for each in reminder.thread))
    if as_draft:
        # Outlook and Thunderbird open it for editing.
        mail["X-Unsent"] = "1"
    mail.set_content(reminder.body)
    return mail.as_bytes()


def post(settings: SmtpSettings, home: Path, reminder: AnyRow) -> None:
    """To all of its recipients or to none. `smtplib.sendmail` would skip those that are refused."""
    mail = mail_of(reminder)
    with connected(settings, home) as server:
        _expect("the sender", *server.mail(parseaddr(reminder.sender)[1]))
        for recipient in reminder.recipients:
            _expect(recipient, *server.rcpt(recipient))
        try:
            code, answer = server.data(mail)
        except smtplib.SMTPDataError as refusal:
            code, answer = refusal.smtp_code, refusal.smtp_error  # type: ignore[assignment]
        except OSError:
            raise Unsure from None
        if not 200 <= code < 600:
            raise Unsure
        _expect("the mail", code, answer)


@contextmanager
def connected(settings: SmtpSettings, home: Path) -> Iterator[smtplib.SMTP]:
    host, port = settings.host or "", settings.port or PORTS[settings.security]
    server = None
    try:
        trust = ssl.create_default_context(cafile=settings.ca_file and home / settings.ca_file.expanduser())
        if settings.security == "tls":
            server = smtplib.SMTP_SSL(host, port, timeout=TIMEOUT_SECONDS, context=trust)
        else:
            server = smtplib.SMTP(host, port, timeout=TIMEOUT_SECONDS)  # type: ignore[assignment]
        assert server
        if settings.security == "starttls":
            server.starttls(context=trust)
        server.ehlo_or_helo_if_needed()
        if settings.user and settings.password:
            server.login(settings.user, settings.password.reveal(home))
        yield server
    except (OSError, UnicodeError, SetupError) as error:
        raise NotSent(_cause_of(error, f"{host} port {port}")) from None
    finally:
        if server:
            with suppress(OSError):
                server.quit()
            server.close()


def _expect(what: str, code: int, answer: bytes) -> None:
    if not 200 <= code < 300:
        said = " ".join(answer.decode(errors="replace").split())[:200]
        raise NotSent(f"the mail server refused {what} ({code} {said})")


def _cause_of(error: Exception, where: str) -> str:
    causes: dict[type[Exception], str] = {
        SetupError: str(error),
        FileNotFoundError: "smtp.ca_file is missing",
        UnicodeError: "smtp.host, smtp.user and smtp.password must be ASCII",
        ssl.SSLCertVerificationError: f"the certificate of {where} is not trusted. Name its issuer in smtp.ca_file",
        ssl.SSLError: f"TLS with {where} failed. Check smtp.security and smtp.ca_file",
        smtplib.SMTPAuthenticationError: f"{where} refused smtp.user and smtp.password",
        smtplib.SMTPNotSupportedError: f"{where} offers no STARTTLS, or no login. Check smtp.security",
    }
    return next((cause for kind, cause in causes.items() if isinstance(error, kind)), f"{where} cannot be reached")
