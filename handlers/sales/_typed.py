"""Parts a mail's text into line items and the sentences around them."""

import re
from dataclasses import dataclass, field

from handlers.sales import _tables as tables
from handlers.sales import _words as words
from handlers.sales._items import COUNT, Item, item_in, part_codes

#: In characters. A longer line is no line item, and a longer text is not read.
_LONGEST_LINE, _LONGEST_TEXT = 1500, 20_000
_TOKEN = r"(?:[A-Z]{1,4} (?=\d{3}))?(?=[\w/.-]{0,30}\d)[A-Za-z\d]+(?:[-/._][A-Za-z\d]+)*"
_NUMBER = re.compile(
    rf"(?<![\w/-])(?:(?i:{words.ORDER}) )?(?i:(?:number|no\.?|ref|is) ){{0,2}}(?P<whole>(?i:PO)[-/]?"
    rf"(?![a-z]{{2}}){_TOKEN}"
    rf"|{_TOKEN}(?= (?:\w+ ){{0,3}}(?:as|is) (?:our|the) (?i:{words.ORDER})\b))"
    rf"|\b(?i:{words.ORDER}|our(?= ref))(?P<label>(?i: ?(?:number|num|no\b\.?|nr\b\.?|ref(?:erence)?\b\.?"
    rf"|#|:)| for this(?: one| order)?| is| will be| [-–]){{0,4}})[ \t]{{0,8}}"
    rf"(?!(?i:PO|BOX|FOR|ON|OF|BY)\b|PO\d)(?P<number>{_TOKEN})"
)
_BULLET = re.compile(r"\s*(?:[-*•·–▪]\s*|\d{1,2}[.)]\s+|(?i:line|item) \d{1,2} ?[.:–-]\s*|[a-z]\)\s+)")
_FIELD = re.compile(rf"\W*({words.CODE_LABEL}|product|description|qty|quantity|(?:unit )?price)\s*:\s*\S", re.I)
_SENTENCE_END = re.compile(
    r"(?<!\b[Nn]o\.)(?<!\b[Rr]ef\.)(?<!\b[PO]\.)(?<!\bea\.)(?<!\bpcs\.)(?<=[.!?])\s+(?=[A-Z])|(?<=[a-z]{4}[.!?])"
    r"(?<!approx\.)(?<!excl\.)(?<!incl\.) +|(?<=\d\.) +(?=[a-z])|(?<=pls\.) +"
)
_GOODS = rf"(?={COUNT}(?: |x|×))"
_LEAD = re.compile(
    rf"(?:\b(?:{words.LEAD})(?: (?:us|me|over|out|up|down|across|with|the|please))*|ORDER,?|please"
    rf"(?=:))[ :–—-]+{_GOODS}|(?<=[a-z]): (?=\d+ ?x )",
    re.I,
)
_NEXT = re.compile(rf"(?:[,;] (?:and |plus )?|,? (?:and|plus|&|along with|as well as) )(?:also )?{_GOODS}", re.I)
#: In prose, the words that end the goods and start on their delivery.
_TAIL = re.compile(
    r",? (?:\(?(?:our )?ORDER|(?:on|under|against|using|by|before|to|for|from|when|with your)(?= )(?!.*(?:[£$€@]"
    r"|\d\.\d\d))"
    r"|(?:as )?per (?:your|our)|deliver\w*|shipped|sent|asap|please|pls|today|tomorrow|(?:this|next) \w+|thanks"
    r"|cheers)\b.*",
    re.I,
)


@dataclass
class Typed:
    items: list[Item] = field(default_factory=list)
    #: The sentences that hold no item, with `ORDER` for each order's name and number.
    rest: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    #: The first item, as it was typed.
    evidence: str = ""

    #: How many separate lists and sentences hold items, and the items that nothing but a figure shows to be goods.
    places: int = 0
    plain: list[str] = field(default_factory=list)

    def add(self, item: Item, written: str, *, apart: bool) -> None:
        self.items.append(item)
        self.places += apart
        if not (item.cells.keys() & {"code", "unit", "unit_price"} or re.search(r"(?i)\d ?x |\bx ?\d|qty", written)):
            self.plain.append(written)
        self.evidence = self.evidence or written


def numbers_in(text: str) -> list[str]:
    found = (each["whole"] or each["number"] for each in _NUMBER.finditer(text[:_LONGEST_TEXT]) if _is_number(each))
    return list({number_key(number): number for number in reversed(list(found))}.values())[::-1]


def number_key(number: str) -> str:
    return re.sub(r"^PO|[\W_]", "", number.upper())


def sentences_of(text: str) -> list[str]:
    """Without small print, which speaks of cancelling and changing whatever the mail is."""
    found = (each.strip() for line in _unwrapped(text) for each in _SENTENCE_END.split(line))
    return [each for each in found if each and (re.search(r"\d", each) or not words.SMALL_PRINT.search(each))]


def named(text: str, number: str = "") -> str:
    """With `ORDER` for each order's name and number, and for this number wherever it stands."""
    text = _NUMBER.sub(lambda found: "ORDER" if _is_number(found) else found[0], text)
    if parts := re.findall(r"[^\W_]+", re.sub(r"(?i)^PO\W?", "", number)):
        text = re.sub(rf"(?i)(?<![\w-])#?(?:PO[-/]?)?{'[-/. ]?'.join(parts)}(?![\w-])", "ORDER", text)
    return re.sub(rf"(?i)\b{words.ORDER}(?:,? (?:no\.? |number )?ORDER)?(?![\w-])", "ORDER", text)


