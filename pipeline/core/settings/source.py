"""The `[source]` table: whose mail is taken in, and whose word on a sender is believed."""

import re

from pydantic import field_validator

from pipeline.core.settings.section import Section

_HOST = r"[\w-]+(?:\.[\w-]+)*"
_DOMAIN_OR_ADDRESS = re.compile(rf"(?:[^\s@<>,;:*]+@)?{_HOST}\.[\w-]+")


class SourceSettings(Section):
    #: The name that our receiving server puts first in its `Authentication-Results` header.
    authserv_id: str | None = None
    trust_unchecked: bool = False
    #: Each entry is an address, or a domain with its subdomains. An empty list of allowed senders allows everyone.
    allowed_senders: tuple[str, ...] = ()
    blocked_senders: tuple[str, ...] = ()
    trusted_forwarders: tuple[str, ...] = ()
    #: The mailboxes whose mail is read: addresses, domains, or the names that sources give. Empty approves them all.
    approved_mailboxes: tuple[str, ...] = ()

    @field_validator("authserv_id")
    @classmethod
    def _is_a_host_name(cls, name: str | None) -> str | None:
        if name is None:
            return None
        name = name.strip().rstrip(".;").lower()
        if not re.fullmatch(_HOST, name):
            raise ValueError("must be the receiving server's name, such as mx.example.com")
        return name

    @field_validator("allowed_senders", "blocked_senders", "trusted_forwarders")
    @classmethod
    def _are_domains_or_addresses(cls, entries: tuple[str, ...]) -> tuple[str, ...]:
        tidied = tuple(re.sub(r"^(?:\*?@|\*?\.)", "", entry.strip().lower()).rstrip(".") for entry in entries)
        for entry, tidy in zip(entries, tidied, strict=True):
            if not _DOMAIN_OR_ADDRESS.fullmatch(tidy):
                raise ValueError(f"{entry!r} is not one mail domain or one address")
        return tidied

    @field_validator("approved_mailboxes")
    @classmethod
    def _are_not_blank(cls, entries: tuple[str, ...]) -> tuple[str, ...]:
        tidied = tuple(entry.strip().lower().removeprefix("@") for entry in entries)
        if not all(tidied):
            raise ValueError("a mailbox cannot be blank")
        return tidied
