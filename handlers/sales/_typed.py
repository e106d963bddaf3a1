"""Reads an order that is typed into a mail. Every figure in it must be accounted for, or a person reads it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from handlers.kit import find_dates
from handlers.sales import _tables as tables
from handlers.sales import _words as words
from handlers.sales._items import COUNT, FIGURE, Item, figure, item_in

#: In characters. A longer line is no line item, and a longer text is not read.
LONGEST_LINE, LONGEST_TEXT = 1500, 20_000
_TOKEN = r"(?:[A-Z]{1,4} (?=\d{3}))?(?=[\w/.-]{0,30}\d)[A-Za-z\d]+(?:[-/._][A-Za-z\d]+)*"
NUMBER = re.compile(
    rf"\b(?:(?i:{words.ORDER}) )?(?i:(?:number|no\.?|ref) )?(?P<whole>(?i:PO)[-/]?(?=[\w/-]{{0,20}}\d)"
    rf"(?![a-z]{{2}})[A-Za-z\d]+(?:[-/.][A-Za-z\d]+)*"
    rf"|(?<![/.-]){_TOKEN}(?= (?:as|is) (?:our|the) (?i:{words.ORDER}) (?:number|no|ref)))"
    rf"|\b(?i:{words.ORDER}|our(?= ref))(?P<label>(?i: ?(?:number|num|no\b\.?|nr\b\.?|ref(?:erence)?\b\.?"
    rf"|#|:)| for this(?: one| order)?| is| will be| [-–]){{0,4}})[ \t]{{0,8}}"
    rf"(?!(?i:PO|BOX|FOR|ON|OF|BY)\b|PO\d)(?P<number>{_TOKEN})"
)
_GOODS_FOLLOW = re.compile(rf" ?(?:[x×]|of|{words.UNITS}|{words.PIECES})\b", re.I)
_BULLET = re.compile(
    r"\s*(?:[-*•·–▪]\s*|(?:(?i:line|item) )?\(?\d{1,2}(?:[.)]\s+|\t(?=\d+ ?x))|"
    r"(?i:line|item) \d{1,2} ?[:–-]\s*|[a-z]\)\s+)"
)
_FIELD = re.compile(
    rf"\s*[-*•]?\s*({words.CODE_LABEL}|product|description|qty|quantity|(?:unit )?price)\s*:\s*\S", re.I
)
_SENTENCE_END = re.compile(r"(?<!\b[Nn]o\.)(?<!\b[Rr]ef\.)(?<!\b[PO]\.)(?<=[.!?])\s+(?=[A-Z])")
_LEAD = re.compile(
    rf"(?:\b(?:supply|send|ship|deliver|dispatch|despatch|order|ordering|need|require|take|like|have|get"
    rf"|for|following|add)(?: (?:us|me|over|out|with))*|:|ORDER,?)[ :–—-]+(?={COUNT}(?: |x|×))",
    re.I,
)
_NEXT_ITEM = re.compile(
    rf"(?:[,;] (?:and |plus )?|,? (?:and|plus|&|along with|together with|as well as) )(?:also )?(?={COUNT}(?: |x|×))",
    re.I,
)
_TAIL = re.compile(
    r",? (?:(?:on|under|against|using) (?:our )?ORDER|\(ORDER\)|(?:our )?ORDER|(?:for )?delivery"
    r"|to be delivered|delivered|to arrive|by|to our|to the|asap|please)\b.*",
    re.I,
)
_TIMES = re.compile(
    r"\b\d\d?(?:[:.]\d\d)? ?[ap]m\b|\b\d\d?:\d\d\b|\b\d\d?(?:st|nd|rd|th)\b|\b\d+ (?:working )?"
    r"(?:days|weeks|hours)\b|\b(?:from|before|after|until|by) \d\d?(?:\.[0-5]\d)?(?=\W*$)|"
    r"\bweek \d+|\b(?:this|that|last|first|earlier) one\b|\bone delivery",
    re.I,
)


@dataclass
class Typed:
    items: list[Item] = field(default_factory=list)
    #: The sentences that hold no item, with `ORDER` for each order's number.
    rest: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    #: The first item, as it was typed.
    evidence: str = ""

    def add(self, item: Item, written: str) -> None:
        self.items.append(item)
        self.evidence = self.evidence or written
        if item.doubt or not Decimal(item.cells["quantity"]):
            self.doubts.append(f"In “{written.strip()}”, {item.doubt or 'the quantity is nought'}")


def numbers_in(text: str) -> list[str]:
    found = (each["whole"] or each["number"] for each in NUMBER.finditer(text[:LONGEST_TEXT]) if _is_number(each))
    return list({number_key(number): number for number in reversed(list(found))}.values())[::-1]


def number_key(number: str) -> str:
    return re.sub(r"^PO|[\W_]", "", number.upper())


def without_small_print(text: str) -> str:
    def kept(found: re.Match[str]) -> str:
        is_particular = re.search(r"\d", re.sub(r"Act \d{4}", "", found[0])) or words.CHANGE_ASKED.search(found[0])
        return found[0] if is_particular or not words.SMALL_PRINT.search(found[0]) else ""

    return re.sub(r"[^.?!\n]+(?:\n(?=[a-z])[^.?!\n]+)*[.?!]?", kept, text)


def sentences_of(text: str, number: str = "") -> list[str]:
    """With `ORDER` for each order's name and number, and for this number wherever it stands."""
    parts = re.findall(r"[^\W_]+", re.sub(r"(?i)^PO\W?", "", number))
    own = rf"(?<![\w-])#?(?:PO[-/]?)?{'[-/. ]?'.join(parts)}(?![\w-])" if parts else r"(?!)"
    found = [
        re.sub(own, "ORDER", _named(each), flags=re.I)
        for line in _unwrapped(text)
        for each in _SENTENCE_END.split(line)
    ]
    return [
        re.sub(rf"\b{words.ORDER}(?: (?:no\.? |number )?ORDER)?(?!\w)", "ORDER", each, flags=re.I).strip()
        for each in found
        if each.strip()
    ]


