"""Reads one line item from a few typed words, such as `20 x TB-410 tea towels at £2.10 each`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from handlers.sales import _words as words

COLUMNS = ("code", "description", "quantity", "unit", "unit_price")
FIGURE = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,3}(?:\.\d{3})+,\d\d|\d{1,9}(?:[.,]\d{1,4})?"
CURRENCY = r"[£$€]|\b(?:GBP|USD|EUR|CHF|CAD|AUD)"
COUNT = rf"(?:{FIGURE}|{'|'.join(words.SMALL_NUMBERS)})"
_SUM = rf"(?:(?:{CURRENCY}) ?)?(?P<sum>{FIGURE})(?P<pence>p\b)?(?: ?(?:{CURRENCY}))?(?![\w%]|[.,]\d)"
_NET = r"(?: ?\(?(?:net|(?:ex|excl?|plus|\+)\.? ?vat)\)?)?"
_PER = rf"(?P<per> ?(?:each|ea\b\.?|apiece|(?:per |/ ?|an? )(?P<base>\w+)(?: of \d+\b)?))?{_NET}"
_PRICE = re.compile(
    rf"(?P<label>@ ?|\b(?:priced )?at |\b(?:unit )?(?:price|cost)(?: each)?(?: of|:)? ?)?(?<![\w./-]){_SUM}{_PER}", re.I
)
_AMOUNT = re.compile(rf"(?:= ?|\b(?:line )?total:? ?){_SUM}\)?\W*$", re.I)
_UNIT = rf"(?:(?P<unit>{words.UNITS})|{words.PIECES})\b\.?"
_QUANTITIES = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"\b(?:qty|quantity)\.?(?: of|:| =)? ?(?P<count>{COUNT})(?: ?{_UNIT})?(?![\w-])(?: (?:of|x)\b)?",
        rf"^(?P<count>{COUNT})(?: ?[x×*](?= |[A-Z]{{2}})(?: (?P<pack>{words.UNITS}) of\b)?| ?{_UNIT}"
        rf"(?: (?:of|x)\b)?| of\b)",
        rf"(?:(?<![\w.])(?<!\d )[x×] ?|(?<=[A-Za-z]\d{{3}} )[x×] ?|(?<=-\d{{3}} )[x×] ?|(?<=\d{{4}} )[x×] ?"
        rf"|[-–—:,(] ?(?<!\S-)(?<!\d,))(?P<count>{COUNT})(?: ?{_UNIT})?\W*$",
        rf"(?<= )(?P<count>{COUNT}) ?(?:{words.PIECES})\W*$",
        rf"^(?P<count>{COUNT})(?= )",
    )
]
_CODE = r"(?:[A-Z\d]{1,10}(?:[-/.][A-Z\d]{1,10}){1,4}|[A-Z]{1,6}\d{3,10}[A-Z]{0,3}|\d{5,13}|[a-z]{1,5}-\d{3,8})"
_CODES = re.compile(rf"(?<![\w/.-]){_CODE}(?![\w/-]|\.\w)")
_LABELLED_CODE = re.compile(
    rf"(?i:\b(?:your )?(?:{words.CODE_LABEL}))[:# ]{{1,3}}(?P<code>{_CODE}|[A-Z]{{0,6}}\d[A-Z\d]{{2,}})(?![\w/-])"
)
_MEASURE = re.compile(
    r"[\d./-]+(?:MM|CM|M|ML|L|KG|G|V|W|A|IN)|\d{1,2}[./-]\d{1,2}|M\d+[-X.]\d+|[A-Z]+/[A-Z]+|(?:DIN|ISO|BS|EN)-?\d+"
)
#: It may be a code, or a rating such as IP65.
_MAYBE_CODE = re.compile(r"^[A-Z]{2,6}\d\d?[A-Z]?\b|\([A-Z]{1,6}-?\d{1,2}[A-Z]?\)")
_LABELS = re.compile(r"\b(?:description|item|product):", re.I)
_FILLERS = re.compile(r"^(?:(?:of|the|your|more)\b ?)+|\b(?:please|thanks)$", re.I)
_NO_NAME = re.compile(
    r"^(?:\d+(?:[.,]\d+)?|x)(?: |$)|[£$€@?%]|\b(?:or|if|not|by|to|at|on|we|you|is|are|it|they|them|each"
    r"|per|for(?! \d+(?:oz|ml|l|mm|cm)\b)|from|and (?:\d+|an?|the)|vat|too|^in|^and|qty|order|po|asap|days?|weeks?)"
    r"\b(?!-)",
    re.I,
)
_EDGES = " ,;:.|-–—"


@dataclass
class Item:
    cells: dict[str, str] = field(default_factory=dict)
    #: Why it may be misread.
    doubt: str | None = None
    #: Its price is not said to be for one, so only a total can show that.
    is_price_bare: bool = False

    @property
    def value(self) -> Decimal:
        return Decimal(self.cells.get("quantity", 0)) * Decimal(self.cells.get("unit_price", 0))

    @property
    def is_priced_for_one(self) -> bool:
        """No price in whole cents would make its figure for all."""
        quantity = Decimal(self.cells["quantity"])
        return 1 < quantity < 100 and bool(Decimal(self.cells.get("unit_price", 0)) * 100 % quantity)

    def put(self, name: str, written: str) -> None:
        """A quantity or a price."""
        written = words.SMALL_NUMBERS.get(written.lower(), written)
        if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}" if name == "quantity" else r"[1-9]\d{0,2},\d{3}", written):
            self.doubt = f"“{written}” can be read in two ways"
        self.cells[name] = f"{figure(written):f}"

    def check_amount(self, written: str) -> None:
        self.is_price_bare = False
        if "unit_price" not in self.cells or abs(self.value - figure(written)) > Decimal("0.01"):
            self.doubt = f"its quantity and price do not make {written}"

    def name(self, text: str) -> None:
        """Parts the goods' code from their description."""
        labelled = _LABELLED_CODE.search(text)
        text = _tidy(_LABELS.sub(" ", _without(text, labelled)))
        codes = [] if labelled else [each for each in _CODES.finditer(text) if not _MEASURE.fullmatch(each[0])]
        apart = [each for each in codes if _stands_apart(each)]
        if labelled:
            self.cells["code"] = labelled["code"]
        elif apart:
            self.cells["code"], text = apart[0][0], _tidy(_without(text, apart[0]))
        if len(apart) > 1 or (codes and not apart):
            self.doubt = f"“{codes[-1][0]}” may be its code"
        elif "code" not in self.cells and (maybe := _MAYBE_CODE.search(text)):
            self.doubt = f"“{maybe[0]}” may be its code"
        if text:
            self.cells["description"] = text


