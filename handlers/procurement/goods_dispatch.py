import re
from dataclasses import replace

from handlers.kit import Action, ActionSpec, CuedHandler, Lexicon, Mail, Resolution, roles, values
from handlers.procurement import _documents
from handlers.procurement._parts import with_partial

WORDS = Lexicon(__file__)
_NAMED = re.compile(r"(?:[,(] ?|\b(?:by|with|via) )([A-Z][A-Za-z]{2,15}) ((?=[A-Z\d]{10})[A-Z]{0,4}\d{7,}[A-Z]{0,2})\b")


class GoodsDispatch(CuedHandler):
    category = "goods_dispatch"
    description = (
        "The supplier says that it has sent the goods of an order, or a part of them: they have left its premises or "
        "are with a carrier. Not goods that are only packed, labelled or about to go, not samples or documents, and "
        "not a forwarder's or a carrier's word that a shipment has departed."
    )
    document_specs = (_documents.DESPATCH_NOTE,)
    actions = (
        ActionSpec(
            "goods.dispatched",
            "The supplier has sent the goods",
            roles=roles.SUPPLIER,
            fields=("ship_date", "eta", "tracking_number", "partial"),
            past=True,
            aliases=("tracking_number",),
            own_number=_documents.SALES_ORDER,
            outranks=("order.confirmed", "goods.ready"),
        ),
    )

    def complete(self, mail: Mail, action: Action) -> Resolution:
        sent, action = values.sent_date(mail), replace(action, attachments=mail.documents_of("despatch_note"))
        return with_partial(action, mail).carrying(
            ship_date=sent,
            eta=values.expected_date(mail, sent),
            tracking_number=values.number_in_news(mail, WORDS.phrases("number")) or _after_a_name(mail),
        )


def _after_a_name(mail: Mail) -> str | None:
    """A carrier's name is label enough, as in "sent today, Parcelwren PW4073120811"."""
    found = [each for each in _NAMED.finditer(values.news_text(mail)) if not WORDS.found("paper", each[1])]
    return found[0][2] if len(found) == 1 and not (mail.anchor and mail.anchor.reference == found[0][2]) else None
