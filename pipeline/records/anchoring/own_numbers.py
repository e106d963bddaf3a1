"""Finds the numbers that a document has for itself, where no label beside them says so."""

import re
from collections.abc import Collection, Iterator, Sequence
from xml.etree.ElementTree import Element

from pipeline.core.references import key_of
from pipeline.documents.fields import own_number
from pipeline.documents.readers.xml import local_name, parse
from pipeline.item.dossier import Document
from pipeline.records.anchoring.labels import OWN_SORTS, NumberLabel
from pipeline.records.anchoring.vocabulary import Sort

#: An XML file's text has only its values. These are their labels, as `parent/element`, in UBL and CII. The first fits.
_ELEMENTS = {
    Sort.THEIRS: "SalesOrderID|SellerOrderReferencedDocument/",
    Sort.ORDER: "OrderReference/ID|BuyerOrderReferencedDocument/IssuerAssignedID",
    Sort.BILL: r"(?:^Invoice|^CreditNote|ExchangedDocument|InvoiceDocumentReference)/ID|InvoiceReferencedDocument/",
    Sort.PART: "ItemIdentification/|TradeProduct/.*ID|ClassificationCode|ClassCode",
    Sort.ACCOUNT: "PartyIdentification/|AssignedAccountID|TradeParty/(?:Global)?ID",
    Sort.FIGURE: "Amount$|Quantity$|/Post|Tele(?:phone|fax)|CompleteNumber|CompanyID|EndpointID|TaxRegistration/"
    "|FinancialAccount/|LegalOrganization/",
}


def own_numbers(documents: Sequence[Document], keys: Collection[str]) -> Iterator[tuple[str, NumberLabel]]:
    """Those of the keys that a document shows to be something else, each with what it is."""
    for document in documents:
        compact = key_of(document.text) if document.type in OWN_SORTS else ""
        if document.content is None or not (document.content.xml or any(key in compact for key in keys)):
            continue
        for source in document.content.xml:
            labelled = [(key, sort) for key, sort in _values(parse(source.encode())[0]) if key in keys]
            orders = {key for key, sort in labelled if sort is Sort.ORDER}
            yield from ((key, NumberLabel(sort)) for key, sort in labelled if key not in orders)
        if document.type in OWN_SORTS and not document.content.xml:
            is_a_bill = OWN_SORTS[document.type] is Sort.BILL
            number = own_number(
                document.content, document.type, lambda written: key_of(written) in keys, is_a_bill=is_a_bill
            )
            if number and key_of(number) in keys:
                yield key_of(number), NumberLabel(OWN_SORTS[document.type])


def _values(root: Element) -> Iterator[tuple[str, Sort]]:
    for parent in root.iter():
        for child in (each for each in parent if each.text and not each.text.isspace()):
            path = f"{local_name(parent.tag)}/{local_name(child.tag)}"
            if sort := next((sort for sort, names in _ELEMENTS.items() if re.search(names, path)), None):
                yield key_of((child.text or "")[:100]), sort
