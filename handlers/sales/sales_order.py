import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile

from handlers.kit import (
    Action,
    ActionSpec,
    Document,
    DocumentSpec,
    Event,
    Field,
    Handler,
    Mail,
    Opens,
    Record,
    Resolution,
    Router,
    Unsure,
    find_amounts,
)
from handlers.sales import _model as model
from handlers.sales import _tables as tables
from handlers.sales import _words as words
from handlers.sales._items import COLUMNS, Item
from handlers.sales._remarks import other_business, reservations, stems
from handlers.sales._sequels import CANCELLED, CHANGED, cancellation, change, doubted
from handlers.sales._typed import Typed, named, number_key, numbers_in, read_typed, sentences_of

KIND, RECEIVED = "sales_order", "sales_order.received"
PURCHASE_ORDER = DocumentSpec(
    "purchase_order",
    titles=(
        *(
            f"{kind} order"
            for kind in ("purchase", "official", "stock", "supplier", "supply", "goods", "trade", "change")
        ),
        *(f"order {kind}" for kind in ("form", "sheet", "for goods", "for supplies", "for goods and services")),
        *("purchase order amendment", "call-off order", "replenishment order", "store order", "materials order"),
    ),
    fields=(
        Field("number", "reference", labels=("purchasing document", "order ref", "order reference", "order id")),
        Field("issue_date", "date"),
        Field("currency", "currency"),
        *(Field(name, "amount") for name in ("net", "tax", "total")),
    ),
    meaning="A buyer orders goods.",
    uses=("order", "items"),
)
_CUSTOMER, _LINES = ("customer",), {"lines": COLUMNS}
_HEAD_ROWS = 14


class SalesOrder(Handler):
    category = "sales_order"
    description = (
        "A customer orders goods from us, in an attached purchase order or in the mail's own words, or changes or "
        "cancels such an order. Not a request for a quote, a question about a delivery, or a remittance."
    )
    topic = words.TOPIC
    document_types = ("purchase_order",)
    document_specs = (PURCHASE_ORDER,)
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
        known = mail.anchor.attributes.get("number", "") if mail.anchor and mail.anchor.kind == KIND else ""
        typed, attached = read_typed(mail.text, known), mail.documents_of("purchase_order")
        said = [
            *map(named, sentences_of(mail.text)),
            mail.own_subject,
            *(row for each in attached for row in _head_of(each)),
        ]
        if any(words.CANCELLING.search(each) for each in said):
            return cancellation(mail, known) if known else Unsure("It speaks of cancelling, and of no order on record")
        if attached:
            return [_attached(mail, document, typed, known, router) for document in attached]
        numbers = numbers_in(f"{mail.text}\n{mail.own_subject}")
        is_new = typed.items and any(number_key(each) != number_key(known) for each in numbers)
        if known and not is_new and (changed := change(mail, known, lists_goods=bool(typed.items))):
            return changed
        return _typed(mail, typed, known, router)

    def check(self, action: Event, record: Record, earlier: Sequence[Event]) -> Iterable[str]:
        if action.name == RECEIVED:
            return
        lines, text = (
            action.payload.get("lines"),
            named(action.payload.get("text", ""), action.payload.get("number", "")),
        )
        before = next((each.payload["lines"] for each in reversed(earlier) if "lines" in each.payload), ())
        goods = stems(" ".join(line.get("description", "") for line in before))
        if record.kind != KIND:
            yield f"{record.reference} is not a sales order"
        elif action.name == CHANGED and any(each.name == CANCELLED for each in earlier):
            yield f"{record.reference} has been cancelled"
        elif text and not (words.CHANGEABLE.search(text) or stems(text) & goods):
            yield "It names nothing of the order that would change"
        elif lines and list(lines) == list(before):
            yield "Its lines are those that were already ordered"
        elif lines and (gone := _goods(before) - _goods(lines)):
            yield f"It does not list {min(gone)}, which may be dropped or unchanged"

    def scope(self, action: Event) -> Record | None:
        return None if action.name == RECEIVED else action.record


