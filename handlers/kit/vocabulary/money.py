"""How currencies are written."""

CODES = (
    "USD EUR GBP CNY JPY CHF CAD AUD NZD HKD SGD TWD KRW INR PKR BDT LKR VND THB MYR IDR PHP AED SAR QAR ILS TRY EGP "
    "MAD ZAR KES NGN GHS SEK NOK DKK ISK PLN CZK HUF RON BGN UAH MXN BRL ARS CLP COP PEN"
)
NAMES = {
    "USD": "US$|$ US|$US|U$S|US dollars|US dollar|dollars|美元|美金",
    "EUR": "€|euros|euro|欧元",
    "GBP": "£|pounds sterling|sterling|英镑",
    "CNY": "RMB|yuan|人民币|元",
    "JPY": "yen|円|日元",
    "CAD": "C$|CA$|CAN$|$ CA|$CA|$ CAN",
    "AUD": "A$|AU$",
    "NZD": "NZ$",
    "HKD": "HK$|港币",
    "SGD": "S$",
    "TWD": "NT$",
    "MXN": "MX$|M.N.",
    "BRL": "R$|reais",
    "INR": "₹",
    "KRW": "₩|원",
    "TRY": "₺|TL",
    "PLN": "zł",
    "VND": "₫|đồng",
}
#: Signs that several currencies share: the one meant by default, then those that the text may name instead.
SHARED_SIGNS = {
    "$": ("USD", "CAD AUD NZD HKD SGD TWD MXN ARS CLP COP"),
    "¥": (None, "CNY JPY"),
    "￥": (None, "CNY JPY"),
}
#: Words that explain such a sign.
SPELT = {
    "CAD": r"canadian dollar|\d canadian",
    "AUD": r"australian dollar|aussie dollar|\d aussie",
    "NZD": "zealand dollar",
    "SGD": "singapore dollar",
    "HKD": "hong kong dollar",
    "MXN": r"pesos mexicanos|mexican peso|\d m\.n\.",
    "CNY": r"\brmb\b|人民币|\byuan\b",
    "JPY": r"\byen\b|円",
}
MULTIPLIERS = {"k": 1_000, "万": 10_000, "m": 1_000_000, "million": 1_000_000}
#: What a quantity is counted in.
COUNTED = "pcs?|pieces?|units?|sets?|pairs?|cartons?|ctns?|boxes|bags?|rolls?|pallets?|kgs?|stk|stück|pièces|uds|pz"
