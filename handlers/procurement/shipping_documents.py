from collections.abc import Iterator
from dataclasses import replace

from handlers.kit import Action, ActionSpec, CuedHandler, Deadline, History, Lexicon, Mail, Resolution, Unsure, roles
from handlers.procurement import _checklist, _documents

WORDS = Lexicon(__file__)
PAPERS = ("bill_of_lading", "packing_list", "certificate_of_origin")


class ShippingDocuments(CuedHandler):
    category = "shipping_documents"
    description = (
        "A supplier or a forwarder sends the final documents of a shipment: a bill of lading or waybill, a packing "
        "list, a certificate of origin, often with the commercial invoice. The whole set is one action, and must be "
        "attached. Not drafts for checking, a request for documents, or word that they will follow or are in the "
        "post."
    )
    document_specs = (_documents.PACKING_LIST, _documents.BILL_OF_LADING, _documents.CERTIFICATE_OF_ORIGIN)
    actions = (
        ActionSpec(
            "shipment.documents_received",
            "The final shipping documents are attached",
            roles=(*roles.SUPPLIER, *roles.FORWARDER, *roles.BROKER),
            outranks=("invoice.received",),
            documents=PAPERS,
            matter="shipping documents",
        ),
    )

    def deadlines(self, history: History) -> Iterator[Deadline]:
        return _checklist.missing(history)

    def complete(self, mail: Mail, action: Action) -> Resolution:
        if not mail.documents:
            return Unsure("The mail speaks of shipping documents, but none is attached")
        action = replace(action, attachments=mail.documents)
        action = action.unless(WORDS.undenied("disowned", mail.text, mail.own_subject), "The mail may take them back")
        if not mail.documents_of(*PAPERS):
            return action.doubted("No attachment is recognised as a shipping document")
        if not mail.documents_of("bill_of_lading", "certificate_of_origin", "invoice"):
            return action.doubted("A packing list by itself goes with other news too, such as that goods are ready")
        if mail.documents_of("invoice"):
            action = action.unless(WORDS.found("payment", mail.text), "Its invoice may be presented for payment")
        return action
