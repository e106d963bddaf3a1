"""What the three escrow handlers share."""

from handlers.kit import Action, Lexicon, Mail, Money, find_amounts, roles, values

_SHARED = Lexicon(__file__, "escrow")


def with_sum_moved(action: Action, mail: Mail, words: Lexicon) -> Action:
    """The sum of this event, net of fees. Suppliers also write of money that came or went, so the writer matters."""
    kind = mail.anchor.kind if mail.anchor else ""
    shown = _SHARED.found("provider", mail.text, mail.subject, mail.signature, mail.sender or "", kind)
    if not shown and mail.roles.isdisjoint(roles.ESCROW):
        action = action.doubted("Nothing shows that an escrow provider wrote it")
    aside, text = _SHARED.phrases("not_moved"), values.text_of_sums(mail)
    total = values.remainder(text) or values.pick_amount(text, values.NET, aside)
    if total is None and (action.name == "escrow.opened" or not _may_bear_a_fee(mail)):
        named = values.amount_in(mail, words.phrases("sum"), aside)
        told = values.sum_in_news(mail, _SHARED.phrases("fee"), _SHARED.phrases("whole"))
        total = None if named and told and named != told else named or told
        if total and any(_is_nearly(one.value, total) for one in find_amounts(text)):
            total = None
    return action.worth(total)


def _is_nearly(other: Money, total: Money) -> bool:
    """Whether a sum may be what is left of `total` after a fee that the mail does not name."""
    return total.amount * 19 < other.amount * 20 < total.amount * 20


def _may_bear_a_fee(mail: Mail) -> bool:
    """Beside a fee that has a figure or is taken off, a sum that is not shown to be net may be gross."""
    fees = (match.quote for match in _SHARED.phrases("fee").find(mail.text))
    is_taken = any(_SHARED.undenied("fee", each) and _SHARED.found("taken", each) for each in fees)
    return is_taken and not _SHARED.found("net_of_fee", mail.text)
