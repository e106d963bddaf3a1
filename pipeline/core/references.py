"""A reference without its case, spacing and punctuation, and the shapes by which references are spotted in text."""

import re
import unicodedata

#: The longest key that is looked for.
LONGEST_KEY = 64

# Chinese, Japanese and Thai run on with no spaces, so each of their characters stands alone.
_UNSPACED = "\u0e00-\u0e7f\u2e80-\u9fff\uac00-\ud7af"
TOKEN = re.compile(rf"[^\W_{_UNSPACED}]+|(?=\w)[{_UNSPACED}]")
_LETTER = re.compile(r"\D")
_DIGIT = re.compile(r"\d")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")


def tidy(text: str) -> str:
    """Full-width forms become plain ones, and characters that print as nothing go."""
    return text if text.isascii() else _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))


def groups_of(spelling: str) -> list[str]:
    return [token.upper() for token in TOKEN.findall(tidy(spelling))]


def key_of(spelling: str) -> str:
    return "".join(groups_of(spelling))


def codes_in(text: str, *, dotted: bool = False) -> list[str]:
    """Its words, of which those that hyphens or slashes join are one. With `dotted`, points join them too."""
    return re.findall(rf"\w+(?:[-/{'.' if dotted else ''}]\w+)*", text)


def outline_of(key: str) -> str:
    """`#` for each digit and `@` for each letter."""
    return _DIGIT.sub("#", _LETTER.sub("@", key))


def shape_of(key: str) -> str:
    """The outline with its leading letters kept, such as `PO########`. A key of letters alone keeps none."""
    first_digit = _DIGIT.search(key)
    lead = first_digit.start() if first_digit else 0
    return key[:lead] + outline_of(key[lead:])