def read_typed(text: str, number: str = "") -> Typed:
    """A list is whole if its lines stand together, and nothing that is no item stands among them."""
    typed, headings, above, was_listed = Typed(), None, "", False
    since: list[str] = []
    if len(text) > _LONGEST_TEXT or any(len(line) > _LONGEST_LINE for line in text.splitlines()):
        return Typed(doubts=["The mail is too long to be read whole"])
    for line in _unwrapped(text):
        if not line.strip():
            above, was_listed = "", False
        elif found := tables.headings_in(line):
            headings, above = found, ""
        elif any(map(str.isalnum, line)):
            bullet, is_row = (
                _BULLET.match(line),
                bool(headings and len(headings.cells_of(line)) > 1 and headings.gap != ","),
            )
            bare = line[bullet.end() :] if bullet else line
            item = (headings and tables.item_under(headings, line)) or (
                None if is_row else _listed(named(bare, number))
            )
            if item:
                typed.add(item, bare, apart=not was_listed)
            else:
                for sentence in sentences_of(bare):
                    _read_prose(typed, named(sentence, number))
            if item:
                strays = [
                    each for each in (since if typed.items[1:] else [above]) if each and not _leads(named(each, number))
                ]
            else:
                strays = [line] if (was_listed or bullet or is_row) and not _is_routine(named(line, number)) else []
            typed.doubts += [f"“{each.strip()}” may be a line of the order" for each in strays]
            since = [] if item else [*since, line]
            above, was_listed = line, bool(item)
    loose = (each for each in typed.plain if typed.places > 1 or words.ASIDE.search(each))
    typed.doubts += [f"“{each.strip()}” may be no line of the order" for each in loose]
    part_codes(typed.items)
    return typed


def _listed(line: str) -> Item | None:
    """The item that a whole line is. An address, a date or a total may start with a figure too."""
    is_prose = _LEAD.search(line) or (re.match(COUNT, line, re.I) and _NEXT.search(line) and " and " in line)
    if (
        is_prose
        or line.rstrip().endswith(":")
        or "ORDER" in line
        or words.TOTAL.search(line)
        or _SENTENCE_END.search(line)
    ):
        return None
    is_goods = re.search(r"(?i)\d ?[x×] |@|\bqty\b", line)
    return item_in(line) if is_goods or re.search(rf"(?i)\b{COUNT}", words.NO_COUNT.sub("", line)) else None


def _read_prose(typed: Typed, sentence: str) -> None:
    lead = _LEAD.search(sentence) or re.match(rf"(?i)(?={COUNT} ?(?:x|{words.UNITS})\b)", sentence)
    parts = _NEXT.split(sentence[lead.end() :].rstrip(".!?")) if lead else []
    tails = [_TAIL.search(part) for part in parts]
    parts = [part[: tail.start()] if tail else part for part, tail in zip(parts, tails, strict=True)]
    items = [None if words.NO_COUNT.match(part) else item_in(part) for part in parts]
    if not lead or not all(items):
        typed.rest.append(sentence)
        return
    for item, part in zip(filter(None, items), parts, strict=True):
        if re.search(
            r"\band\b|,.*," if "unit_price" in item.cells else r"\band\b|,", item.cells.get("description", "")
        ):
            item.doubt = "two things may be meant"
        typed.add(item, part, apart=item is items[0])
    typed.rest += filter(None, [sentence[: lead.end()], *(tail and tail[0] for tail in tails)])


def _leads(line: str) -> bool:
    return line.rstrip().endswith((":", ",", "?", "!", ".")) or _is_routine(line) or bool(words.ORDERING.search(line))


def _is_routine(line: str) -> bool:
    """A greeting, a total or a word on delivery, and not the name of some goods."""
    return any(each.search(line) for each in (words.ROUTINE, words.TOTAL, words.NO_COUNT, words.ASIDE))


def _is_number(found: re.Match[str]) -> bool:
    """In "order 20 boxes", it is a quantity."""
    if found["whole"] or not re.fullmatch(r"[\d.,]+x?|\d\d?[/.]\d\d?(?:[/.]\d+)?|\d+(?:st|nd|rd|th)", found["number"]):
        return True
    before, after = found.string[max(0, found.start() - 10) : found.start()], found.string[found.end() :][:12]
    is_called_so = re.search(r"(?i)n|ref|#", found["label"]) or not found[0].lower().startswith("order")
    is_count = re.search(r"(?i)\b(?:to|please|we|i) $", before) or len(found["number"]) < 3
    has_goods = re.match(rf"(?i),\d| ?(?:[x×]|of|{words.UNITS}|{words.PIECES})\b", after)
    return found["number"].isdigit() and not has_goods and bool(is_called_so or not is_count)


def _unwrapped(text: str) -> list[str]:
    """Joins the lines of a paragraph that a mail program has wrapped, and the labelled lines of one item."""
    lines: list[str] = []
    last, labels = "", set[str]()
    for line in text[:_LONGEST_TEXT].replace("\xa0", " ").splitlines():
        label = _FIELD.match(line)
        is_open = len(last) > 58 and not re.search(r"\t|\|| {3}", last + line.strip()) and last[-1] not in ".:!?"
        if label and labels and label[1].lower() not in labels:
            lines[-1] += f", {line.strip(' -*•')}"
        elif (
            is_open
            and line.strip()
            and not (label or _BULLET.match(line) or re.match(r"\W*\d", lines[-1]) or _BULLET.match(lines[-1]))
            and (len(last.split()) > 10 or line.lstrip()[0].islower())
        ):
            lines[-1] += f" {line.strip()}"
        else:
            lines.append(line)
            labels = set()
        labels |= {label[1].lower()} if label else set()
        last = line.rstrip()
    return lines
