"""What the three escrow handlers share."""

from handlers.kit import values
from handlers.kit.contract import Action
from handlers.kit.lexicon import Lexicon
from handlers.kit.view import Mail
from handlers.kit.vocabulary import roles

_SHARED = Lexicon("escrow")


def with_sum_moved(action: Action, mail: Mail, words: Lexicon) -> Action:
    """The sum of this event, net of fees. Suppliers also write of money that came or went, so the writer matters."""
    kind = mail.anchor.kind if mail.anchor else ""
    shown = _SHARED.found("provider", mail.text, mail.subject, mail.signature, mail.sender or "", kind)
    if not shown and mail.roles.isdisjoint(roles.ESCROW):
        action = action.doubted("Nothing shows that an escrow provider wrote it")
    aside = _SHARED.phrases("not_moved")
    total = values.pick_amount(mail.text, values.NET, aside) or values.remainder(mail.text)
    if total is None and not _SHARED.undenied("deducted", mail.text):
        total = values.amount_in(mail, words.phrases("sum"), aside)
    return action.worth(total)
