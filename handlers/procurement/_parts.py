"""Tells news of a part of an order, or of some of its parcels, from news of the whole."""

import re

from handlers.kit import Action, Lexicon, Mail

WORDS = Lexicon(__file__, "parts")
_SOME_OF = re.compile(r"(?<![\w/.-])(\d{1,6}) (?:\w+ )?(?:out of|of|von|sur|su|van) (?:the )?(\d{1,6})(?![\w/-])", re.I)


def with_partial(action: Action, mail: Mail) -> Action:
    """A subscriber takes an action without `partial` for the whole, so any sign of a part needs a person."""
    texts = (mail.text, mail.own_subject)
    counted = any(int(some) < int(whole) for text in texts for some, whole in _SOME_OF.findall(text))
    if counted or WORDS.undenied("part", *texts):
        return action.carrying(partial="true").unless(WORDS.undenied("whole", *texts), "It may be the whole")
    return action.unless(WORDS.undenied("rest", *texts), "It may be only a part")
