import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from handlers.kit import (
    Action,
    ActionSpec,
    Document,
    Event,
    Handler,
    Mail,
    Opens,
    Record,
    Resolution,
    Router,
    Unsure,
    find_amounts,
)
from handlers.sales import _papers as papers
from handlers.sales import _words as words
from handlers.sales._items import COLUMNS
from handlers.sales._typed import Typed, number_key, numbers_in, read_typed, sentences_of, without_small_print

KIND = "sales_order"
RECEIVED, CHANGED, CANCELLED = (f"{KIND}.{news}" for news in ("received", "changed", "cancelled"))
_CUSTOMER, _LINES = ("customer",), {"lines": COLUMNS}
_LONGEST_CHANGE = 2000


class SalesOrder(Handler):
    category = "sales_order"
    description = (
        "A customer orders goods from us, in an attached purchase order or in the mail's own words, or changes or "
        "cancels such an order. Not a request for a quote, a question about a delivery, or a remittance."
    )
    topic = words.TOPIC
    document_types = ("purchase_order",)
    document_specs = (papers.PURCHASE_ORDER,)
    actions = (
        ActionSpec(
            RECEIVED,
            "A customer places an order",
            _CUSTOMER,
            ("number", "currency", "lines"),
            ("lines",),
            asks=True,
            columns=_LINES,
            opens=Opens(KIND),
        ),
        ActionSpec(
            CHANGED, "A customer changes an order", _CUSTOMER, ("number", "text", "lines"), asks=True, columns=_LINES
        ),
        ActionSpec(CANCELLED, "A customer cancels a whole order", _CUSTOMER, ("number",), asks=True),
    )

    def resolve(self, mail: Mail, router: Router) -> Resolution:
        mail = replace(mail, text=without_small_print(mail.text))
        typed, attached = read_typed(mail.text, mail.sent_on), mail.documents_of("purchase_order")
        said = _said(mail.text, mail.own_subject)
        if words.CANCELLING.search(said) or any(words.CANCELLING.search(papers.head_of(each)) for each in attached):
            return _cancelled(mail, typed)
        if attached:
            return [_attached(mail, document, typed) for document in attached]
        own = _number_of(mail.anchor)
        is_new = any(number_key(each) != number_key(own) for each in numbers_in(f"{mail.own_subject}\n{mail.text}"))
        if own and not (is_new and typed.items) and (change := _changed(mail, typed)):
            return change
        return _typed(mail, typed) if typed.items else Unsure("It has no order, change or cancellation that was read")

    def check(self, action: Event, record: Record, earlier: Sequence[Event]) -> Iterable[str]:
        if action.name == RECEIVED:
            return
        if record.kind != KIND:
            yield f"{record.reference} is not a sales order"
        elif action.name == CHANGED and any(each.name == CANCELLED for each in earlier):
            yield f"{record.reference} has been cancelled"
        elif "lines" in action.payload and any(
            each.payload.get("lines") == action.payload["lines"] for each in earlier if each.name == RECEIVED
        ):
            yield "Its lines are those that were first ordered"

    def scope(self, action: Event) -> Record | None:
        return None if action.name == RECEIVED else action.record


def _attached(mail: Mail, document: Document, typed: Typed) -> Action:
    number, head = document.fields.get("number", ""), papers.head_of(document)
    lines, fault = papers.lines_of(document, mail.sent_on)
    action = Action(RECEIVED, {"number": number, "lines": lines}, evidence=number, document=document, doubt=fault)
    said = _said(mail.text, mail.own_subject)
    revised = words.REVISING.search(f"{said}\n{_said(head)}")
    doubts = list(_reservations(words.RESENT.sub("", said), lines))
    if revised and number and number_key(number) == number_key(_number_of(mail.anchor)):
        action = Action(
            CHANGED, {"number": _number_of(mail.anchor), "lines": lines}, number, document=document, doubt=fault
        )
    else:
        action = action.carrying(currency=document.fields.get("currency"))
        doubts += [f"It may change an earlier order: “{revised[0]}”"] if revised else []
        doubts += ["The mail may add to the order"] if typed.items or words.MORE.search(said) else []
        doubts += _of_an_earlier_order(mail, number)
    if marked := re.search(r"(?i)\b(?:draft|request for|remittance|acknowledg\w+|requisition|not an order)\b", head):
        doubts.append(f"The document says “{marked[0]}”")
    return _doubted(action, doubts)


