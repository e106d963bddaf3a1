"""Tells news of a part of an order, or of some of its parcels, from news of the whole."""

from handlers.kit import Action, Lexicon, Mail, Match, values

WORDS = Lexicon(__file__, "parts")


def with_partial(action: Action, mail: Mail) -> Action:
    """A subscriber takes an action without `partial` for the whole, so any sign of a part needs a person."""
    news = values.news_text(mail) or mail.text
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
    return action.unless(hint, "It may be only a part")


def _is_called_a_part(mail: Mail, news: str) -> bool:
    is_counted = any(some < whole for some, whole, _ in values.counts_in(news, mail.own_subject))
    numbered = [some < whole for some, whole, is_parcel in values.counts_in(mail.text) if is_parcel]
    is_named = WORDS.undenied("part", news, mail.own_subject) or _of_goods("rest_follows", mail.text)
    return is_counted or numbered == [True] or bool(is_named)


def _of_goods(key: str, *texts: str) -> Match | None:
    """The first of these phrases that is not about money or papers, as "invoice to follow" is."""
    return values.said_without(WORDS.phrases(key), WORDS.phrases("not_goods"), *texts)
