"""An action with a business key, reduced to what tells it from another."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from handlers.kit import ActionSpec
from models.base import AnyRow
from models.bills import bills
from pipeline.core.references import codes_in, key_of, tidy
from pipeline.decisions import recorded_accounts
from pipeline.decisions.payees import accounts_of
from pipeline.item.decision import Decision
from pipeline.item.dossier import Document, Dossier
from pipeline.item.parties import Party, party_named_by
from pipeline.records.anchoring.family import Families
from pipeline.records.anchoring.party_numbers import number_key
from pipeline.records.rows import fold

_COMPARED = {
    "total": "total",
    "amount_due": "amount due",
    "currency": "currency",
    "due_date": "due date",
    "issue_date": "date",
}
_MOST = 200
_DECIMAL = re.compile(r"-?[0-9]+\.[0-9]+")
_PART = re.compile(r"\d+|[^\W\d_]+")


@dataclass(frozen=True)
class KeyedAction:
    """Its sums, dates, lines and accounts are None unless it is payable."""

    #: The party that sent it; for a bare file, `@` and its tax id or name. With the next two it is the business key.
    issuer: str
    action: str
    number: str
    written: str
    record_id: int
    tax_id: str | None
    total: Decimal | None
    amount_due: Decimal | None
    #: The deposits that it deducts.
    prepaid: Decimal | None
    #: A hash of each word that describes its line items, if any were read.
    lines: str | None
    #: The number of the action that it says it corrects, as written.
    replaces: str | None
    currency: str | None
    issue_date: str | None
    due_date: str | None
    #: Every account that it or its mail gives, in order and separated by commas.
    account: str | None
    #: Its record, and those above it to which its sender is a party.
    party_to: tuple[int, ...]
    #: For a bare file, the parties of its record.
    possible_issuers: tuple[str, ...]
    is_payable: bool
    #: The name and a hash of each value in its payload, besides its key.
    digests: tuple[tuple[str, str], ...]
    #: The keys of what its mail's own words name and do not enclose, which may be the numbers of other bills.
    mentions: tuple[str, ...] = ()
    #: Before tax.
    net: Decimal | None = None
    #: The further records that it is for, and of each one's share the reference and the figures.
    shared_with: tuple[int, ...] = ()
    shares: tuple[tuple[tuple[str, str], ...], ...] = ()
    #: The accounts that a record gives for its issuer, separated by commas, and that record's reference.
    recorded: str | None = None
    recorded_on: str = ""
    #: Whether its issuer is that record's payee, so that the accounts are surely theirs.
    is_recorded_payee: bool = False
    #: Whether a billing platform sent it.
    is_relayed: bool = False

    @property
    def issuer_names(self) -> list[str]:
        return issuer_names(self)

    @property
    def numbers(self) -> set[str]:
        """Its own, and that of the one that it corrects."""
        return {self.number, key_of(self.replaces or "")[:200]} - {""}

    @property
    def charged_to(self) -> int:
        return self.party_to[-1]

    @property
    def row(self) -> dict[str, Any]:
        columns = {name: value for name, value in vars(self).items() if name in bills.c}
        shared = {"shared_with": list(self.shared_with) or None, "shares": self.shares or None}
        return {**columns, **shared, "charged_to": self.charged_to}

    @property
    def orders(self) -> list[int]:
        """The records on which another bill may be this one again."""
        return [*self.party_to, *self.shared_with]


def issuer_names(keyed: KeyedAction | AnyRow) -> list[str]:
    """A supplier is the same one whether it is known by its domain or by its tax id."""
    return sorted({keyed.issuer, f"@{keyed.tax_id or ''}"} - {"@"})


def key_in(payload: Mapping[str, Any], spec: ActionSpec) -> str:
    plain = number_key if spec.opens else key_of
    return "/".join(plain(str(payload.get(name, "")))[: 200 // len(spec.key)] for name in spec.key)


def written_in(payload: Mapping[str, Any], spec: ActionSpec) -> str:
    return " / ".join(str(payload[name]) for name in spec.key if name in payload)[:400]


def keyed_action_of(
    decision: Decision, spec: ActionSpec | None, dossier: Dossier, families: Families
) -> KeyedAction | None:
    if not (spec and spec.key and decision.anchor and decision.payload.keys() >= set(spec.key)):
        return None
    record_id, payload, author = decision.anchor.record_id, decision.payload, dossier.author
    own = [document for document in dossier.documents if document.id == decision.topic]
    own = own or [document for document in dossier.documents if document.id in decision.documents]
    fields = own[0].fields if own else {}
    tax_id, parties = key_of(fields.get("issuer_tax_id", "")), families.parties(record_id)
    if is_relayed := families.is_platform(record_id, author):
        author = _client(dossier, parties)
    issuer = party_named_by(author, parties) if author else f"@{tax_id or key_of(fields.get('issuer', ''))}"
    if spec.opens and (standing_id := families.standing_above(record_id)):
        # Its number is unique within the account, whoever writes for that.
        record_id, issuer, tax_id = standing_id, f"account {fold(families[standing_id].reference)}", ""
    money = payload if spec.payable else {}
    party_to = tuple(families.party_to(record_id, author))
    account = ",".join(sorted(accounts_of(own, dossier) if spec.payable else ())) or None
    holder, recorded = (spec.payable and recorded_accounts.of_bill(families, party_to, author)) or (None, [])
    return KeyedAction(
        issuer=issuer[:300],
        action=decision.name,
        number=key_in(payload, spec),
        written=written_in(payload, spec),
        record_id=record_id,
        tax_id=tax_id[:100] or None,
        total=_amount(money.get("total")),
        amount_due=_amount(money.get("amount_due", money.get("total"))),
        prepaid=_amount(fields.get("prepaid")),
        lines=_hash_of_lines(own[0]) if own and spec.payable else None,
        replaces=fields.get(spec.replaces),
        currency=money.get("currency"),
        issue_date=fields.get("issue_date") if spec.payable else None,
        due_date=money.get("due_date"),
        account=account,
        party_to=party_to,
        possible_issuers=() if author else tuple(party.domain for party in parties),
        is_payable=spec.payable,
        digests=tuple((name, _digest(payload[name])) for name in sorted(payload) if name not in spec.key),
        mentions=_mentions(dossier) if spec.payable else (),
        recorded=",".join(recorded) or None,
        recorded_on=holder.reference if holder else "",
        is_recorded_payee=bool(holder and recorded_accounts.is_payee(families, holder, author)),
        is_relayed=is_relayed,
        net=_net(fields, money),
        shared_with=decision.shared_with,
        shares=tuple(map(_figures, payload.get(spec.shares, ()))) if decision.shared_with else (),
    )


def _net(fields: Mapping[str, str], money: Mapping[str, Any]) -> Decimal | None:
    total, tax = _amount(money.get("total")), _amount(fields.get("tax"))
    found = [_amount(fields.get("net")), None if total is None or tax is None else total - tax]
    return max(filter(None, found), default=None) if total else None


def _figures(share: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    return tuple((name, text) for name, text in share.items() if name == "reference" or _amount(text) is not None)


def _client(dossier: Dossier, parties: Sequence[Party]) -> str | None:
    """For whom a platform sends a bill: the party to whom replies go, or the only one. Else it is as a bare file."""
    others = [party for party in parties if not party.covers(dossier.author or "")]
    if dossier.reply_address:
        return dossier.reply_address
    return f"{others[0].user or 'billing'}@{others[0].domain}" if len({each.name for each in others}) == 1 else None


def _digest(value: object) -> str:
    """The key outlives its mail, so it keeps no text."""
    return hashlib.sha256(json.dumps(_plain(value), sort_keys=True).encode()).hexdigest()[:16]


def _plain(value: Any) -> object:
    """Without the spacing and the trailing zeros that differ between two files of one document."""
    if isinstance(value, str):
        return value.rstrip("0").rstrip(".") if _DECIMAL.fullmatch(value) else " ".join(value.split())
    if isinstance(value, Mapping):
        return {name: _plain(each) for name, each in value.items()}
    return [_plain(each) for each in value]


def _amount(text: str | None) -> Decimal | None:
    with suppress(ArithmeticError):
        return abs(Decimal(text or ""))
    return None


def _hash_of_lines(document: Document) -> str | None:
    """By what they are for. With the same total, a changed quantity or price is no sign of other goods."""
    lines = document.reading.lines if document.reading else ()
    words = {word for line in lines if "description" in line for word in _parts(line["description"].text)}
    return " ".join(sorted(hashlib.sha256(word.encode()).hexdigest()[:6] for word in words)[:_MOST]) or None


def _mentions(dossier: Dossier) -> tuple[str, ...]:
    enclosed = {key_of(document.fields.get("number", "")) for document in dossier.attachments}
    named = (key_of(code) for code in codes_in(dossier.new_text, dotted=True) if not code.isalpha())
    return tuple(key for key in dict.fromkeys(named) if len(key) > 3 and key not in enclosed)[:_MOST]


def _are_other_goods(one: str | None, other: str | None) -> bool:
    """Each must have a word of its own. One that only says more is the same goods, described again."""
    ours, theirs = set((one or "").split()), set((other or "").split())
    return bool(ours - theirs and theirs - ours)


def differences(one: KeyedAction | AnyRow, other: KeyedAction) -> list[str]:
    """The values that differ. Of payable ones, only those that both give. `one` may be a stored row."""
    pairs = {label: (getattr(one, name), getattr(other, name)) for name, label in _COMPARED.items()}
    pairs["number"] = one.written and re.findall(r"\d+", one.written), re.findall(r"\d+", other.written)
    if one.digests is not None:
        before, now, missing = dict(one.digests), dict(other.digests), None if other.is_payable else ""
        for name in sorted({*before, *now}.difference(_COMPARED if other.is_payable else ())):
            pairs[f"value for {name.replace('_', ' ')}"] = before.get(name, missing), now.get(name, missing)
    return [label for label, (old, new) in pairs.items() if None not in (old, new) and old != new]


def has_other_sender(one: KeyedAction | AnyRow, other: KeyedAction) -> bool:
    """Two parties of one record may use the same number, and one may write from two domains. A bare file has none."""
    is_same = one.issuer == other.issuer or bool(one.tax_id and one.tax_id == other.tax_id)
    return not is_same and "@" not in (one.issuer[0], other.issuer[0])


def resembles(earlier: KeyedAction | AnyRow, keyed: KeyedAction) -> bool:
    """Whether a bill on the same order may be the earlier one again, under a number that has another key.

    It may be written another way, as 42 for KW-0042, or be reissued with a suffix, as KW-0042-R1. Or its number is
    wholly new, and neither its record, its total nor its lines tell it from the earlier one; or its mail names that
    one, which it does not deduct.
    """
    is_other_lot = earlier.record_id not in keyed.orders and keyed.record_id not in earlier.party_to
    is_other_lot = is_other_lot and set(earlier.shared_with or ()).isdisjoint(keyed.orders)
    if earlier.total == keyed.total and not (is_other_lot or _are_other_goods(earlier.lines, keyed.lines)):
        return True
    if key_of(earlier.written or "") in keyed.mentions and not keyed.prepaid:
        return True
    shorter, longer = sorted((_parts(earlier.written or ""), _parts(keyed.written)), key=len)
    digits = [part for part in shorter if part.isdigit()]
    is_respelt = digits == [part for part in longer if part.isdigit()] and earlier.total == keyed.total
    is_reissued = len(shorter) < len(longer) and longer[: len(shorter)] == shorter
    return bool(digits) and (is_respelt or is_reissued)


def _parts(number: str) -> list[str]:
    """Its runs of letters, and of digits without their leading zeros."""
    return [part.lstrip("0") or "0" for part in _PART.findall(tidy(number).upper())]
