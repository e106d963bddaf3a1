"""Spots a text layer that prints well and reads as nonsense, because its font maps glyphs to the wrong letters."""

import re
from collections.abc import Sequence

from pipeline.item.content import Word

#: Controls, private use and the mark for an unknown glyph.
_NO_LETTER = re.compile("[\x01-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\U000f0000-\U0010ffff]")
#: Subset fonts number their glyphs from `!` up, so their words come as runs like `!"#$%&`.
_SIGN_SOUP = re.compile(r"""([!"#$%&'()*+;<=>?@\[\\\]^`{|}~])(?!\1)[!"#$&'*+;<=>?@\[\\\]^`{|}~]""")
_LATIN_WORD = re.compile(r"[A-Za-z]{5,}")
_VOWEL = re.compile(r"[aeiouyAEIOUY]")
_STRAY_Q = re.compile(r"[qQ][^uUiI]")
_ACCENTED = re.compile("[\xa1-\xff]")


def is_garbled(words: Sequence[Word]) -> bool:
    text = " ".join([word.text for word in words])
    letters = len(text) - len(words) + 1
    if len(words) == 0 or letters < 8:
        return False
    # A symbol font's bullets and ticks are private use too, but each stands alone.
    if _NO_LETTER.search(text):
        unknown = sum(count for word in words if (count := len(_NO_LETTER.findall(word.text))) > 1)
        if unknown > 0.1 * letters:
            return True
    if letters < 40:
        return False
    if len(_SIGN_SOUP.findall(text)) > 0.06 * letters or len(_ACCENTED.findall(text)) > 0.5 * letters:
        return True
    # Letters shifted along the alphabet, as in `7RWDO DPRXQW`, leave few vowels and many a stray Q.
    latin = set(_LATIN_WORD.findall(text))
    spelt = "".join(latin)
    if len(latin) < 15 or len(spelt) < 0.3 * letters:
        return False
    return len(_VOWEL.findall(spelt)) - 2 * len(_STRAY_Q.findall(spelt)) < 0.17 * len(spelt)
