"""What the three escrow handlers share."""

from handlers.kit import Action, Lexicon, Mail, roles, values

_SHARED = Lexicon(__file__, "escrow")


def with_sum_moved(action: Action, mail: Mail, words: Lexicon) -> Action:
    """The sum of this event, net of fees. Suppliers also write of money that came or went, so the writer matters."""
    kind = mail.anchor.kind if mail.anchor else ""
    shown = _SHARED.found("provider", mail.text, mail.subject, mail.signature, mail.sender or "", kind)
    if not shown and mail.roles.isdisjoint(roles.ESCROW):
        action = action.doubted("Nothing shows that an escrow provider wrote it")
    aside = _SHARED.phrases("not_moved")
    total = values.remainder(mail.text) or values.pick_amount(mail.text, values.NET, aside)
    # Beside a fee, a sum that is not shown to be net may be gross.
    has_fee = _SHARED.undenied("fee", mail.text) and not _SHARED.found("net_of_fee", mail.text)
    if total is None and (action.name == "escrow.opened" or not has_fee):
        total = values.amount_in(mail, words.phrases("sum"), aside)
    return action.worth(total)