def figure(written: str) -> Decimal:
    is_fraction = re.search(r",(?:\d{1,2}|\d{4})$|^0,", written)
    return Decimal(written.replace(".", "").replace(",", ".") if is_fraction else written.replace(",", ""))


def is_one_of(base: str, counted: str) -> bool:
    """Whether a price per `base` is the price of one of what is counted."""
    return base in ("unit", "piece", "item", "pc") or (not base.isdigit() and base in counted.lower())


def is_code(text: str) -> bool:
    return bool(_CODES.fullmatch(text)) and not _MEASURE.fullmatch(text)


def with_code_apart(line: Mapping[str, str]) -> dict[str, str]:
    """A table with no column for codes may start each description with one."""
    first, _, rest = line.get("description", "").partition(" ")
    if "code" in line or not (is_code(first) and re.search(r"\d", first)):
        return dict(line)
    return {name: text for name, text in {**line, "code": first, "description": rest.strip(_EDGES)}.items() if text}


def item_in(text: str) -> Item | None:
    """None unless it has a quantity and names something."""
    item, amount = Item(), _AMOUNT.search(text)
    text = _without(" ".join(text.split()), _AMOUNT.search(" ".join(text.split())))
    price = next(filter(_is_price, _PRICE.finditer(text)), None)
    text = _tidy(_without(text, price))
    count = next(filter(None, (pattern.search(text) for pattern in _QUANTITIES)), None)
    if count is None:
        return None
    item.name(_without(text, count))
    description = item.cells.get("description", "")
    if not ("code" in item.cells or re.search(r"[^\W\d]{2}", description)):
        return None
    item.put("quantity", count["count"])
    if unit := count.groupdict().get("unit") or count.groupdict().get("pack"):
        item.cells["unit"] = unit.lower()
    if price:
        item.put(
            "unit_price", f"{figure(price['sum']) / 100:.4f}".removesuffix("00") if price["pence"] else price["sum"]
        )
        item.is_price_bare = not (price["label"] or price["per"] or item.cells["quantity"] == "1")
        base = (price["base"] or "unit").lower()
        if not is_one_of(base, unit or description):
            item.doubt = f"its price is per {base}"
    if amount:
        item.check_amount(amount["sum"])
    # Beside a price, the round figure of "Napkins, 500" is the size of a pack.
    loose = re.search(
        r"[,:–—-] \d+(?:[.,]\d+)?\b(?! ?\w)", re.sub(r", \d+00$", "", description) if price else description
    )
    if loose or _NO_NAME.search(description) or words.MORE.search(description):
        item.doubt = f"“{description}” may be more than a description"
    return item


def _is_price(found: re.Match[str]) -> bool:
    has_cents = bool(re.search(r"[.,]\d\d$", found["sum"]))
    is_last = not found.string[found.end() :].strip(_EDGES + ")")
    is_labelled = bool(found["label"]) and (found["label"].strip().lower() != "at" or has_cents or found["per"])
    is_marked = bool(re.search(CURRENCY, found[0]) or found["pence"]) and (
        found["label"] or not found["pence"] or found["per"]
    )
    return bool(is_marked or is_labelled or (has_cents and (found["per"] or is_last)))


def _stands_apart(code: re.Match[str]) -> bool:
    before, after = code.string[: code.start()].rstrip(), code.string[code.end() :].lstrip()
    is_closed = not after or after[0] in ",)]-–—"
    is_plainly_one = (
        len(re.findall(r"\d", code[0])) > 2 or code[0].count("-") > 1 or bool(re.search(r"[A-Z]-.*\d", code[0]))
    )
    return not before or (is_closed and (before[-1] in ",([-–—:" or is_plainly_one))


def _without(text: str, found: re.Match[str] | None) -> str:
    return f"{text[: found.start()]} {text[found.end() :]}" if found else text


def _tidy(text: str) -> str:
    text = " ".join(re.sub(r"[(\[][\s,;]*[)\]]", " ", text).split()).strip(_EDGES)
    text = _FILLERS.sub("", text).strip(_EDGES).replace(" ,", ",")
    return text[1:-1] if re.fullmatch(r"\([^()]*\)", text) else text
