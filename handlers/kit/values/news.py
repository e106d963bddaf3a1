"""Finds the sentences that state a mail's news, since its own values are in them or beside them."""

import re
from functools import lru_cache

from handlers.kit.mention import Mention, Value
from handlers.kit.patterns import MARKS
from handlers.kit.phrases import Phrases
from handlers.kit.sentences import Sentence, sentences
from handlers.kit.tables import untabled
from handlers.kit.view import Mail
from handlers.kit.vocabulary import values as words

BYGONE = Phrases(words.BYGONE)
_MOST_SENTENCES = 8


def news_of(mail: Mail) -> tuple[Sentence, ...]:
    """The sentences of the untabled text that the suggestion gives as its evidence. There may be none."""
    return _quoted(untabled(mail.text), mail.suggestion.evidence) if mail.suggestion else ()


def news_text(mail: Mail) -> str:
    return "\n".join(sentence.text.strip() for sentence in news_of(mail))


def is_in_news(mail: Mail, mention: Mention[Value]) -> bool:
    return any(sentence.start <= mention.start < sentence.end for sentence in news_of(mail))


def is_before_news(mail: Mail, mention: Mention[Value]) -> bool:
    return any(mention.start < sentence.start for sentence in news_of(mail)[:1])


def present_text(mail: Mail) -> str:
    """The untabled text, with blank lines for what it recalls on the way to its news. Each word keeps its place."""
    return _without_history(untabled(mail.text), news_of(mail))


@lru_cache(maxsize=16)
def _quoted(text: str, evidence: str) -> tuple[Sentence, ...]:
    parts = [bare for part in sentences(evidence)[:_MOST_SENTENCES] if (bare := _bare(part)).strip()]
    whole = [(sentence, _bare(sentence)) for sentence in sentences(text)]
    # A word or two may stand in many sentences.
    return tuple(
        sentence
        for sentence, bare in whole
        if any(part == bare or (part in bare and part.count(" ") > 3) for part in parts)
    )


@lru_cache(maxsize=16)
def _without_history(text: str, news: tuple[Sentence, ...]) -> str:
    if not news or any(map(BYGONE.within, news)):
        return text
    for sentence in sentences(text):
        if sentence.start < news[0].start and BYGONE.within(sentence):
            text = text[: sentence.start] + re.sub(".", "\n", sentence.text) + text[sentence.end :]
    return text


def _bare(sentence: Sentence) -> str:
    return f" {' '.join(word for word in sentence.words if word not in MARKS)} "
