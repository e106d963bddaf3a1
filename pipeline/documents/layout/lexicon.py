"""Finds the vocabulary's phrases in a cell, whatever their case, accents, spacing and punctuation."""

import re
import tomllib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

from pipeline.documents.layout.cells import Cell, Span, fold
from pipeline.documents.purposes import PURPOSES_FILE, pack_vocabularies

TOKEN = re.compile(r"[a-z]+|\d+|#|[^\W\d_]")
_HEAD = re.compile(r"[a-z][a-z .]{6,26}[a-z](?=[ .]*(?::|$| \d))")
_SERIES = re.compile(r"a-?\d")
_FIGURES = "0123456789., "
_CHOICE = re.compile(r"\{([^}]*)\}")
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})

Tables = Mapping[str, Mapping[str, str]]


class FieldLabel(NamedTuple):
    cell: Cell
    start: int
    end: int
    #: What the phrase may mean, such as `due_date`, or `title:` or `number:` and a type.
    kinds: frozenset[str]
    #: The languages that have the phrase.
    languages: frozenset[str]

    @property
    def span(self) -> Span:
        return Span(self.cell, self.start, self.end)


def phrase_key(phrase: str) -> str:
    """Its letters and digits, in lower case and without accents."""
    return "".join(TOKEN.findall(fold(phrase)))


class LabelFinder:
    def __init__(self, entries: Iterable[tuple[str, str, str]]) -> None:
        """Each entry is a phrase, its kind and its language."""
        found: dict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
        for phrase, kind, language in entries:
            kinds, languages = found[phrase_key(phrase)]
            kinds.add(kind)
            languages.add(language)
        self._index({key: (frozenset(kinds), frozenset(used)) for key, (kinds, used) in found.items() if key})

    def _index(self, meanings: dict[str, tuple[frozenset[str], frozenset[str]]]) -> None:
        self._meanings = meanings
        self._keys = [*sorted(self._meanings), "\U0010ffff"]
        # A supplier's labels are the same on each of its documents.
        self._scan = lru_cache(maxsize=4096)(self._scan_anew)

    def amended(self, meanings: Mapping[str, Iterable[str]]) -> "LabelFinder":
        """A copy in which these phrases have these kinds, and the languages that they had."""
        copy, changed = LabelFinder(()), dict(self._meanings)
        for phrase, kinds in meanings.items():
            _, languages = changed.get(key := phrase_key(phrase), (None, frozenset[str]()))
            changed[key] = frozenset(kinds), languages
        copy._index(changed)
        return copy

    def find(self, cell: Cell) -> list[FieldLabel]:
        """The longest phrases, from left to right, none inside another."""
        labels = [FieldLabel(cell, *found) for found in self._scan(cell.folded)] if cell.folded.strip(_FIGURES) else []
        return self._with_misread(cell, labels) if cell.medium == "scan" else labels

    def _scan_anew(self, text: str) -> list[tuple[int, int, frozenset[str], frozenset[str]]]:
        tokens = list(TOKEN.finditer(text))
        found, first = [], 0
        while first < len(tokens):
            key, following, meaning = "", first + 1, None
            for last in range(first, len(tokens)):
                key += tokens[last][0]
                nearest = self._keys[bisect_left(self._keys, key)]
                # The A of "Facture A-17" is no preposition.
                if nearest == key and not (last > first and _SERIES.match(text, tokens[last].start())):
                    following, meaning = last + 1, self._meanings[key]
                elif not nearest.startswith(key):
                    break
            if meaning:
                found.append((tokens[first].start(), tokens[following - 1].end(), *meaning))
            first = following
        return found

    def _with_misread(self, cell: Cell, labels: list[FieldLabel]) -> list[FieldLabel]:
        """OCR may get one letter wrong in the phrase with which a cell starts."""
        head = _HEAD.match(cell.folded)
        key = phrase_key(head[0]) if head else ""
        if head is None or len(key) < 8 or any(label.end >= head.end() > label.start + 7 for label in labels):
            return labels
        spellings = (key[:place] + letter + key[place + 1 :] for place in range(len(key)) for letter in ascii_lowercase)
        near = {self._meanings[spelling][0] for spelling in spellings if spelling in self._meanings}
        if len(near) != 1:
            return labels
        later = (label for label in labels if label.start >= head.end())
        return [FieldLabel(cell, 0, head.end(), near.pop(), languages=frozenset()), *later]

    def meaning_of(self, phrase: str) -> frozenset[str]:
        meaning = self._meanings.get(phrase_key(phrase))
        return meaning[0] if meaning else frozenset()


