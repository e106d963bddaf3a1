"""Finds funders' names in text: as whole words, whatever their case or accents."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files

import yaml

from pipeline.corpus.roster import Funder
from pipeline.review.triage.words import WORD, fold, tidy, vocabulary, words_of

_LISTS = yaml.load(files(__package__).joinpath("vocabulary/names.yaml").read_bytes(), yaml.CBaseLoader)
_KINDS, _LEGAL_FORMS, _OTHER_BODIES = (frozenset(_LISTS[name]) for name in ("kinds", "legal_forms", "other_bodies"))
_FUNDING = frozenset(_LISTS["jointly"] + _LISTS["giving"])
_SMALL_WORDS = frozenset(vocabulary("stop_words.txt").split())
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_BREAK = re.compile(r"[.,;:!?|/()—]|\s[-–]\s|\n\s*\n|\n\s*[-*#]")
_SENTENCE_END = re.compile(r"[.!?:|—]|\s[-–]\s|\n")


@dataclass(frozen=True)
class NameMention:
    slug: str
    #: How many words come before it.
    place: int
    #: "Alder" or its initials, for Alder Foundation.
    is_short: bool
    #: The words on either side of it.
    neighbours: tuple[str, str]
    #: The neighbour that makes it part of a longer name, such as "red" in Red Alder Foundation.
    extended_by: str | None
    #: Whether its sentence begins with it, or speaks of giving or of partners.
    is_as_funder: bool
    #: A name of everyday words, in small letters where others have capitals: "they found common ground".
    is_everyday: bool


@dataclass(frozen=True)
class _Form:
    slug: str
    words: tuple[str, ...]
    is_short: bool
    #: Whether the name has punctuation of its own, as "St. Anne's" has.
    is_punctuated: bool = False
    is_initials: bool = False


class Names:
    def __init__(self, roster: Sequence[Funder]) -> None:
        self._by_first_word: dict[str, list[_Form]] = defaultdict(list)
        forms = dict.fromkeys(form for funder in roster for form in _forms(funder) if form.words)
        for form in sorted(forms, key=lambda form: (-len(form.words), form.is_short)):
            self._by_first_word[form.words[0]].append(form)

    def find(self, text: str) -> list[NameMention]:
        """Where two names overlap, the longer is meant."""
        text = text.replace("&amp;", "&").replace("&", " and ")
        tokens = list(WORD.finditer(text))
        words = [fold(token[0]) for token in tokens]
        mentions: list[NameMention] = []
        taken = 0
        for place, word in enumerate(words):
            if place < taken or word not in self._by_first_word:
                continue
            fits = [form for form in self._by_first_word[word] if _fits(form, text, tokens, words, place)]
            for form in fits:
                if (form.words, form.is_short) == (fits[0].words, fits[0].is_short):
                    mentions.append(_mention(form, text, tokens, words, place))
                    taken = place + len(form.words)
        return mentions


def _forms(funder: Funder) -> Iterator[_Form]:
    bare, _, bracketed = tidy(funder.name).replace("&", " and ").lower().partition("(")
    for name in (bare or bracketed, *(tidy(alias).replace("&", " and ").lower() for alias in funder.aliases)):
        for spelling in (name, name.translate(_SPELT_OUT), re.sub("['’.]", "", name)):
            words = words_of(spelling)
            words = words[1:] if words[:1] == ["the"] and len(words) > 2 else words
            words = words[:-1] if len(words) > 2 and words[-1] in _LEGAL_FORMS else words
            yield _Form(funder.slug, tuple(words), False, bool(_BREAK.search(name)))
    words = [word for word in words_of(bare) if word not in _LEGAL_FORMS]
    if len("".join(short := tuple(word for word in words if word not in _KINDS))) > 3:
        yield _Form(funder.slug, short, True)
    for initials in ("".join(word[0] for word in words if word not in _SMALL_WORDS), *words_of(bracketed)):
        if len(initials) > 2:
            yield _Form(funder.slug, (initials,), True, is_initials=True)


def _fits(form: _Form, text: str, tokens: list[re.Match[str]], words: list[str], place: int) -> bool:
    end = place + len(form.words)
    if tuple(words[place:end]) != form.words:
        return False
    if form.is_short and not (tokens[place][0].isupper() if form.is_initials else tokens[place][0][0].isupper()):
        return False
    return form.is_punctuated or not _BREAK.search(text, tokens[place].start(), tokens[end - 1].end())


def _mention(form: _Form, text: str, tokens: list[re.Match[str]], words: list[str], place: int) -> NameMention:
    end = place + len(form.words)

    def gap(before: int) -> str:
        return text[tokens[before - 1].end() : tokens[before].start()] if 0 < before < len(tokens) else "\n"

    def is_capital(at: int) -> bool:
        return tokens[at][0][0].isupper() and words[at] not in _SMALL_WORDS

    left = words[place - 1] if gap(place) in (" ", "-") else ""
    right = words[end] if gap(end) == " " else ""
    first, last = place, end
    while first > place - 30 and not _SENTENCE_END.search(gap(first)):
        first -= 1
    while last < end + 30 and not _SENTENCE_END.search(gap(last)):
        last += 1
    # Capitals mean nothing in a headline that gives one to every word, or at the start of a sentence.
    has_cases = any(tokens[at][0].islower() and words[at] not in _SMALL_WORDS for at in range(first, last))
    has_no_kind = _KINDS.isdisjoint(form.words)
    extended_by = None
    if left and has_cases and first < place - 1 and is_capital(place - 1):
        extended_by = left
    elif right and is_capital(end):
        is_other_body = right in _OTHER_BODIES and (has_cases or last == end + 1)
        extended_by = right if is_other_body or (has_cases and has_no_kind) else None
    is_as_funder = place - first <= 1 or not _FUNDING.isdisjoint([*words[first:place], *words[end:last]])
    is_everyday = has_no_kind and tokens[end - 1][0].islower() and not text.islower()
    return NameMention(form.slug, place, form.is_short, (left, right), extended_by, is_as_funder, is_everyday)
