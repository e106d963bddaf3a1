"""Takes footers, disclaimers and gateways' banners out of what a sender wrote.

Small print is known by what it is: it speaks of the mail itself or of all dealings, in the words of the law, and names
nothing of the matter in hand. The further a sentence stands from the sender's own words, the less it takes.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from pipeline.mail.vocabulary import small_print as words
from pipeline.mail.vocabulary.boilerplate import FIGURES, GREETING

_MAX_SENTENCE = 1500
#: Only this many sentences at each end of a mail are weighed. Between them, only stock sentences are found.
_REACH = 150
_WRAPPED = 58
_TERSE = 4
_STOPS = (".", "!", "。", "！")
_BANNER = 12
_BREAK = re.compile(r"(?<=[.!?])[^\S\n]++(?=[^a-z\n])|(?<=[。！？])(?!\n)|\n")
_ABBREVIATION = re.compile(r"\b(?:no|nr|art|reg|co|p\.?s|n\.b|d\.lgs|[a-z]|\d\d?)\. $", re.I)
_DIVIDER = re.compile(r"\s*+(?:[-_=*~—─#+.] ?){3,}+\s*")
_OPENER = re.compile(
    r"\W{0,3}(?:Th(?:is|e)|All|Any|No|If|Please|We|Our|Your|P\.? ?S|Diese|Wir|[A-Z]{4,})\b|[\w ]{1,25}:"
)
_NAME = re.compile(r"(?:[^\W\da-z][\w.'’&-]*+,? ?){2,5}")


@dataclass
class _Sentence:
    #: With the space and the line ends that follow it.
    source: str
    starts_line: bool
    starts_paragraph: bool
    #: It stands under the sign-off.
    signed_off: bool
    is_small_print: bool = False
    #: It stands where a footer would: under the sign-off, a name, a line across the page or a title.
    is_apart: bool = False
    #: It stands in a later paragraph than the sender's first words.
    is_later: bool = False

    @cached_property
    def text(self) -> str:
        return " ".join(self.source.split()) if len(self.source) <= _MAX_SENTENCE else ""

    @cached_property
    def lower(self) -> str:
        return self.text.replace("İ", "i").lower()

    def has(self, pattern: re.Pattern[str]) -> bool:
        return pattern.search(self.lower) is not None

    @cached_property
    def is_legal(self) -> bool:
        return self.has(words.LEGAL)

    @cached_property
    def is_personal(self) -> bool:
        text = words.STANDING_FIGURES.sub("", self.text)
        return not self.text or bool(FIGURES.search(text) or words.PERSONAL.search(text.lower()))

    @property
    def is_particular(self) -> bool:
        return self.is_personal or self.has(words.THIS_MATTER) or self.text.endswith(("?", "？"))

    @property
    def tells_of_an_event(self) -> bool:
        return bool(words.EVENT.search(words.CONDITION.split(self.lower, maxsplit=1)[0]))

    @property
    def is_frame(self) -> bool:
        """A title or a line across the page, with no words of its own."""
        return bool(_DIVIDER.fullmatch(self.text) or words.HEADING.fullmatch(self.lower.rstrip("*_=- ")))


class Sifted(NamedTuple):
    kept: list[str]
    small_print: list[str]
    #: The sentences among those kept that stand where a footer would, and name nothing of the matter.
    impersonal: tuple[str, ...]


def split_small_print(lines: Sequence[str], sign_off: int | None) -> Sifted:
    """`sign_off` is the line where the signature starts."""
    text = "\n".join(lines)
    signed_at = len(text) + 1 if sign_off is None else sum(len(line) + 1 for line in lines[:sign_off])
    tag = words.TAG.match(text)
    sentences = list(_sentences(text, tag.end() if tag else 0, signed_at))
    for place, each in enumerate(sentences):
        each.is_small_print = _is_stock(each) or (not _REACH <= place < len(sentences) - _REACH and _is_on_mail(each))
    first = _mark_banner(sentences[:_REACH])
    _mark_footer(sentences[max(first, len(sentences) - _REACH) :], is_signed=sign_off is not None)
    _mark_frames(sentences)
    kept, taken = [], [tag[0]] if tag else []
    for each in sentences:
        if each.is_small_print:
            taken.append(each.source)
            # What stood before and after it must not run together.
            ends = each.source[len(each.source.rstrip()) :].count("\n")
            kept.append("\n" * (ends - each.starts_line))
        else:
            kept.append(each.source)
    impersonal = tuple(each.text for each in sentences if _may_be_small_print(each))
    return Sifted("".join(kept).split("\n"), "".join(taken).strip("\n").split("\n") if taken else [], impersonal)


def tells_of_the_matter(line: str) -> bool:
    """Whether it says that something has happened to an order or the like, however tersely."""
    lower = line.lower()
    return bool((words.THIS_MATTER.search(lower) or words.OPENS_WITH_MATTER.match(lower)) and words.EVENT.search(lower))


def _may_be_small_print(sentence: _Sentence) -> bool:
    # The rows and labelled values of a notice are no sentences.
    is_prose = sentence.text.endswith(_STOPS) or (sentence.text.count(" ") > 2 * _TERSE and "\t" not in sentence.source)
    is_habit = (sentence.is_apart or sentence.is_later) and sentence.has(words.HABIT) and not sentence.is_personal
    if (
        not (sentence.is_apart or is_habit)
        or sentence.is_small_print
        or not is_prose
        or (sentence.text.isascii() and sentence.text.count(" ") < 2)
    ):
        return False
    return is_habit or not (sentence.is_particular or (sentence.tells_of_an_event and not sentence.has(words.GENERAL)))


def _sentences(text: str, start: int, signed_at: int) -> Iterator[_Sentence]:
    ends = [found.end() for found in _BREAK.finditer(text, start) if _ends_sentence(text, found, signed_at)]
    for end in (*ends, len(text)):
        if end > start:
            before = text[max(start - 20, 0) : start].replace(" ", "")
            first = not before.strip()
            yield _Sentence(
                text[start:end], first or before[-1] == "\n", first or before[-2:] == "\n\n", start >= signed_at
            )
        start = end


def _ends_sentence(text: str, found: re.Match[str], signed_at: int) -> bool:
    before = text[max(found.start() - 120, 0) : found.start()].rpartition("\n")[2].rstrip()
    if found[0] != "\n":
        return not found[0] or not _ABBREVIATION.search(f"{before[-8:]} ")
    after = text[found.end() : found.end() + 40].partition("\n")[0].strip()
    if not after:
        return False
    if not before or found.end() == signed_at or before.endswith((".", "!", "?", "。", "！", "？")):
        return True
    if _DIVIDER.fullmatch(before) or _DIVIDER.fullmatch(after) or GREETING.fullmatch(before):
        return True
    if len(before) < _WRAPPED // 2:
        return not (after[0].islower() and words.UNFINISHED.search(before[-12:]))
    if after[0].islower() or words.UNFINISHED.search(before[-12:]):
        return False
    return len(before) < _WRAPPED or found.start() < signed_at or bool(_OPENER.match(after))


def _is_stock(sentence: _Sentence) -> bool:
    return bool(words.DISCLAIMER.search(sentence.text)) and not sentence.is_personal


def _is_on_mail(sentence: _Sentence) -> bool:
    return sentence.has(words.THIS_MAIL) and sentence.is_legal and not sentence.is_particular


def _mark_banner(sentences: Sequence[_Sentence]) -> int:
    """Returns the place of the sender's first sentence."""
    after_banner = False
    greeting = next((at for at, each in enumerate(sentences[:_BANNER]) if GREETING.fullmatch(each.text)), 0)
    for place, each in enumerate(sentences):
        if each.is_frame or not each.source.strip():
            continue
        if not each.is_small_print:
            titled = bool(words.HEADING.match(each.lower)) or (place > 0 and sentences[place - 1].is_frame)
            goes_on = after_banner and not each.starts_paragraph
            if each.is_particular or not _warns(each, titled=titled, goes_on=goes_on, is_first=place < greeting):
                return place
        each.is_small_print = after_banner = True
    return len(sentences)


