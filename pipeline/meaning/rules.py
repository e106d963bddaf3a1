"""The user's own rules."""

import re
from collections.abc import Mapping, Sequence

from handlers.kit import Handler, Mail, Phrases, stated
from pipeline.core.errors import SetupError
from pipeline.core.settings.understanding import Rule


class Rules:
    def __init__(self, rules: Sequence[Rule], handlers: Mapping[str, Handler]) -> None:
        actions = {spec.name for handler in handlers.values() for spec in handler.actions}
        for rule in rules:
            for kind, name, known in (("category", rule.category, handlers), ("action", rule.action, actions)):
                if name and name not in known:
                    raise SetupError(
                        f"The rule {rule.name!r} names the {kind} {name!r}, which no handler declares. "
                        "`postroom handlers` lists them"
                    )
        self._rules = [(rule, Phrases(rule.phrase or "")) for rule in rules]

    def first(self, mail: Mail) -> tuple[Rule, str] | None:
        """The first rule that fits, and what in the mail made it fit."""
        for rule, phrases in self._rules:
            tests = [_header(mail, name, value) for name, value in rule.headers.items()]
            tests += [_sender(mail, rule.sender)] if rule.sender else []
            tests += [_filename(mail, rule.filename)] if rule.filename else []
            if all(tests) and rule.phrase:
                tests.insert(0, _phrase(mail, phrases))
            if all(tests):
                return rule, tests[0]
        return None


def _like(pattern: str, text: str) -> bool:
    """Only `*` is special, since file names and headers are full of brackets and question marks."""
    parts = [re.escape(part) for part in pattern.strip().split("*")]
    # Each middle part takes its first occurrence for good, so that no text can make the search slow.
    middle = "".join(f"(?>.*?{part})" for part in parts[1:-1])
    source = parts[0] if len(parts) == 1 else f"{parts[0]}{middle}.*{parts[-1]}"
    return bool(re.fullmatch(source, text.strip(), re.IGNORECASE | re.DOTALL))


def _sender(mail: Mail, pattern: str) -> str:
    address = mail.sender or ""
    pattern = pattern.strip().removeprefix("@")
    compared = address if "@" in pattern else address.rpartition("@")[2]
    return f"From: {address}" if address and _like(pattern, compared) else ""


def _filename(mail: Mail, pattern: str) -> str:
    return next((each.filename for each in mail.documents if each.filename and _like(pattern, each.filename)), "")


def _header(mail: Mail, name: str, pattern: str) -> str:
    found = (value for key, value in mail.headers if key.lower() == name.lower() and _like(pattern, value))
    return next((f"{name}: {value}"[:300] for value in found), "")


def _phrase(mail: Mail, phrases: Phrases) -> str:
    match = stated(phrases, mail.text, mail.own_subject)
    return match.quote if match else ""