@cache
def lexicon(table: str) -> LabelFinder:
    """One table of every language's file. `labels` includes the documents' names, and the labels made from them."""
    entries = []
    for language, tables in _languages().items():
        for kind, phrases in tables.get(table, {}).items():
            entries += [(phrase, kind, language) for phrase in expand(phrases)]
        if table == "labels":
            entries += [(phrase, kind, language) for phrase, kind in _made_from_names(tables)]
    return LabelFinder(entries)


@cache
def titled_subjects() -> tuple[str, ...]:
    """The documents whose titles the vocabulary has."""
    subjects = (subject for tables in _languages().values() for subject in tables.get("titles", {}))
    return tuple(subject for subject in dict.fromkeys(subjects) if subject != "annex")


@cache
def titled_notices() -> frozenset[str]:
    """The forms of the type `other` whose titles the vocabulary has."""
    return frozenset(subject for tables in _languages().values() for subject in tables.get("notices", {}))


def _kinds(role: str, subject: str, *, is_a_notice: bool) -> tuple[str, ...]:
    """A notice's labels are those of the type `other` too, and its title competes only as that."""
    own = f"{'notice' if is_a_notice and role == 'title' else role}:{subject}"
    return (own, f"{role}:other") if is_a_notice else (own,)


def labels_with(titles: Mapping[str, Sequence[str]], notices: Container[str] = ()) -> LabelFinder:
    """The labels, with further titles by type. Such a title is no longer that of a notice, an annex or another type."""
    known = lexicon("labels")
    forms = {("title", "@")}
    forms |= {
        (kind, form) for each in _languages().values() for kind, text in each["forms"].items() for form in expand(text)
    }
    added: dict[str, set[str]] = defaultdict(set)
    for subject, names in titles.items():
        for name, (kind, form) in product(names, forms):
            if f"title:{subject}" not in known.meaning_of(name):
                added[phrase_key(form.replace("@", name))].update(_kinds(kind, subject, is_a_notice=subject in notices))
    for phrase, kinds in added.items():
        kinds |= {each for each in known.meaning_of(phrase) if not re.match("title:|notice:|.*:other$", each)}
    return known.amended(added) if added else known


@cache
def _languages() -> Mapping[str, Tables]:
    """Each language's tables: the packs' files of that name, and the engine's."""
    languages: dict[str, dict[str, dict[str, str]]] = {}
    paths = (*pack_vocabularies(), *Path(__file__).parent.glob("vocabulary/*.toml"))
    for path in sorted((path for path in paths if path.name != PURPOSES_FILE), key=lambda path: path.name):
        for name, entries in tomllib.loads(path.read_text("utf-8")).items():
            table = languages.setdefault(path.stem, {}).setdefault(name, {})
            table |= {kind: f"{table.get(kind, '')};{phrases}" for kind, phrases in entries.items()}
    return languages


def _made_from_names(tables: Tables) -> Iterator[tuple[str, str]]:
    forms = [(kind, form) for kind, written in tables["forms"].items() for form in expand(written)]
    for table, role in (("titles", "title"), ("notices", "title"), ("names", "name")):
        for subject, names in tables.get(table, {}).items():
            # Nobody writes "terms and conditions no.", and there are many such titles.
            for kind, form in [(role, "@"), *(forms if subject != "annex" else ())]:
                kinds = _kinds(kind, subject, is_a_notice=table == "notices")
                yield from product((form.replace("@", name) for name in expand(names)), kinds)


def expand(phrases: str) -> Iterator[str]:
    """Semicolons and line ends part the phrases, and `{a|b|}` is a choice."""
    for phrase in re.split(r"[;\n]", phrases):
        parts = [part.split("|") for part in _CHOICE.split(phrase.strip())]
        for choice in product(*parts):
            if written := "".join(choice):
                yield written
                if not written.isascii() and (spelt := written.translate(_SPELT_OUT)) != written:
                    yield spelt
