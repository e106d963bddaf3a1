"""Cuts text into sentences and plain words, each of which remembers its place."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from handlers.kit.vocabulary.script import SIMPLIFIED, TRADITIONAL

#: No more of a text than this is read, which bounds the work that one mail can cause.
LIMIT = 20_000

_HAN = "\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W\d_{_HAN}]"
# A reference, an amount or a numeric date is one word, and so is each Chinese character.
_WORD = re.compile(
    r"(?:USD|EUR|GBP|RMB|CNY)(?=\d)|(?:US|HK|R)?[$€£¥￥₹₺¤]|\d+[.,]\d+(?=/[A-Za-z])"
    rf"|(?:[A-Z]{{1,8}}[-/]){{0,3}}[A-Za-z]{{0,8}}\d[A-Za-z\d]*(?:[-/.,](?=[A-Z\d])[A-Za-z\d]+)*"
    rf"|{_LETTER}+(?:['’](?:t|ll|ve|re|m|d|s)\b)?|[{_HAN}]|[,;:?()，；：？（）–—|→%]|->|(?<=\s)-+(?=\s)"
)
_MARKS = {"，": ",", "；": ";", "：": ":", "？": "?", "（": "(", "）": ")", "–": "-", "—": "-", "--": "-", "->": "→"}
_MARKS |= dict.fromkeys(("US$", "HK$", "R$", *"$€£¥￥₹₺"), "¤")
# Unicode does not take these letters apart.
_PLAINER = str.maketrans("ıłđø" + TRADITIONAL, "ildo" + SIMPLIFIED)
_WHOLE = {"cannot": "can not", "can't": "can not", "won't": "will not", "shan't": "shall not", "cant": "can not"}
_WHOLE |= {f"{verb}nt": f"{verb} not" for verb in ("is", "has", "have", "did", "do", "does", "was", "are", "could")}
_ENDINGS = {"n't": "not", "'ll": "will", "'ve": "have", "'re": "are", "'m": "am", "'d": "would", "'s": "is"}
_STOP = re.compile(r"[。！？]|[.!?](?=\s)|\n")
_ABBREVIATION = re.compile(
    r"(?:\b(?:nos?|nr|n°|inv|ref|approx|ca|incl|excl|inkl|zzgl|bzw|ggf|vsl|mrs?|ms|dr|sra?|st|co|pls|est|acc|vs|dott"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|voraussichtl|e\.g|i\.e|z\.b|a\.u\.b|[ap]\.m)|(?<![\w.,/:-])\d\d?(?:\.\d\d?)?)$",
    re.IGNORECASE,
)
_GOES_ON = re.compile(
    r"\s{1,3}(?:[a-z\d]|[A-Z]{1,8}[-/]?\d|(?:Jan|Jän|Feb|Mär|Mar|Apr|Mai|Jun|Jul|Aug|Sep|Okt|Nov|Dez))"
)
_OWN_LINE = re.compile(r"\s{0,8}(?:[-*•>]|\d\d?[.)]\s|[^\n:.,]{1,32}:\s)")
_WRAPPED_LENGTH = 55
_LONGEST_NUMBER = 60
#: The work on a sentence grows with the square of its length, so an endless one is cut.
_MOST_WORDS = 120


@dataclass(frozen=True)
class Sentence:
    """Compared by value, since a text that has dropped out of the cache is cut into new objects."""

    text: str
    #: Where it starts in the whole text. `spans` are counted from the same origin.
    start: int
    #: In lower case, without accents, with contractions spelt out and with the marks that part clauses.
    words: tuple[str, ...] = field(compare=False)
    spans: tuple[tuple[int, int], ...] = field(compare=False)

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@lru_cache(maxsize=4096)
def fold(word: str) -> tuple[str, ...]:
    """The plain words that a written word stands for."""
    word = _MARKS.get(word, word).casefold().replace("’", "'")
    if word in _WHOLE:
        return tuple(_WHOLE[word].split())
    for ending, meaning in _ENDINGS.items():
        if word.endswith(ending):
            return (*fold(word.removesuffix(ending)), meaning)
    return (unaccented(word),)


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    apart = unicodedata.normalize("NFKD", text.translate(_PLAINER))
    return "".join(char for char in apart if not unicodedata.combining(char))


def opening(text: str, length: int) -> str:
    """The start of a text, for a model. No number is cut in two, since half of a card's would not be masked."""
    if len(text) <= length:
        return text
    tail = text[max(0, length - _LONGEST_NUMBER) : length][::-1]
    cut_off = re.match(r"\S*(?:\s+\S*\d\S*)*", tail)
    return text[: length - (cut_off.end() if cut_off and any(map(str.isdigit, cut_off[0])) else 0)]


def words_of(text: str) -> tuple[str, ...]:
    return tuple(word for found in _WORD.finditer(text) for word in fold(found[0]))


@lru_cache(maxsize=64)
def sentences(text: str) -> tuple[Sentence, ...]:
    text = text[:LIMIT]
    return tuple(sentence for start, end in _bounds(text) for sentence in _between(text, start, end))


def _between(text: str, start: int, end: int) -> Iterator[Sentence]:
    pairs = [(word, found.span()) for found in _WORD.finditer(text, start, end) for word in fold(found[0])]
    for at in range(0, len(pairs), _MOST_WORDS):
        words, spans = zip(*pairs[at : at + _MOST_WORDS], strict=True)
        first, last = spans[0][0] if at else start, spans[-1][1] if at + _MOST_WORDS < len(pairs) else end
        yield Sentence(text[first:last], first, words, spans)


def _bounds(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for stop in _STOP.finditer(text):
        at = stop.start()
        if stop[0] == "." and _ABBREVIATION.search(text, max(0, at - 14), at) and _GOES_ON.match(text, at + 1):
            continue
        if stop[0] == "\n" and _is_wrapped(text, at):
            continue
        yield start, stop.end()
        start = stop.end()
    yield start, len(text)


def _is_wrapped(text: str, at: int) -> bool:
    """Whether a mail program broke this line, and not the writer."""
    line = text[max(0, at - 200) : at].rpartition("\n")[2].strip()
    following = text[at + 1 : at + 60]
    if not following.partition("\n")[0].strip() or _OWN_LINE.match(following) or "  " in line or "\t" in line:
        return False
    return len(line) >= _WRAPPED_LENGTH or (len(line) >= 30 and following.lstrip()[:1].islower())