def _typed(mail: Mail, typed: Typed) -> Resolution:
    rest = [*typed.rest, mail.own_subject]
    said = words.RESENT.sub("", _said(*rest))
    if reason := next(_other_business(said), None):
        return Unsure(reason)
    stated = numbers_in(f"{mail.text}\n{mail.own_subject}") or numbers_in(mail.signature)
    numbers = stated or numbers_in(mail.subject)
    lines = [item.cells for item in typed.items]
    doubts = [*typed.doubts, *_reservations(said, lines)]
    if len(numbers) > 1:
        doubts.append(f"It names the orders {' and '.join(numbers[:3])}")
    if numbers and not stated and number_key(numbers[0]) != number_key(_number_of(mail.anchor)):
        doubts.append("Its number stands only in the subject of an earlier mail")
    if not any(words.ORDERING.search(each) for each in (*rest, *mail.text.splitlines())):
        doubts.append("It lists goods, and does not say that it orders them")
    if found := words.MORE.search(said) or words.REVISING.search(said) or words.ATTACHED.search(said):
        doubts.append(f"There may be more to the order than its lines: “{found[0]}”")
    doubts += _of_an_earlier_order(mail, next(iter(numbers), ""))
    if mail.documents or read_typed(mail.signature, mail.sent_on).items:
        doubts.append("More lines may be in its attachment or under its signature")
    currencies = {each.value.currency for each in find_amounts(mail.text)}
    payload = {"number": next(iter(numbers), None), "lines": lines}
    action = Action(RECEIVED, payload, typed.evidence)
    doubts += ["It has prices in several currencies"] if len(currencies) > 1 else []
    return _doubted(action.carrying(currency=next(iter(currencies), None)), doubts)


def _cancelled(mail: Mail, typed: Typed) -> Resolution:
    number = _number_of(mail.anchor)
    if not number:
        return Unsure("It speaks of cancelling, and names no single order that is on record")
    sentences = sentences_of(mail.text, number)
    about = [each for each in sentences if words.CANCELLING.search(each)]
    if any(_is_denied(each) for each in about):
        return Unsure("It may ask us not to cancel")
    whole = next(filter(None, map(words.WHOLE_CANCELLED.search, about)), None)
    if not whole and (change := _changed(mail, typed)):
        a_line = r"(?i)\bcancel (?:just |only )?(?:(?:the )?(?:line|item)s? \S*\d|the (?:(?!ORDER)[\w-]+ ){1,4}line\b)"
        is_of_a_line = all(re.search(a_line, each) for each in about)
        is_partial = is_of_a_line or words.THE_REST_STANDS.search(" ".join(sentences))
        return change if about and is_partial else change.doubted("It may cancel the whole order")
    said = _said(*sentences)
    doubts = list(_of_other_orders(mail, number))
    if not whole or _is_vague(whole, sentences):
        doubts.append("It does not plainly cancel the whole order")
    if found := words.CONDITION.search(said) or words.PARTLY.search(said):
        doubts.append(f"It may not cancel all of the order, or not yet: “{found[0]}”")
    if any(item.cells.get("code") for item in typed.items) or (
        whole and whole.string.endswith("?") and not re.search(r"(?i)\b(?:you|please)\b", whole.string)
    ):
        doubts.append("It also lists goods, or only asks")
    return _doubted(Action(CANCELLED, {"number": number}, _words_of(mail, words.CANCELLING)), doubts)


def _changed(mail: Mail, typed: Typed) -> Action | None:
    """The change is passed on in the customer's words, since it is made against what the order is by now."""
    number = _number_of(mail.anchor)
    sentences = sentences_of(mail.text, number)
    asked = [each for each in sentences if _asks_for_a_change(each)]
    revised = [each for each in (*sentences, mail.own_subject) if typed.items and words.REVISING.search(_said(each))]
    if not (asked := asked or revised):
        return None
    said = _said(*sentences)
    doubts = [*_of_other_orders(mail, number), *_other_business(said)]
    if found := words.CONDITION.search(said) or words.DENIAL.search(re.sub(r", not \d+", "", _said(*asked))):
        doubts.append(f"The change may not be meant, or not yet: “{found[0]}”")
    if mail.documents or len(mail.text) > _LONGEST_CHANGE:
        doubts.append("More of the change may be in its attachment, or further down")
    payload = {"number": number, "text": mail.text[:_LONGEST_CHANGE].strip()}
    return _doubted(Action(CHANGED, payload, _words_of(mail, words.CHANGE_ASKED)), doubts)


