"""The hosted models' part in each of the two steps of understanding.

The first step asks, and the second believes. So what is asked never depends on a model's standing, and mail that
arrives together is judged by the same standing, whichever worker got to it first.
"""

from functools import cache

from handlers.kit import Mail
from handlers.kit.checking import UNCLEAR
from pipeline.core.settings.models import CATEGORY, SECOND_READING
from pipeline.meaning.hosted.agreement import Case
from pipeline.meaning.hosted.panel import Panel
from pipeline.meaning.hosted.prompt import VERSION, Prompt
from pipeline.meaning.hosted.reading import read
from pipeline.meaning.hosted.standing import Trust
from pipeline.meaning.hosted.values import Witnesses
from pipeline.meaning.outcome import SURE, Choice, Method, Reading


def needs_reading(local: Choice, mail: Mail, prompt: Prompt) -> bool:
    """Not if documents settle it, nor if its own headers confirm that it is bulk mail."""
    if local.closing:
        return not (mail.bulk and local.needs_no_anchor)
    best = next(iter(local.candidates), None)
    if not (best and best.confidence >= SURE and best.method is Method.DOCUMENT):
        return True
    return best.action is not None and not mail.documents_of(*prompt.actions[best.action][1].documents)


def with_readings(local: Choice, mail: Mail, prompt: Prompt, panel: Panel) -> Choice:
    first = read(prompt, mail, panel)
    if first is None:
        return local.model_copy(update={"consulted": True})
    case = Case(mail, local, first, prompt)
    second = read(prompt, mail, panel, after=first) if case.wants_second else None
    panel.note(CATEGORY, first.model, first.label, case.expected)
    readings = (first, second) if second else (first,)
    return local.model_copy(update={"consulted": True, "readings": readings, "version": f"{local.version} {VERSION}"})


def believed(choice: Choice, mail: Mail, prompt: Prompt, panel: Panel) -> tuple[Choice, Witnesses | None]:
    """The choice that the readers make together, and the readings that may give its values."""
    first, *later = choice.readings
    is_known = all(one.action in prompt.actions for reading in choice.readings for one in reading.news)
    if not (first.is_grounded and is_known) or (trust := panel.trust(CATEGORY, first.model)) is Trust.IGNORED:
        return choice, None
    case, trusted = Case(mail, choice, first, prompt), trust is Trust.TRUSTED

    @cache
    def second() -> Reading | None:
        found = next(iter(later), None) if case.wants_second else read(prompt, mail, panel, after=first)
        if found is None:
            return None
        counts = found.is_grounded and panel.trust(SECOND_READING, found.model) is not Trust.IGNORED
        # Only a trusted model is a measure for it, and not where that is itself in dispute.
        is_measure = trusted and first.label != UNCLEAR and case.expected in (None, first.label)
        panel.note(SECOND_READING, found.model, found.label, first.label if is_measure else None)
        return found if counts else None

    seconder = second() if case.wants_second else None
    heard = (first, seconder) if seconder else (first,)
    return case.weighed(seconder, trusted=trusted), Witnesses(first, second, trusted, heard)