def _warns(sentence: _Sentence, *, titled: bool, goes_on: bool, is_first: bool) -> bool:
    """`is_first` is for a sentence above the greeting, where a sender seldom writes."""
    on_mail, advises = sentence.has(words.ANY_MAIL) or sentence.has(words.THIS_MAIL), sentence.has(words.ADVICE)
    if goes_on:
        return on_mail or advises or (not sentence.starts_line and (is_first or sentence.is_legal))
    if is_first and len(sentence.text.split()) > _TERSE and (sentence.is_legal or titled or on_mail):
        return sentence.has(words.THIS_MAIL) or (
            not sentence.tells_of_an_event and (on_mail or sentence.has(words.GATEWAY))
        )
    return (titled or is_first) and on_mail and (sentence.is_legal or advises)


def _mark_footer(sentences: Sequence[_Sentence], *, is_signed: bool) -> None:
    written = set_apart = runs_on = wrapped = in_doubt = has_spoken = False
    before = None
    for each in sentences:
        if written and not is_signed:
            named = before and each.starts_line and _NAME.fullmatch(before.text) and before.text[-1] != "."
            # A notice has titles and lines across it too, but before it has said anything.
            set_apart = (
                set_apart or (has_spoken and (each.is_frame or bool(named))) or bool(words.HEADING.match(each.lower))
            )
        runs_on = runs_on and not each.starts_paragraph
        # With no sign-off, only its words can show that a later paragraph may be a footer.
        in_doubt = (in_doubt and not each.starts_paragraph) or (
            written and not is_signed and each.starts_line and _sounds_general(each)
        )
        each.is_apart = written and (each.signed_off or set_apart or runs_on or in_doubt)
        each.is_later = written and not is_signed and (each.starts_paragraph or bool(before and before.is_later))
        if written and not each.is_small_print:
            if runs_on:
                each.is_small_print = _continues(each, on_its_own=each.starts_line and not wrapped)
            elif each.signed_off or set_apart:
                each.is_small_print = _is_standing(each)
            elif not is_signed and before and (each.starts_line or (before.starts_line and before.has(words.RULE))):
                each.is_small_print = _is_general_law(each)
        # A footer runs on to the end of its paragraph, in words too various to list.
        begins = each.starts_line or each.signed_off or set_apart or not is_signed
        runs_on = runs_on or (written and each.is_small_print and begins)
        written = written or not (each.is_small_print or each.is_frame or GREETING.fullmatch(each.text))
        wrapped = runs_on and (wrapped or "\n" in each.source.strip())
        has_spoken = has_spoken or (written and not each.is_small_print and _is_spoken(each))
        before = each
    _mark_openings(sentences)


