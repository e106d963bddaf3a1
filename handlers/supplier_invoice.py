from dataclasses import replace

from handlers.kit import Action, ActionSpec, CuedHandler, Document, Mail, Phrases, Resolution, Router, Unsure, values

INVOICE = """
    ~ invoice*|*rechnung|facture|factura|fattura|factuur|fatura|nota_fiscal|发票
"""
CREDIT_NOTE = """
    ~ credit note|memo; ~ gutschrift|rechnungskorrektur|note_de_credit|un_avoir|l_avoir|nota_de_credito|nota_di_credito
    ~ creditnota|creditfactuur|factura_rectificativa|贷项|红字发票
"""
NOT_FOR_PAYMENT = Phrases("""
    remind*|overdue|past_due|unpaid|arrears|chasing|chase|statement_of_account|account_statement|final_notice|dunning
    still|remains|remain outstanding|open; not received|seen .. payment; not paid|settled; already paid|settled|sent
    pro_forma|proforma|draft|disregard|ignore|void|for_customs|customs_purposes|do_not_pay|no_payment|paid_in_full
    *erinnerung|*mahnung|uberfallig|entwurf|relance|rappel|impaye*|recordatorio|vencida|sollecito|scaduta
    *herinnering|aanmaning|lembrete|em_atraso|催款|逾期|形式发票
""")
NUMBER = Phrases(
    "invoice|credit_note|credit_memo|rechnung|gutschrift|facture|factura|fattura|factuur|fatura|发票号|发票"
)
_ACTIONS = {"invoice": "invoice.received", "credit_note": "credit_note.received"}


class SupplierInvoice(CuedHandler):
    category = "supplier_invoice"
    description = (
        "A supplier or a service provider presents an invoice for payment, or issues a credit note. Not a proforma, "
        "a reminder, a statement, a demand for customs duty, or the commercial invoice in a set of shipping documents."
    )
    document_types = ("invoice", "credit_note")
    actions = (
        ActionSpec(
            "invoice.received",
            "An invoice is presented for payment",
            fields=("number", "total", "currency", "due_date"),
            required=("number", "total"),
            sensitive=True,
            cues=INVOICE,
        ),
        ActionSpec(
            "credit_note.received",
            "A credit note is issued",
            fields=("number", "total", "currency"),
            required=("number", "total"),
            sensitive=True,
            cues=CREDIT_NOTE,
        ),
    )

    def resolve(self, mail: Mail, router: Router) -> Resolution:
        documents = mail.documents_of(*self.document_types)
        if not documents:
            return super().resolve(mail, router)
        actions = [_presented(document) for document in documents]
        if found := NOT_FOR_PAYMENT.first(mail.text) or NOT_FOR_PAYMENT.first(mail.subject):
            return [action.doubted(f"It may not be presented for payment: “{found.quote}”") for action in actions]
        return actions

    def complete(self, mail: Mail, action: Action) -> Resolution:
        """An invoice that is written into the mail itself."""
        if mail.documents or values.ATTACHED.first(mail.text) or NOT_FOR_PAYMENT.first(mail.text):
            return Unsure("The mail speaks of an invoice or a credit note, but none is attached")
        total = values.pick_amount(mail.text, values.TOTAL, values.PART, alone=True)
        number = values.pick_number(mail.text, NUMBER)
        if total is None or number is None:
            return Unsure("The mail speaks of an invoice or a credit note, but does not give its number and total")
        action = action.carrying(number=number, total=total.amount, currency=total.currency)
        if action.name == "invoice.received":
            action = action.carrying(due_date=values.date_in(mail, values.DUE))
        return action.doubted("There is no document, only the mail's own words")


def _presented(document: Document) -> Action:
    name, fields = _ACTIONS[document.type or ""], document.fields
    action = Action(
        name, evidence=f"{document.filename or 'The attachment'}: {document.type} {fields.get('number', '')}"
    )
    return replace(action, document=document).carrying(
        number=fields.get("number"),
        total=fields.get("total", "").lstrip("-") or None,
        currency=fields.get("currency"),
        due_date=fields.get("due_date") if document.type == "invoice" else None,
    )