def _of_an_earlier_order(mail: Mail, number: str) -> Iterator[str]:
    """That order need not be on record: it may be waiting for a person, or have come by telephone."""
    for sentence in sentences_of(f"{mail.own_subject}\n\n{mail.text}", number):
        if words.EARLIER.search(re.sub(r"(?i)same ORDER(?=,|\W*$)", "", sentence)) or _asks_for_a_change(sentence):
            yield f"It may add to an earlier order, or change it: “{sentence[:200]}”"
    is_quoted = number_key(number) in map(number_key, numbers_in(mail.quoted))
    if is_quoted and not mail.documents and number_key(number) != number_key(_number_of(mail.anchor)):
        yield f"An earlier mail names the order {number}"


def _asks_for_a_change(sentence: str) -> bool:
    return bool(words.CHANGE_ASKED.search(sentence) and words.CHANGEABLE.search(sentence))


def _is_vague(found: re.Match[str], sentences: Sequence[str]) -> bool:
    """The "it" of "cancel it" means the order only if nothing else has been spoken of since."""
    before = [*sentences[: sentences.index(found.string)], found.string[: found.start()]]
    spoken = [each for each in before if len(words.COURTESY.sub("", each).split()) > 1]
    return not re.search(r"ORDER|this one", found[0]) and bool(spoken) and "ORDER" not in spoken[-1]


def _is_denied(sentence: str) -> bool:
    """In "cancel it, as we do not need it", the denial is the reason."""
    return any(
        words.DENIAL.search(clause) and words.CANCELLING.search(clause)
        for clause in re.split(r"[,;–—]| - | (?:as|because|since|so|and) (?=we|the|it|our|please)", sentence)
    )


def _of_other_orders(mail: Mail, number: str) -> Iterator[str]:
    named = numbers_in(f"{mail.text}\n{mail.own_subject}")
    if other := next((each for each in named if number_key(each) != number_key(number)), None):
        yield f"It also names the order {other}"
    elif re.search(
        r"(?i)\b(?:orders|both|other order|previous order|ORDER,? (?:and|&) \S*\d)",
        " ".join(sentences_of(mail.text, number)),
    ):
        yield "It may be about another order too"


def _other_business(said: str) -> Iterator[str]:
    for business, pattern in words.OTHER_BUSINESS.items():
        if found := pattern.search(said):
            yield f"It may be mail that {business}: “{found[0]}”"


def _reservations(said: str, lines: Sequence[Mapping[str, str]]) -> Iterator[str]:
    yield from _other_business(said)
    if found := words.UNSETTLED.search(said):
        yield f"The order may not be firm: “{found[0]}”"
    goods = _stems(" ".join(f"{line.get('code', '')} {line.get('description', '')}" for line in lines))
    for sentence in re.split(r"\n|(?<=[.?!]) ", said):
        may_bear = words.MAY_BEAR.search(sentence) and not words.ON_SITE.search(sentence)
        if words.HEDGE.search(sentence) and (may_bear or words.BEARING.search(sentence) or goods & _stems(sentence)):
            yield f"The order may not be firm: “{sentence.strip()[:200]}”"


def _stems(text: str) -> set[str]:
    return {word.rstrip("es") for word in re.findall(r"[\w-]{3,}", text.lower())} - {"th", "and", "for", "with"}


def _said(*texts: str) -> str:
    return words.HARMLESS.sub(" ", "\n".join(re.sub(r"(?<![.:!?\n])\n(?=[a-z])", " ", text) for text in texts))


def _words_of(mail: Mail, pattern: re.Pattern[str]) -> str:
    """The sentence in which the pattern stands, as evidence."""
    lines = [each.strip() for each in re.split(r"\n|(?<=[.?!]) ", f"{mail.text}\n{mail.own_subject}") if each.strip()]
    return next((line for line in lines if pattern.search(line)), max(lines, key=len, default=""))[:300]


def _number_of(record: Record | None) -> str:
    return record.attributes.get("number", record.reference) if record and record.kind == KIND else ""


def _doubted(action: Action, doubts: Sequence[str]) -> Action:
    return action.doubted(doubts[0]) if doubts else action