def read_typed(text: str, today: date) -> Typed:
    typed, headings, in_list, above = Typed(), None, False, ""
    if len(text) > LONGEST_TEXT or any(len(line) > LONGEST_LINE for line in text.splitlines()):
        return Typed(doubts=["The mail is too long to be read whole"])
    for line in _unwrapped(text):
        if not any(map(str.isalnum, line)):
            in_list = in_list and bool(line.strip())
        elif found := tables.headings_in(line):
            headings = found
        elif (
            headings
            and (item := tables.item_under(headings[0], tables.cells_of(line, headings[1])))
            and not words.TOTAL.match(line.strip(" |\t"))
        ):
            typed.add(item, line)
            in_list = True
        else:
            count, bullet = len(typed.items), _BULLET.match(line)
            _read_line(typed, line[bullet.end() :] if bullet else line, today)
            is_item = len(typed.items) > count
            is_row = bool(headings and re.search(headings[1], line.strip()) and headings[1] != ",")
            if (in_list or bullet or is_row) and not is_item and not _closes_a_list(line):
                typed.doubts.append(f"“{line.strip()}” may be a line of the order")
            elif is_item and is_row:
                typed.doubts.append(f"“{line.strip()}” does not fit its table")
            in_list = is_item and not _LEAD.search(line)
            if in_list and not count and above.strip() and not _opens_a_list(above):
                typed.doubts.append(f"“{above.strip()}” may be a line of the order")
        above = line
    typed.doubts += _of_figures(typed, today)
    return typed


def _read_line(typed: Typed, line: str, today: date) -> None:
    named = _named(line)
    if not _is_frame(named, today) and (item := tables.item_without_headings(line)):
        return typed.add(item, line)
    for sentence in _SENTENCE_END.split(named):
        lead = (
            None
            if re.match(rf"{COUNT}\b|\d+x", sentence.strip(), re.I) or _FIELD.match(sentence)
            else _LEAD.search(sentence)
        )
        if (
            lead
            and lead[0].startswith(":")
            and not re.search(r"ORDER|(?i:order|following|please|supply|send|need)", sentence[: lead.start()])
        ):
            lead = None
        before, listed = (sentence[: lead.end()], sentence[lead.end() :]) if lead else ("", sentence.strip())
        tail = _TAIL.search(listed)
        listed = (listed[: tail.start()] if tail else listed).rstrip(".!?" if lead else ".")
        parts = _NEXT_ITEM.split(listed) if re.match(COUNT, listed, re.I) else listed.split("; ")
        items = [] if _is_frame(listed, today) else [item_in(part) for part in parts]
        if items and all(items):
            for item, part in zip(filter(None, items), parts, strict=True):
                if lead and re.search(r"\band\b", item.cells.get("description", "")):
                    item.doubt = "two things may be meant"
                typed.add(item, part)
            typed.rest += filter(None, [before, tail and tail[0]])
        else:
            typed.rest.append(sentence)
    return None


def _is_frame(text: str, today: date) -> bool:
    """An address, a date or a total, which may start with a figure as an item does."""
    is_goods = re.search(rf"\d ?[x×] |[x×] ?\d+\W*$|@|\bqty\b|[£$€] ?\d|\d\.\d\d\b|\d ({words.UNITS})\b", text, re.I)
    is_dated = any(
        each.start == 0 or each.end >= len(text.rstrip(" ."))
        for each in find_dates(text, today)
        if each.end - each.start > 5
    )
    return bool(
        words.TOTAL.match(text.strip(" |\t"))
        or "ORDER" in text
        or (not is_goods and (words.ADDRESS.search(text) or is_dated))
    )


