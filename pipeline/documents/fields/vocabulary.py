"""Words for currencies, units and countries. The labels are in `pipeline/documents/layout/vocabulary`."""

from handlers.kit.vocabulary import money

_ALSO_WRITTEN_AS_DOLLARS = "JMD TTD XCD BBD BZD FJD GYD KYD DOP UYU NAD BND BSD BMD"
_FURTHER_CODES = (
    "KWD BHD OMR JOD TND LYD IQD RUB RSD HRK KZT TZS UGX ETB XOF XAF XPF KHR MMK NPR DZD LBP MUR BWP ZMW MZN RWF UZS "
    "AZN BYN MDL MKD MNT MVR PGK PYG GTQ HNL"
)
CURRENCY_CODES = frozenset(f"{money.CODES} {_ALSO_WRITTEN_AS_DOLLARS} {_FURTHER_CODES}".split())
CURRENCY_NAMES = {name.lower(): code for code, names in money.NAMES.items() for name in names.split("|")} | {
    "us $": "USD", "u.s. dollars": "USD", "pound sterling": "GBP", "rs": "INR", "rs.": "INR", "rupees": "INR",
    "kč": "CZK", "sfr": "CHF", "sfr.": "CHF", "฿": "THB", "₪": "ILS", "₱": "PHP", "₦": "NGN", "rp": "IDR",
    "usd": "USD", "eur": "EUR", "gbp": "GBP", "chf": "CHF",
    "j$": "JMD", "tt$": "TTD", "ec$": "XCD", "bds$": "BBD", "bz$": "BZD", "fj$": "FJD", "rd$": "DOP", "e£": "EGP",
    "u.s.$": "USD", "hk $": "HKD", "nt $": "TWD", "nz $": "NZD", "au $": "AUD", "sg$": "SGD", "cdn$": "CAD",
    "cdn $": "CAD", "cad$": "CAD", "aus$": "AUD", "mex$": "MXN", "mop$": "MOP", "n$": "NAD", "b$": "BND", "ar$": "ARS",
    "col$": "COP", "cl$": "CLP", "cn¥": "CNY", "jp¥": "JPY", "ntd": "TWD", "baht": "THB", "บาท": "THB", "₽": "RUB",
    "₴": "UAH", "৳": "BDT", "ringgit": "MYR",
    "新台幣": "TWD", "新臺幣": "TWD", "台幣": "TWD", "港幣": "HKD", "港元": "HKD",
}  # fmt: skip
#: These stand for much else too, so they count only in just this case, and with an amount or its caption.
SHORT_SIGNS = {
    "KD": "KWD", "K.D.": "KWD", "BD": "BHD", "B.D.": "BHD", "RO": "OMR", "R.O.": "OMR", "JD": "JOD", "DT": "TND",
    "RM": "MYR", "NT": "TWD", "QR": "QAR", "SR": "SAR", "Dhs": "AED", "TL": "TRY", "Ft": "HUF", "lei": "RON",
    "Lei": "RON", "Tk": "BDT", "KSh": "KES", "Ksh": "KES", "KSH": "KES", "LE": "EGP", "L.E.": "EGP", "Fr.": "CHF",
    "S/": "PEN", "S/.": "PEN", "R": "ZAR", "Nkr": "NOK", "Skr": "SEK", "Dkr": "DKK", "MOP": "MOP",
}  # fmt: skip
#: After an amount, these are codes for its rate of tax.
TAX_CODES = ("R", "SR", "NT")
#: Signs that several currencies share: the one meant by default, then the others.
SHARED_SIGNS: dict[str, tuple[str | None, str]] = {
    "$": ("USD", f"{money.SHARED_SIGNS['$'][1]} {_ALSO_WRITTEN_AS_DOLLARS}"),
    "dollars": ("USD", "CAD AUD NZD HKD SGD TWD"),
    "¥": money.SHARED_SIGNS["¥"],
    "kr": (None, "SEK NOK DKK ISK"),
    "kr.": (None, "SEK NOK DKK ISK"),
    "rs": ("INR", "PKR LKR NPR"),
    "rs.": ("INR", "PKR LKR NPR"),
}
#: These count only beside a number or a label.
SIGNS_THAT_ARE_WORDS = "TRY MAD PEN COP RON PHP SAR ARS RUB BBD DOP rs rs. rp kr kr. sterling 元 euro yen yuan"
#: The marks of a country's tax system, which say whose dollar or crown is meant.
HOME_MARKS = {
    "AUD": r"\bA\.?B\.?N\b",
    "CAD": r"\b(?:HST|QST|PST|TPS|TVQ)\b|\d{9} ?RT ?\d{4}",
    "NZD": r"\bNZBN\b|(?s:\A(?=.*\bGST\b).*New Zealand)",
    "SGD": r"\bUEN\b",
    "TWD": r"統一編號|統一發票|營業稅|民國",
    "MXN": r"\bR\.?F\.?C\b",
    "ARS": r"\bCUIT\b",
    "CLP": r"\bR\.?U\.?T\b",
    "COP": r"\bNIT\b",
    "JPY": r"[\u3040-\u30ff]|消費税",
    "CNY": r"[发价货额单号计]",
    "SEK": r"(?i:bankgiro|plusgiro|f-skatt)",
    "NOK": r"\bMVA\b",
    "DKK": r"\bCVR\b",
}
THREE_DECIMALS = ("KWD", "BHD", "OMR", "JOD", "TND", "LYD", "IQD")
#: Words after a number by which it is to be multiplied.
MULTIPLIERS = "thousand million millions mio mn lakh lakhs crore crores 万 萬 亿 億 千"
#: What makes a number a measure, and not money.
UNITS = (
    "kg kgs g lb lbs t mt cbm m m2 m3 cm mm km l pc pcs pieces piece set sets unit units ctn ctns cartons pkgs pallets "
    "stk stuck h hrs hours day days tage tagen jours dias giorni dagen weeks months kwh gb x"
)

US_STATES = (
    "AL AK AZ AR CA CO CT DE DC FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY NC ND OH OK "
    "OR PA RI SC SD TN TX UT VT VA WA WV WI WY"
)
DAY_FIRST_CURRENCIES = ("EUR", "GBP", "CHF", "INR", "AUD", "NZD", "SGD", "AED", "PLN", "DKK", "NOK", "TRY", "BRL")
LEGAL_FORMS = (
    "ltd limited llc llp plc inc corp corporation gmbh ag kg ohg ug gbr sarl sas sasu eurl sa srl spa snc sl slu "
    "bv nv vof lda ltda pty pvt pte ab aps oy co company 有限公司"
)
#: How a form says that what a label names does not apply.
DENIALS = frozenset(("no", "n", "nein", "non", "nee", "nie", "nao", "nej", "hayir", "false", "n/a", "none", "否"))
