"""The controls that run on a mail before any of its documents is opened."""

from dataclasses import dataclass

from models.states import Authentication, MailProvider
from pipeline.core.settings.source import SourceSettings
from pipeline.item.findings import Finding, Grade
from pipeline.item.message import Message
from pipeline.mail.senders.authentication import authenticate
from pipeline.mail.senders.domains import is_listed


@dataclass(frozen=True)
class SourceCheck:
    authentication: Authentication
    findings: tuple[Finding, ...]


def check_source(
    message: Message, *, mailbox: str | None, settings: SourceSettings, provider: MailProvider | None = None
) -> SourceCheck:
    """`mailbox` is where the mail was received. It is None for what an operator hands in."""
    authentication, detail = authenticate(message, settings.authserv_id, provider)
    # A failure does not stop the documents: the person who decides needs to see what they say.
    verdict = Grade.PASSED if authentication is Authentication.PASS else Grade.FLAGGED
    findings = (
        _check_sender(message.sender, settings),
        _check_mailbox(mailbox, settings),
        Finding("authentication", verdict, detail),
    )
    return SourceCheck(authentication, findings)


def is_trusted_forwarder(address: str | None, settings: SourceSettings) -> bool:
    return is_listed(address, settings.trusted_forwarders) and not is_listed(address, settings.blocked_senders)


def is_approved_mailbox(mailbox: str, settings: SourceSettings) -> bool:
    approved, name = settings.approved_mailboxes, mailbox.strip().lower()
    user, at, domain = name.rpartition("@")
    # `invoices+mill@` is delivered to `invoices@`.
    untagged = user.partition("+")[0] + at + domain
    return not approved or name in approved or is_listed(name, approved) or is_listed(untagged, approved)


def _check_sender(sender: str | None, settings: SourceSettings) -> Finding:
    if is_listed(sender, settings.blocked_senders):
        return Finding("sender", Grade.STOPPED, "The sender is listed in source.blocked_senders")
    if settings.allowed_senders and not is_listed(sender, (*settings.allowed_senders, *settings.trusted_forwarders)):
        return Finding("sender", Grade.STOPPED, "The sender is not listed in source.allowed_senders")
    return Finding("sender", Grade.PASSED)


def _check_mailbox(mailbox: str | None, settings: SourceSettings) -> Finding:
    if mailbox is not None and not is_approved_mailbox(mailbox, settings):
        return Finding("mailbox", Grade.STOPPED, "The mailbox is not listed in source.approved_mailboxes")
    return Finding("mailbox", Grade.PASSED)