def _is_spoken(sentence: _Sentence) -> bool:
    return sentence.text.endswith(_STOPS) or sum(word.islower() for word in sentence.text.split()) >= 2


def _sounds_general(sentence: _Sentence) -> bool:
    if sentence.is_legal or sentence.has(words.RULE):
        return True
    is_long = sentence.starts_paragraph and sentence.text.count(" ") > _TERSE + 1
    return is_long and (sentence.has(words.GENERAL) or sentence.has(words.ANY_MAIL)) and not sentence.tells_of_an_event


def _is_general_law(sentence: _Sentence) -> bool:
    return (
        sentence.is_legal
        and (sentence.has(words.GENERAL) or sentence.has(words.ANY_MAIL))
        and not (sentence.is_particular or sentence.tells_of_an_event)
    )


def _is_standing(sentence: _Sentence) -> bool:
    # A line of a business card, such as `Fraud Analyst`, is left to the signature.
    is_sentence = len(sentence.text.split()) > _TERSE or sentence.text.endswith((".", "。"))
    if not is_sentence or sentence.is_particular or sentence.tells_of_an_event:
        return False
    on_mail = sentence.has(words.ANY_MAIL) or sentence.has(words.THIS_MAIL)
    is_general = sentence.has(words.GENERAL) or sentence.has(words.SUPPOSES)
    return sentence.has(words.RULE) or sentence.is_legal + on_mail + is_general >= 2


def _continues(sentence: _Sentence, *, on_its_own: bool) -> bool:
    """`on_its_own` is for a sentence that was given a new line, and so may be no part of the footer above it."""
    supposes = sentence.has(words.SUPPOSES)
    if sentence.is_personal or (sentence.is_particular and not supposes):
        return False
    if sentence.has(words.THIS_MAIL) or sentence.has(words.ANY_MAIL):
        return True
    is_alike = not on_its_own or supposes or sentence.is_legal or sentence.has(words.RULE)
    return is_alike and not sentence.tells_of_an_event


def _mark_openings(sentences: Sequence[_Sentence]) -> None:
    """A footer may open with a rule in everyday words, which only its next sentence shows to be small print."""
    for each, following in zip(sentences[-2:0:-1], sentences[::-1], strict=False):
        if following.is_small_print and not following.starts_paragraph and not each.is_small_print:
            each.is_small_print = each.has(words.RULE) and _is_standing(each)


def _mark_frames(sentences: Sequence[_Sentence]) -> None:
    for each, following in zip(sentences[-2::-1], sentences[::-1], strict=False):
        if following.is_small_print and each.is_frame and each.text != "--":
            each.is_small_print = True
    for before, each in pairwise(sentences):
        if before.is_small_print and _DIVIDER.fullmatch(each.text):
            each.is_small_print = True
