"""Tries each source's connection, and says how to mend what fails."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from pipeline.core.settings.sources import KINDS
from pipeline.mail.senders.providers import provider_at
from pipeline.records.outgoing import template_name
from workers.runtime import Runtime
from workers.sources.serving import sources_of
from workers.sources.source import Source, explain


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    #: What was found, or what is wrong and how to mend it.
    detail: str


def check_sources(runtime: Runtime) -> Iterator[Check]:
    """Takes no mail. It needs the database only to renew a refresh token."""
    settings = runtime.settings
    sources = [source for kind in KINDS if getattr(settings, kind) for source in sources_of(runtime, kind)]
    with ThreadPoolExecutor(8) as pool:
        yield from pool.map(_check, sources)
    if settings.imap or settings.graph or settings.lmtp:
        yield _check_authentication(runtime)
    if settings.sent.subjects:
        yield _check_templates(runtime)


def _check(source: Source) -> Check:
    try:
        return Check(source.name, True, source.check())
    except Exception as error:  # noqa: BLE001 - one broken source must not hide the others
        return Check(source.name, False, explain(error))


def _check_authentication(runtime: Runtime) -> Check:
    settings, name = runtime.settings.source, "sender authentication"
    if settings.authserv_id:
        return Check(name, True, f"the topmost Authentication-Results header from {settings.authserv_id} is believed")
    if not runtime.settings.lmtp and all(provider_at(each.host) for each in runtime.settings.imap.values()):
        return Check(name, True, "Microsoft or Google checks the senders of each mailbox, and is believed")
    if settings.trust_unchecked:
        return Check(name, True, "senders are not checked, and source.trust_unchecked lets their mail publish")
    return Check(
        name,
        False,
        "no receiving server is named, so mail that moves money or grants approval is held for a person."
        " Set POSTROOM_AUTHSERV_ID to the first word of your server's Authentication-Results header",
    )


def _check_templates(runtime: Runtime) -> Check:
    known = sorted({template for handler in runtime.handlers.values() for template in handler.templates})
    if unknown := [name for name in runtime.settings.sent.subjects if template_name(name) not in known]:
        detail = f"no handler expects replies to {', '.join(unknown)}. The templates are: {', '.join(known)}"
        return Check("sent.subjects", False, detail)
    return Check("sent.subjects", True, "each names a template that a handler expects replies to")
