"""Reads one line item from a few typed words, such as `20 x TB-410 tea towels at £2.10 each`."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from handlers.sales import _words as words

COLUMNS = ("code", "description", "quantity", "unit", "unit_price")
FIGURE = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,3}(?:\.\d{3})+,\d\d|\d{1,9}(?:[.,]\d{1,4})?"
CURRENCY = r"[£$€]|\b(?:GBP|USD|EUR|CHF|CAD|AUD|NZD)"
COUNT = rf"(?:{FIGURE}|(?:{'|'.join(words.SMALL_NUMBERS)})(?![\w-])|an?(?= (?:{words.UNITS}) of))"
PENNY = Decimal("0.01")
_PRICE = re.compile(
    rf"(?P<label>@ ?|= ?|\b(?:priced )?at |\b(?:unit |line )?(?:price|cost|total)(?: each)?(?: of|:)? ?)?(?<![\w./-])"
    rf"(?:(?:{CURRENCY}) ?)?(?P<sum>{FIGURE})(?P<pence>p\b)?(?: ?(?:{CURRENCY}))?(?![\w%]|[.,]\d)"
    r"(?P<per> ?(?:each|ea\b\.?|apiece|(?:per |/ ?|an? )(?P<base>\w+)))?(?: ?\(?(?:net|(?:ex|excl?|plus"
    r"|\+)\.? ?vat)\)?)?",
    re.I,
)
_UNIT = rf"(?:(?P<unit>{words.UNITS})|{words.PIECES})\b\.?"
_SIZE = r"""(?:(?:mm|cm|m|ml|cl|l|ltr|g|oz|inch|in|ft|foot|gal|gallon|ply|amp|volt|watt|litre|gauge)\b|["”']|\d+/\d)"""
_LABELLED, _LEADING, _TRAILING, _BARE = (
    re.compile(pattern, re.I)
    for pattern in (
        rf"\b(?:qty|quantity)\.?(?: of|:| =)? ?(?P<count>{COUNT})(?: ?{_UNIT})?(?![\w-])(?: (?:of|x)\b)?",
        rf"^\(?(?P<count>{COUNT})(?:\)|(?: ?[x×*])? ?{_UNIT}(?: (?:of|x)\b)?| ?[x×*](?= |(?-i:[A-Z]{{2}}))| of\b)",
        rf"(?:(?P<times>(?<![\w.])[x×]) ?|(?<!\S)[-–—] ?|[:,(=] ?(?<!\d,)|(?<= )(?=\d+ (?:{words.PIECES})\b))"
        rf"(?P<count>{COUNT})(?: ?{_UNIT})?(?: please)?\W*$",
        rf"^(?P<count>{COUNT}) (?:(?!{_SIZE})|(?<=\d\d )(?=\d/\d+ ?x))",
    )
)
_CODE = r"(?=[A-Z\d/.-]*\d|[A-Z]+-)[A-Z\d]{1,13}(?:[-/.][A-Z\d]{1,10}){0,4}(?![\w/-]|\.\w)"
_MEASURE = re.compile(
    r"[\d./X-]+(?:MM|CM|M|ML|CL|L|LTR|KG|G|OZ|LB|V|W|A|IN|FT|PK)|\d{1,4}|\d{1,2}[./-][\d./-]{1,5}|\d+X\d+|[\d.]+\.\d+"
    r"|[AM]\d\d?(?:[-X.]\d+)?|(?:DIN|ISO|BS|EN)-?\d{3,}|IP\d\d|\d\d?[/.-]\w{1,3}[/.-]\d{2,4}|\d{4}-\d\d-\d\d"
)
#: A code shows itself by its label, by its brackets, or by a shape that no size or grade has.
_CODES = re.compile(
    rf"(?i:\b(?:{words.CODE_LABEL}))[:# ]{{1,3}}(?P<labelled>{_CODE})|[(\[]#?(?P<bracketed>{_CODE})[)\]]"
    rf"|(?<![\w/.-])#?(?P<shaped>(?=\d?[A-Z][A-Z\d]*-[A-Z\d-]*\d|\d{{5}}){_CODE})"
)
_NO_NAME = re.compile(
    rf"^(?:\d+(?:[.,]\d+)? (?!{_SIZE}|kg|lb|x )|(?:x|and|or|to|more|in|is|are|things?|items?|bits|people|guests)\b)"
    rf"|[£$€@?]|[,:–—-] \d+(?: (?:{words.UNITS}))?$"
    rf"|[a-z] x ?\d+,|[,;] \d+ ?(?:x [a-z]|(?:{words.UNITS}) of)"
    r"|\b(?:or|if|not|we|you|is|are|was|were|it|they|each|per|(?:and|plus) (?:\d+|an?|the|some)|vat|qty|ORDER"
    r"|tb[ac])\b(?!-)",
    re.I,
)
_EDGES = " ,;:.|-–—"


@dataclass
class Item:
    cells: dict[str, str] = field(default_factory=dict)
    #: Why it may be misread.
    doubt: str | None = None
    #: What the line is said to come to.
    amount: Decimal | None = None
    #: Its price is not said to be for one, so only a total can show that.
    is_price_bare: bool = False

    @property
    def value(self) -> Decimal:
        return self.amount or Decimal(self.cells["quantity"]) * Decimal(self.cells.get("unit_price", 0))

    @property
    def is_priced_for_one(self) -> bool:
        """No price in whole cents would make its figure for all."""
        quantity = Decimal(self.cells["quantity"])
        return 1 < quantity < 100 and bool(Decimal(self.cells["unit_price"]) * 100 % quantity)

    def count(self, written: str) -> None:
        written = {"a": "1", "an": "1", **words.SMALL_NUMBERS}.get(written.lower(), written)
        self.cells["quantity"] = f"{figure(written).normalize():f}"
        if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}|[0.,]+", written):
            self.doubt = f"the quantity “{written}” is in doubt"

    def price(self, written: str, per: str | None) -> None:
        self.cells["unit_price"] = f"{figure(written):f}"
        counted = f"{self.cells.get('unit') or self.cells.get('description')} each unit piece pc item".lower()
        if per and (per.isdigit() or len(per) < 2 or per.lower() not in counted):
            self.doubt = f"its price is per {per}"

    def prove(self, amount: Decimal) -> bool:
        """Whether its quantity and price make the amount, which also shows a price to be per hundred or thousand."""
        price = Decimal(self.cells["unit_price"])
        for base in (1, 100, 1000):
            if abs(Decimal(self.cells["quantity"]) * price / base - amount) <= PENNY and (amount or not price):
                self.cells["unit_price"] = f"{price / base:f}"
                self.amount, self.doubt, self.is_price_bare = amount, None, False
                return True
        return False


def figure(written: str) -> Decimal:
    is_fraction = re.search(r",(?:\d{1,2}|\d{4})$|^0,", written)
    return Decimal(written.replace(".", "").replace(",", ".") if is_fraction else written.replace(",", ""))


def is_code(text: str) -> bool:
    return bool(re.fullmatch(_CODE, text)) and not _MEASURE.fullmatch(text)


def part_codes(items: list[Item]) -> None:
    """A first word such as "GW5" may be a size or a grade, unless every line has a code."""
    for item in items:
        last = re.search(r" \((\S+)\)$", item.cells.get("description", ""))
        if last and "code" not in item.cells and is_code(last[1]):
            item.cells |= {"code": last[1], "description": last.string[: last.start()]}
    firsts = [(item, *item.cells["description"].partition(" ")[::2]) for item in items if "code" not in item.cells]
    if all(is_code(first) and re.search(r"\d" if len(items) > 1 else r"\d{3}", first) for _, first, _ in firsts):
        for item, first, rest in firsts:
            item.cells |= {"code": first, "description": rest.strip(_EDGES)}


def item_in(text: str) -> Item | None:
    """None unless it has a quantity and names something."""
    text = " ".join(re.sub(r"\t|\|| {3,}", " , ", text).split())
    sums = [each for each in _PRICE.finditer(text) if _is_a_sum(each)]
    text = _without(text, *sums)
    code = next(
        (each for each in _CODES.finditer(text) if each["labelled"] or is_code(each[each.lastindex or 0])), None
    )
    # With the comma, "pipe 15mm (CP-15) x 20" does not become a size.
    text = _without(text, code, gap=" , " if code and re.match(r" [x×] ?\d", text[code.end() :]) else " ")
    count = next(filter(None, (each.search(text) for each in (_LABELLED, _LEADING, _TRAILING, _BARE))), None)
    name = re.sub(
        r"(?i)^(?:(?:of|the|your|those)\b ?)+|\b(?:description|item|product): ?|\bplease$", "", _without(text, count)
    )
    if count is None or not (code or re.search(r"[^\W\d]{2}", name)):
        return None
    cells = {"code": code and code[code.lastindex or 0], "description": name.strip(_EDGES)}
    item = Item(
        {key: cell for key, cell in {**cells, "unit": (count.groupdict().get("unit") or "").lower()}.items() if cell}
    )
    item.count(count["count"])
    if sums:
        price = sums[0]
        item.price(
            f"{figure(price['sum']) / 100:.4f}".removesuffix("00") if price["pence"] else price["sum"], price["base"]
        )
        is_for_one = price["per"] or re.match(r"(?i)@|.*(?:at|price)", price["label"] or "")
        item.is_price_bare = not is_for_one and item.cells["quantity"] != "1"
        if sums[2:] or (sums[1:] and not item.prove(figure(sums[1]["sum"]))):
            item.doubt = "its quantity and price do not make its amount"
    is_a_size = count.groupdict().get("times") and re.search(r"""(?:\d|\d ?[cm]?m|["”']) $""", text[: count.start()])
    is_a_size = is_a_size and not is_code(text[: count.start()].split()[-1])
    is_weighed = re.match(r"kg|kilo|lb|litre|metre|meter", item.cells.get("unit", "")) and _TRAILING.search(name)
    if is_a_size or is_weighed or (count.re is _TRAILING and _BARE.match(text)):
        item.doubt = f"“{count['count']}” may not be its quantity"
    if (
        _NO_NAME.search(name)
        or words.MORE.search(name)
        or any(each["shaped"] for each in _CODES.finditer(name) if not code)
    ):
        item.doubt = f"“{name}” may be more than a description"
    return item


def _is_a_sum(found: re.Match[str]) -> bool:
    has_cents = re.search(r"[.,]\d\d$|\.\d{3,4}$", found["sum"])
    is_last = re.fullmatch(r"[\W\d]*", found.string[found.end() :])
    is_marked = re.search(rf"{CURRENCY}|@", found[0]) or (found["pence"] and (found["label"] or found["per"]))
    return bool(is_marked or (has_cents and (found["label"] or found["per"] or is_last)))


def _without(text: str, *found: re.Match[str] | None, gap: str = " ") -> str:
    for each in reversed(list(filter(None, found))):
        text = f"{text[: each.start()]}{gap}{text[each.end() :]}"
    text = " ".join(re.sub(r"[(\[][\s,;]*[)\]]", " ", text).split())
    return re.sub(r"(?: ?,)+(?= )", ",", text).strip(_EDGES)