def _attached(mail: Mail, document: Document, typed: Typed, known: str, router: Router) -> Action:
    number, head = document.fields.get("number", ""), "\n".join(_head_of(document))
    is_known = bool(number) and number_key(number) == number_key(known)
    items, fault = tables.lines_of(document)
    note = [named(each, number) for each in (*sentences_of(mail.text), mail.own_subject)]
    revised = words.REVISING.search(
        "\n".join(
            words.HARMLESS.sub("", each) for each in (*note, head) if each is head or not words.ASIDE.search(each)
        )
    )
    action = Action(RECEIVED, {"number": number, "lines": _lines(items)}, number, document=document, doubt=fault)
    if marked := re.search(
        r"(?i)\b(?:draft|request for|remittance|acknowledg\w+$|requisition$|not an order)\b", head, re.M
    ):
        action = action.doubted(f"The document says “{marked[0]}”")
    if revised and is_known:
        # Its note tells what has changed, and the document is the whole of it.
        action = Action(CHANGED, {**action.payload, "number": known}, number, document=document, doubt=action.doubt)
        unsettled = (words.UNSETTLED.search(re.sub(r"(?i)ignore|disregard|mistake", "", each)) for each in note)
        return doubted(action, [f"The change may not be firm: “{each[0]}”" for each in unsettled if each])
    doubts = [
        revised and f"It may change an earlier order: “{revised[0]}”",
        *(["The mail may add to the order"] if any(not each.doubt for each in typed.items) else []),
        *reservations(note, items, mail.sent_on, is_known=is_known),
    ]
    action = doubted(action.carrying(currency=document.fields.get("currency")), doubts)
    return (fault and _by_model(action, mail, document.text, router)) or action


def _typed(mail: Mail, typed: Typed, known: str, router: Router) -> Resolution:
    said = [*typed.rest, named(mail.own_subject, known)]
    if business := next(filter(None, (other_business(words.HARMLESS.sub("", each)) for each in said)), None):
        return Unsure(business)
    stated = numbers_in(f"{mail.text}\n{mail.own_subject}") or numbers_in(mail.signature)
    numbers = stated or numbers_in(mail.subject) or ([known] if known else [])
    number = next(iter(numbers), "")
    is_known = bool(number) and number_key(number) == number_key(known)
    currencies = {each.value.currency for each in find_amounts(mail.text)}
    action = Action(RECEIVED, {"lines": _lines(typed.items)}, typed.evidence)
    action = action.carrying(number=known if is_known else number or None, currency=next(iter(currencies), None))
    unread = [*tables.faults(typed.items, tables.totals_in(typed.rest)), *typed.doubts]
    doubts = [*unread, *reservations(said, typed.items, mail.sent_on, is_known=is_known)]
    wishes = (each for each in typed.rest if words.OTHER_WISH.search(words.HARMLESS.sub("", each)))
    doubts += [f"“{each[:200]}” may ask for something else" for each in wishes]
    if len(numbers) > 1 or len(currencies) > 1:
        doubts.append("It names several orders, or several currencies")
    if not is_known and (not stated or number_key(number) in map(number_key, numbers_in(mail.quoted))):
        doubts.append("It has no number of its own" if number else "No order number was read")
    if not is_known and not any(words.ORDERING.search(each) for each in said):
        doubts.append("It lists goods, and does not say that it orders them")
    if not is_known and any(words.REVISING.search(words.HARMLESS.sub("", each)) for each in said):
        doubts.append("It may change an earlier order")
    if mail.documents or re.search(r"(?i)\battach|\benclos", mail.text) or read_typed(mail.signature).items:
        doubts.append("More lines may be in an attachment or under its signature")
    action = doubted(action, doubts)
    if (unread or not number) and (modelled := _by_model(action, mail, mail.text, router)):
        return modelled
    return action if typed.items else Unsure("It has no order, change or cancellation that was read")


def _by_model(action: Action, mail: Mail, text: str, router: Router) -> Action | None:
    order = model.order_in(mail, text, router)
    return order and action.carrying(number=order[0], lines=order[1]).doubted("Only a model read its lines")


def _head_of(document: Document) -> list[str]:
    """What it says of itself. Its terms, further down, speak of cancelling and changing whatever it is."""
    rows = document.text[:5000].splitlines()[:_HEAD_ROWS]
    rows = list(takewhile(lambda row: not (tables.headings_in(row) or re.search(r"\t.*\t.*\d[.,]\d\d$", row)), rows))
    said = r"\bthis (?:purchase )?order (?:is |has been )?(?:cancell?ed|replaces|supersedes|amends)"
    stamps = re.findall(
        rf"(?im){said}|^\W{{0,8}}(?:order )?(?:cancell?ed|draft|void|revised|amended)\W{{0,8}}$", document.text
    )
    return [*sentences_of("\n\n".join(rows)), *stamps, re.sub(r"[_-]", " ", document.filename or "")]


def _lines(items: Sequence[Item]) -> list[dict[str, str]]:
    return [{name: item.cells[name] for name in COLUMNS if item.cells.get(name)} for item in items]


def _goods(lines: Sequence[Mapping[str, str]]) -> set[str]:
    return {line.get("code") or line.get("description", "") for line in lines}
