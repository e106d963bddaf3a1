"""What an e-invoice's type code says that it is: every code of UNTDID 1001 that EN 16931 allows, and UBL-TR's."""

_TYPES = {
    "invoice": "80 82 84 218 219 295 326 331 380 383 384 385 386 387 388 389 390 393 394 471 472 473 500 501 527 575 "
    "623 780 875 876 877 SATIS ISTISNA TEVKIFAT OZELMATRAH IHRACKAYITLI",
    "credit_note": "81 83 261 262 296 308 381 396 420 502 503 532",
    "proforma_invoice": "325",
    "purchase_order": "220",
    "quotation": "310",
    "other": "130 751",
}
TYPES = {code: type for type, codes in _TYPES.items() for code in codes.split()}

_RETURN = "credit_note", "a return, which the buyer may have written"
#: Codes that do not settle whether anything is owed, or by whom: the likeliest type, and what the code stands for.
UNSURE = {
    "71": ("other", "a request to pay earlier invoices"),
    "102": ("other", "a tax notification"),
    "202": ("other", "a valuation for paying a subcontractor directly"),
    "203": ("other", "a provisional valuation of work"),
    "204": ("other", "a valuation of work"),
    "211": ("other", "an interim application for payment"),
    "382": ("other", "a note of an agent's commission"),
    "395": ("other", "an invoice for goods on consignment, which are not sold"),
    "456": ("other", "an advice that an account was debited"),
    "457": ("other", "the reversal of a debit"),
    "458": ("other", "the reversal of a credit"),
    "553": ("other", "a report of errors in a forwarder's invoice"),
    "633": ("other", "a list of port charges"),
    "817": ("other", "the notification of a claim"),
    "870": ("other", "an invoice for a consulate"),
    "935": ("other", "an invoice for customs"),
    **dict.fromkeys(("IADE", "TEVKIFATIADE", "YTBIADE", "YTBTEVKIFATIADE"), _RETURN),
}
#: The buyer wrote it on the supplier's behalf.
SELF_BILLED = ("261", "389", "471", "473", "500", "501", "502", "527")
#: It takes the place of an earlier invoice.
CORRECTIVE = ("384", "471", "472", "473")
#: The types on which money moves.
BILLS = ("invoice", "credit_note")
