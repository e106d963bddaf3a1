"""Where in a mail its values are looked for."""

from collections.abc import Iterator

from handlers.kit.phrases import Match, Phrases
from handlers.kit.sentences import Sentence, sentences
from handlers.kit.stance import clause_of, is_denied
from handlers.kit.tables import untabled
from handlers.kit.view import Mail
from handlers.kit.vocabulary import values as words

ATTACHED = Phrases(words.ATTACHED)


def texts_of(mail: Mail) -> Iterator[str]:
    """What the sender wrote this time: the text, a subject of their own, then the documents."""
    yield untabled(mail.text)
    yield mail.own_subject
    yield from (untabled(document.text) for document in mail.documents)


def lines_headed(text: str, heading: Phrases) -> list[str]:
    """Each sentence that opens with `heading`, joined to the next if it is no more than the heading."""
    found = sentences(text)
    return [
        f"{line.text.strip()} {following.text.strip()}" if _is_bare(line, match) else line.text
        for line, following in zip(found, (*found[1:], *found[-1:]), strict=True)
        for match in heading.within(line)[-1:]
    ]


def said_without(phrases: Phrases, aside: Phrases, *texts: str) -> Match | None:
    """The first of the phrases that is not denied, and has none of `aside` in its clause."""
    for match in (match for text in texts for match in phrases.find(text) if not is_denied(match)):
        clause = clause_of(match.sentence, match.places[0], match.places[-1])
        if not any(other.places[0] in clause for other in aside.within(match.sentence)):
            return match
    return None


def _is_bare(line: Sentence, match: Match) -> bool:
    return line.words[-1] == ":" or match.places[-1] == len(line.words) - 1
