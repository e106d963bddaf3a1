"""Turns labelled mail into batches of tokens, each mail with a true claim and tempting false ones."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pipeline.meaning.examples import Labelled
from pipeline.meaning.tuned.layout import Layout
from pipeline.meaning.tuned.passage import Speller

SEED = 7
#: A batch has about this many tokens, and is drawn from a run of this many mails, sorted by length.
_BATCH_TOKENS, _RUN = 1_200, 400
#: The share of mails that are given a footer, or lose their subject or their template.
_FOOTED, _NO_SUBJECT, _NO_TEMPLATE = 0.15, 0.15, 0.2


@dataclass(frozen=True)
class Course:
    """All that the network is taught."""

    labels: Sequence[str]
    #: The sentence that states each action.
    claims: Mapping[str, str]
    examples: Sequence[Labelled]
    #: For each example, the wrong actions that its words favour most.
    confusions: Sequence[Sequence[str]]
    #: Boilerplate that changes no mail's label.
    footers: Sequence[str]
    #: The templates without which a reply says nothing, such as "fine by me".
    needed_templates: frozenset[str]


@dataclass(frozen=True)
class Lesson:
    layout: Layout
    label: int
    #: The tokens that hold the news, if they are known, and whether each claim is true.
    news: list[int]
    truths: list[bool]


def batches_of(course: Course, speller: Speller, turn: int) -> Iterator[list[Lesson]]:
    """One pass over the course. Each turn has its own order, footers and false claims."""
    claims = {name: speller.tokens(claim) for name, claim in course.claims.items()}
    chance = random.Random(SEED + turn)
    order = chance.sample(range(len(course.examples)), len(course.examples))
    lessons = [_lesson(course, number, speller, claims, chance) for number in order]
    batches: list[list[Lesson]] = []
    for start in range(0, len(lessons), _RUN):
        batches.append([])
        for lesson in sorted(lessons[start : start + _RUN], key=lambda one: len(one.layout.tokens)):
            if len(batches[-1]) * len(lesson.layout.tokens) >= _BATCH_TOKENS:
                batches.append([])
            batches[-1].append(lesson)
    # What is left over at the end of a run may be a single mail, which would pull as hard as a whole batch.
    full = [batch for batch in batches if len(batch) > 2] or batches
    yield from chance.sample(full, len(full))


def _lesson(
    course: Course, number: int, speller: Speller, claims: Mapping[str, list[int]], chance: random.Random
) -> Lesson:
    example = course.examples[number]
    changes: dict[str, str | None] = {}
    if course.footers and chance.random() < _FOOTED:
        changes["text"] = f"{example.text}\n\n{chance.choice(course.footers)}"
    if example.quote and chance.random() < _NO_SUBJECT and not example.files:
        changes["subject"] = ""
    elif example.template not in course.needed_templates and chance.random() < _NO_TEMPLATE:
        changes["template"] = None
    mail = example.model_copy(update=changes).mail
    passage = next(speller.passages(mail, mail.text))
    start = example.text.find(example.quote)
    quoted = (
        places for one, places in passage.sentences if one.start < start + len(example.quote) and one.end > start + 1
    )
    true = [name for name in (example.label, *example.states) if name in claims]
    confused = course.confusions[number]
    lures = [*chance.sample(example.lures, len(example.lures)), *chance.sample(confused, min(2, len(confused)))]
    false = [name for name in dict.fromkeys(lures) if name not in true][: 1 if true and not example.lures else 2]
    return Lesson(
        Layout.of(passage.tokens, [claims[name] for name in (*true, *false)]),
        course.labels.index(example.label),
        [place + 1 for places in quoted for place in places] if example.quote else [],
        [name in true for name in (*true, *false)],
    )
