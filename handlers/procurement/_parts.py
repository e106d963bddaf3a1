"""Tells news of a part of an order, or of some of its parcels, from news of the whole."""

from handlers.kit import Action, Lexicon, Mail, Match, match_lines, values
from handlers.kit.matching import Item
from handlers.kit.matching.wording import Wording
from handlers.procurement._figures import figures_in, may_count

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
    if hint or WORDS.undenied("whole", news):
        return action.unless(hint, "It may be only a part")
    reason = _sign_of_a_part(mail, news)
    return action.doubted(f"It may be only a part: {reason}") if reason else action


def _is_short_of_the_order(mail: Mail) -> bool | None:
    """By the line items of its papers. None if there are none, or if they cannot be matched to the order's."""
    papers = [each.lines for each in mail.documents_of("despatch_note") or mail.documents_of("packing_list")]
    rows = [row for lines in papers for row in lines] or mail.lines
    if any(Item(row).number("outstanding") for row in rows):
        return True
    if not (rows and mail.anchor and mail.anchor.lines):
        return None
    matching = match_lines(rows, mail.anchor.lines)
    if matching.strays or not matching.pairs or any(pair.quantity is None for pair in matching.pairs):
        return None
    sent = {line: sum(pair.quantity or 0 for pair in pairs) for line, pairs in matching.by_line().items()}
    return bool(matching.missing) or any(quantity < line.quantity for line, quantity in sent.items())


def _as_counted(action: Action, mail: Mail, news: str, *, is_short: bool) -> Action:
    if not is_short:
        parcels = any(some < whole for some, whole, _ in values.counts_in(mail.text, mail.own_subject))
        named = WORDS.undenied("part", news, mail.own_subject) or _of_goods("rest_follows", mail.text)
        return (
            action.doubted("Its lines are the whole order's, but its words speak of a part")
            if parcels or named
            else action
        )
    if WORDS.undenied("completing", mail.text):
        return action
    return action.carrying(partial="true").unless(WORDS.undenied("in_full", news), "It may be the whole")


def _sign_of_a_part(mail: Mail, news: str) -> str | None:
    """Words that name fewer goods than the order has."""
    lines = mail.anchor.lines if mail.anchor else ()
    if not lines:
        return None
    if mail.lines or any(each.lines for each in mail.documents_of("despatch_note", "packing_list")):
        return "its line items could not be matched to the order's"
    ordered = sum(line.quantity for line in lines)
    counts = [
        (count, written)
        for count, unit, written in figures_in(mail.text, mail.sent_on).counts
        if may_count(unit, lines)
    ]
    if counts and sum(count for count, _ in counts) < ordered:
        return f"“{counts[0][1]}” is less than was ordered"
    said = Wording.of(mail.text if mail.whole else news, "").words
    own = [Wording.of(line.description, "").words for line in lines]
    named = [
        bool(words & said) or bool(line.code and line.code in mail.text) for words, line in zip(own, lines, strict=True)
    ]
    return "it names only some of the order's items" if any(named) and not all(named) else None


def _is_called_a_part(mail: Mail, news: str) -> bool:
    is_counted = any(some < whole for some, whole, _ in values.counts_in(news, mail.own_subject))
    numbered = [some < whole for some, whole, is_parcel in values.counts_in(mail.text) if is_parcel]
    is_named = WORDS.undenied("part", news, mail.own_subject) or _of_goods("rest_follows", mail.text)
    return is_counted or numbered == [True] or bool(is_named)


def _of_goods(key: str, *texts: str) -> Match | None:
    """The first of these phrases that is not about money or papers, as "invoice to follow" is."""
    return values.said_without(WORDS.phrases(key), WORDS.phrases("not_goods"), *texts)
