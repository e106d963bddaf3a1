"""Who may write about a record, and in which role."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from handlers.kit import ActionSpec

_PARTY = re.compile(r"(?:(?P<role>[\w -]+?)\s*:\s*)?(?:(?P<user>[^\s@:<>,;]+)@|@)?(?P<domain>[\w-]+(?:\.[\w-]+)+)\.?")
_ADDRESS = re.compile(r"(?<![^\s<>,;:\"()])[^\s<>,;:\"()@]+@[\w-]+(?:\.[\w-]+)+")

#: Where anyone can have an address, so that the domain says nothing of who writes.
_SHARED_DOMAINS = re.compile(
    r"(gmail|googlemail|outlook|hotmail|live|yahoo|ymail|aol|icloud|gmx|web|t-online|orange|libero|proton|protonmail"
    r"|yandex|mail|qq|foxmail|163|126|sina|aliyun|naver|rediffmail)(\.co|\.com)?\.\w{2,3}"
)

#: The role of a service that sends other people's bills.
PLATFORM = "billing_platform"


@dataclass(frozen=True)
class Party:
    domain: str
    #: Set when the party is one address and not a whole domain.
    user: str | None = None
    role: str | None = None

    @classmethod
    def parse(cls, text: str) -> "Party":
        found = _PARTY.fullmatch(unicodedata.normalize("NFC", text).strip().lower())
        if not found or found["role"] in ("mailto", "http", "https") or found["user"] == "*":
            raise ValueError(
                f"the party {text!r} is not a mail domain or an address, with or without a role: before it"
            )
        return cls(ascii_domain(found["domain"]), found["user"], found["role"])

    def __str__(self) -> str:
        return (f"{self.role}:" if self.role else "") + self.name

    @property
    def name(self) -> str:
        return (f"{self.user}@" if self.user else "") + self.domain

    def covers(self, address: str) -> bool:
        """A domain covers its subdomains, as it does in DMARC's relaxed alignment."""
        user, _, domain = address.rpartition("@")
        domain = ascii_domain(domain)
        if self.user:
            return (user, domain) == (self.user, self.domain)
        return bool(user) and (domain == self.domain or domain.endswith(f".{self.domain}"))


@dataclass(frozen=True)
class Standing:
    """What a sender may say about a record."""

    is_party: bool
    #: Empty when nothing limits the sender.
    roles: frozenset[str] = frozenset()
    #: They are a party only as they are to every record.
    is_shared: bool = False

    def may_send(self, spec: ActionSpec) -> bool:
        """A party to every record moves money or grants approval only in a role that is meant for it."""
        if self.is_shared and spec.sensitive and self.roles.isdisjoint(spec.roles):
            return spec.payable and PLATFORM in self.roles
        return self.is_party and (not self.roles or not spec.roles or not self.roles.isdisjoint(spec.roles))


def standing_of(address: str | None, parties: Iterable[Party]) -> Standing:
    """`parties` are those of a record and of all its ancestors. The entries that name the sender most closely count."""
    parties = list(parties)
    if not parties:
        return Standing(is_party=True)
    covering = [party for party in parties if address and party.covers(address)]
    if not covering:
        return Standing(is_party=False)
    closest = max(map(_closeness, covering))
    return Standing(True, frozenset(party.role for party in covering if party.role and _closeness(party) == closest))


def roles_of(address: str | None, parties: Iterable[Party]) -> frozenset[str]:
    return standing_of(address, parties).roles


def party_named_by(address: str, parties: Iterable[Party]) -> str:
    """Whom a sender writes for: the domain of its party, so that two clerks of one supplier are one issuer."""
    if _SHARED_DOMAINS.fullmatch(address.rpartition("@")[2]):
        return address
    covering = [party.domain for party in parties if party.covers(address)]
    return min(covering, key=len, default=ascii_domain(address.rpartition("@")[2]))


def mark_of(name: str) -> str:
    """What stands for an address or a domain once its mail has been purged."""
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:32]


def addresses_in(recipients: str | None) -> list[str]:
    """From a cell as it was typed, in lower case."""
    return list(dict.fromkeys(_ADDRESS.findall((recipients or "").lower())))


def is_shared(domain: str) -> bool:
    return _SHARED_DOMAINS.fullmatch(domain) is not None


def ascii_domain(domain: str) -> str:
    # Not the `idna` codec: it folds ß into ss, and so would make two domains with different owners one.
    return ".".join(
        label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in domain.split(".")
    )


def _closeness(party: Party) -> tuple[bool, int]:
    return party.user is not None, len(party.domain)