def _opens_a_list(line: str) -> bool:
    is_worded = line.rstrip().endswith((":", ".", ",", "?", "-", "=")) or words.COURTESY.match(line)
    return bool(is_worded or words.ORDERING.search(line) or _closes_a_list(line))


def _closes_a_list(line: str) -> bool:
    opening = (
        r"\W*(?:please|thanks?|many|kind|best|regards|cheers|deliver|required|needed|ship|could|can|we|our"
        r"|all|prices)\b"
    )
    return bool(
        re.match(opening, line, re.I) or words.TOTAL.search(line) or words.ADDRESS.search(line) or numbers_in(line)
    )


def _of_figures(typed: Typed, today: date) -> Iterator[str]:
    value, totals = sum(item.value for item in typed.items), list[Decimal]()
    for sentence in typed.rest:
        text = sentence
        for found in reversed(find_dates(text, today)):
            text = text[: found.start] + text[found.end :]
        text = _TIMES.sub("", words.HARMLESS.sub("", text))
        if words.OTHER_WISH.search(text.strip()):
            yield f"“{sentence.strip()}” may ask for something else"
        if words.TOTAL.search(text) and (sums := re.findall(rf"(?<![\w.,])(?:{FIGURE})(?![\d%])", text)):
            totals += map(figure, sums)
        elif re.search(rf"\d|\b(?:{COUNT}|an? (?:{words.UNITS}) of)\b", text, re.I) and (
            not words.ADDRESS.search(text)
            or re.search(rf"\d ?[x×] |[£$€]|\d ({words.UNITS}|{words.PIECES})\b|\band {COUNT} ", text, re.I)
        ):
            yield f"“{sentence.strip()}” has a figure that was not read"
    bare = [item for item in typed.items if item.is_price_bare]
    if totals and all(abs(total - value) > Decimal("0.02") for total in totals):
        yield "The lines that were read do not make the total"
    elif not totals and bare and not any(item.is_priced_for_one for item in bare):
        yield "A price may be for one or for all"
    if len({"unit_price" in item.cells for item in typed.items}) > 1:
        yield "Only some lines have a price"


def _is_number(found: re.Match[str]) -> bool:
    """In "order 20 boxes", it is a quantity."""
    if found["whole"] or not re.fullmatch(r"[\d.]+x?|\d\d?[/.]\d\d?[/.]\d+|\d+(?:st|nd|rd|th)", found["number"]):
        return True
    before, after = found.string[max(0, found.start() - 10) : found.start()], found.string[found.end() :][:12]
    is_verb = re.search(r"(?i)\b(?:to|please|we|i) $", before) and found[0].lower().startswith("order")
    is_called_so = re.search(r"(?i)n|ref|#", found["label"]) or not found[0].lower().startswith("order")
    return (
        found["number"].isdigit()
        and not (is_verb or _GOODS_FOLLOW.match(after))
        and bool(is_called_so or len(found["number"]) > 2)
    )


def _named(text: str) -> str:
    return NUMBER.sub(lambda found: "ORDER" if _is_number(found) else found[0], text.replace("ORDER", "order"))


def _unwrapped(text: str) -> list[str]:
    """Joins the lines of a paragraph that a mail program has wrapped, and the labelled lines of one item."""
    lines: list[str] = []
    last, labels = "", set[str]()
    for line in text[:LONGEST_TEXT].replace("\xa0", " ").splitlines():
        label = _FIELD.match(line)
        is_prose = (
            len(last) > 58
            and not re.search(r"\t|\|| {3}", last + line.strip())
            and not last.endswith((".", ":", "!", "?"))
        )
        is_listed = re.match(rf"\W*{COUNT} ?[x×] ", last) and re.match(rf"\W*{COUNT} ?[x×] ", line)
        if label and labels and label[1].lower() not in labels:
            lines[-1] += f", {line.strip(' -*•')}"
        elif is_prose and line.strip() and not (label or is_listed or _BULLET.match(line)) and _goes_on(last, line):
            lines[-1] += f" {line.strip()}"
        else:
            lines.append(line)
            labels = set()
        labels |= {label[1].lower()} if label else set()
        last = line.rstrip()
    return lines


def _goes_on(last: str, line: str) -> bool:
    is_open = re.search(r"(?:,|\b[a-z]{1,4}|\d|\bPO)$", last) and not re.search(r"\d\.\d\d$|each$", last)
    return line.lstrip()[0].islower() or (bool(is_open or len(last.split()) > 11) and not re.match(r"\W*\d", last))
