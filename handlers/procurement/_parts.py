"""Tells news of a part of an order, or of some of its parcels, from news of the whole."""

from collections.abc import Mapping, Sequence

from handlers.kit import Action, Item, Lexicon, Line, Mail, Match, Pair, is_charge, match_lines, values
from handlers.procurement._differences import WORDS as ORDER_WORDS

WORDS = Lexicon(__file__, "parts")


def with_partial(action: Action, mail: Mail) -> Action:
    """A subscriber takes an action without `partial` for the whole, so any sign of a part needs a person."""
    news = values.news_text(mail) or mail.text
    if (is_short := _is_short_of_the_order(mail)) is not None:
        return _as_counted(action, mail, news, is_short=is_short)
    if WORDS.found("incomplete", mail.text):
        return action.carrying(partial="true")
    papers = [each.text for each in mail.documents if each.broad_type in (None, "other", "packing_list")]
    short = [shortfall for text in (mail.text, *papers) for shortfall in values.shortfalls(text)]
    if any(short) or _is_called_a_part(mail, news):
        action = action.carrying(partial="true").unless(WORDS.undenied("whole", news), "It may be the whole")
        return action.unless(WORDS.undenied("trouble", news), "It may count what is damaged")
    # The last of six parcels does not say that the other five have come.
    counts = values.counts_in(mail.text, mail.own_subject, *papers)
    if any(some < whole or (is_parcel and whole > 1) for some, whole, is_parcel in counts):
        return action.doubted("It counts some of several, so it may be only a part")
    if short or WORDS.undenied("completing", news):
        return action
    hint = None if WORDS.undenied("whole", news) else _of_goods("some", news)
    hint = hint or (WORDS.found("parcels", mail.text) if WORDS.found("one_parcel", news) else None)
    hint = hint or WORDS.undenied("part", mail.text) or _of_goods("more", mail.text, mail.own_subject, *papers)
    reason = f"“{hint.quote}”" if hint else sign_of_a_part(mail, news)
    return action.doubted(f"It may be only a part: {reason}") if reason else action


def _is_short_of_the_order(mail: Mail) -> bool | None:
    """By the line items of its papers. None if there are none, or if they cannot be matched to the order's."""
    rows = _rows(mail)
    if any(Item(row).number("outstanding") for row in rows):
        return True
    if not (rows and mail.anchor and mail.anchor.lines):
        return None
    matching = match_lines(rows, mail.anchor.lines)
    if matching.strays or not matching.pairs or not all(map(_is_counted_alike, matching.pairs)):
        return None
    sent = {line: sum(pair.quantity or 0 for pair in pairs) for line, pairs in matching.by_line().items()}
    return any(sent.get(line, 0) < line.quantity for line in _goods(mail))


def _rows(mail: Mail) -> Sequence[Mapping[str, str]]:
    papers = mail.documents_of("despatch_note") or mail.documents_of("packing_list")
    return [row for paper in papers for row in paper.lines] or mail.lines


def _goods(mail: Mail) -> list[Line]:
    return [
        line for line in (mail.anchor.lines if mail.anchor else ()) if line.quantity and not is_charge(line.description)
    ]


def _is_counted_alike(pair: Pair) -> bool:
    return pair.quantity is not None and (pair.quantity >= pair.line.quantity or pair.is_counted_alike)


def _as_counted(action: Action, mail: Mail, news: str, *, is_short: bool) -> Action:
    if not is_short:
        parcels = any(some < whole for some, whole, _ in values.counts_in(mail.text, mail.own_subject))
        words = "\n".join(line for line in mail.text.splitlines() if line.rstrip().endswith("."))
        named = WORDS.undenied("part", news, mail.own_subject) or _of_goods("rest_follows", mail.text)
        reason = "Its lines are the whole order's, but its words speak of a part"
        return action.doubted(reason) if parcels or named or _of_goods("owed", words) else action
    if WORDS.undenied("completing", mail.text) and not any(Item(row).number("outstanding") for row in _rows(mail)):
        return action
    whole = WORDS.undenied("in_full", news) or WORDS.undenied("completing", mail.text)
    return action.carrying(partial="true").unless(whole, "It may be the whole")


def sign_of_a_part(mail: Mail, news: str) -> str | None:
    """Words that give fewer goods than the order has."""
    if (
        not (lines := _goods(mail))
        or WORDS.undenied("whole", news)
        or (mail.whole and WORDS.undenied("in_full", mail.text))
    ):
        return None
    is_listed = any(line.code and line.code in mail.text and line.code not in news for line in lines)
    if not _rows(mail) and (mail.documents_of("despatch_note") or (is_listed and not mail.whole)):
        return "its line items could not be read"
    if _rows(mail):
        return (
            "its line items could not be matched to the order's" if _is_short_of_the_order(mail) is not False else None
        )
    said = mail.text if mail.whole else news
    counts = [
        each for each in values.figures_in(said, mail.sent_on).loose if each.may_count(lines) or each.kind == "percent"
    ]
    ordered = {line.quantity for line in lines}
    is_all = {each.value for each in counts} == ordered or sum(each.value for each in counts) == sum(
        line.quantity for line in lines
    )
    if (fewer := [each for each in counts if each.value < sum(ordered)]) and not is_all:
        return f"“{fewer[0].written}” may be less than was ordered"
    named = values.lines_named(said, lines)
    if len(lines) > 1 and (0 < len(named) < len(lines) or ORDER_WORDS.found("one_line", said)):
        return "it names only some of the order's items"
    clauses = (clause for clause in said.split(", ")[1:] if values.lines_named(clause, lines))
    is_later = any(WORDS.found("later", clause) for clause in clauses)
    return "some of the order's items may come later" if is_later else None


def _is_called_a_part(mail: Mail, news: str) -> bool:
    is_counted = any(some < whole for some, whole, _ in values.counts_in(news, mail.own_subject))
    numbered = [some < whole for some, whole, is_parcel in values.counts_in(mail.text) if is_parcel]
    is_named = WORDS.undenied("part", news, mail.own_subject) or _of_goods("rest_follows", mail.text)
    return is_counted or numbered == [True] or bool(is_named)


def _of_goods(key: str, *texts: str) -> Match | None:
    """The first of these phrases that is not about money or papers, as "invoice to follow" is."""
    return values.said_without(WORDS.phrases(key), WORDS.phrases("not_goods"), *texts)
