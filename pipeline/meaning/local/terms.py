"""Turns a mail into a bag of hashed terms: words, pairs of words, and pieces of words, which suit any language."""

import math
import zlib
from collections import Counter
from functools import lru_cache
from itertools import pairwise

from handlers.kit import Mail
from handlers.kit.sentences import sentences

BUCKETS = 2**16
_LONGEST = 1_500
_PIECE = 4
_PIECE_WEIGHT, _SUBJECT_WEIGHT = 0.4, 0.6


def terms_of(mail: Mail, text: str) -> dict[int, float]:
    """`text` is the mail's own, with whatever else is read as part of it."""
    return terms(mail.subject, text) | {_bucket(f"template {mail.template}"): 1.0}


def terms(subject: str, text: str) -> dict[int, float]:
    counts: Counter[tuple[int, float]] = Counter()
    for source, weight in ((subject[:200], _SUBJECT_WEIGHT), (text[:_LONGEST], 1.0)):
        for sentence in sentences(source):
            words = ["#" if any(map(str.isdigit, word)) else word for word in sentence.words]
            counts.update((_bucket(term), weight) for term in (*words, *map(" ".join, pairwise(words))))
            counts.update((piece, weight * _PIECE_WEIGHT) for word in words for piece in _pieces(word))
    bag: dict[int, float] = {}
    for (bucket, weight), count in counts.items():
        bag[bucket] = max(bag.get(bucket, 0), weight * (1 + math.log(count)))
    return bag


def _bucket(term: str) -> int:
    return zlib.crc32(term.encode("utf-8", "replace")) % BUCKETS


@lru_cache(maxsize=4096)
def _pieces(word: str) -> tuple[int, ...]:
    marked = f"<{word[:30]}>"
    return tuple(_bucket(f"~{marked[at : at + _PIECE]}") for at in range(len(marked) - _PIECE + 1))
