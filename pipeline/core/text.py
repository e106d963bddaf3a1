"""Makes other people's text safe to store."""

import json
import re

# Postgres refuses NUL in text and in JSON, and a lone surrogate cannot be encoded as UTF-8.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_ESCAPE = re.compile(r"\\u0000|\\.")


def storable(text: str) -> str:
    return _UNSTORABLE.sub(lambda found: "" if found[0] == "\x00" else "\ufffd", text)


def storable_json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    if "\\u0000" in text:
        text = _ESCAPE.sub(lambda found: "" if found[0] == "\\u0000" else found[0], text)
    return text if text.isascii() else storable(text)
