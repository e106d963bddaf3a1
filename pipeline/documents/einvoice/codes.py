"""What an e-invoice's type code says that it is for: every code of UNTDID 1001 that EN 16931 allows, and UBL-TR's."""

from pipeline.documents.purposes import Purpose

_CODES = {
    Purpose.DEMAND: "80 82 84 218 219 295 326 331 380 383 384 385 386 387 388 389 390 393 394 471 472 473 500 501 "
    "527 575 623 780 875 876 877 SATIS ISTISNA TEVKIFAT OZELMATRAH IHRACKAYITLI",
    Purpose.CREDIT: "81 83 261 262 296 308 381 396 420 502 503 532",
    Purpose.ADVANCE: "325",
    Purpose.ORDER: "220",
    Purpose.OFFER: "310",
    None: "130 751",
}
PURPOSES = {code: purpose for purpose, codes in _CODES.items() for code in codes.split()}

_RETURN = Purpose.CREDIT, "a return, which the buyer may have written"
#: Codes that do not settle whether anything is owed, or by whom: the likeliest purpose, and what the code stands for.
UNSURE: dict[str, tuple[Purpose | None, str]] = {
    "71": (None, "a request to pay earlier invoices"),
    "102": (None, "a tax notification"),
    "202": (None, "a valuation for paying a subcontractor directly"),
    "203": (None, "a provisional valuation of work"),
    "204": (None, "a valuation of work"),
    "211": (None, "an interim application for payment"),
    "382": (None, "a note of an agent's commission"),
    "395": (None, "an invoice for goods on consignment, which are not sold"),
    "456": (None, "an advice that an account was debited"),
    "457": (None, "the reversal of a debit"),
    "458": (None, "the reversal of a credit"),
    "553": (None, "a report of errors in a forwarder's invoice"),
    "633": (None, "a list of port charges"),
    "817": (None, "the notification of a claim"),
    "870": (None, "an invoice for a consulate"),
    "935": (None, "an invoice for customs"),
    **dict.fromkeys(("IADE", "TEVKIFATIADE", "YTBIADE", "YTBTEVKIFATIADE"), _RETURN),
}
#: The buyer wrote it on the supplier's behalf.
SELF_BILLED = ("261", "389", "471", "473", "500", "501", "502", "527")
#: It takes the place of an earlier invoice.
CORRECTIVE = ("384", "471", "472", "473")
#: Reasons for a charge, from UNTDID 7161: freight, delivery, handling, packing, more packaging, shipping and handling.
CARRIAGE = frozenset(("FC", "DL", "HD", "PC", "ABL", "SAA"))
