"""Gathers, for each action, what speaks for it in a mail and around it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from handlers.kit import ActionSpec, Handler, Mail, Stance
from handlers.kit.cues import Cue, CueFinder
from handlers.kit.patterns import parse
from handlers.kit.phrases import Index
from handlers.kit.sentences import Sentence, sentences

#: A topic shows early in a mail, if at all.
_TOPIC_LENGTH = 2_000


@dataclass(frozen=True)
class Support:
    handler: Handler
    spec: ActionSpec
    #: Its cues, whatever their stance.
    cues: tuple[Cue, ...]
    #: Whether the mail also has news beside which this is not the main news.
    outranked: bool
    #: Whether the mail answers a template that its handler claims.
    template: bool
    #: Whether the sender's role may send it. None if the sender has no role, or any may.
    role: bool | None
    #: How many types of attached document announce it, and whether one is at least of its handler's subject.
    announcing: int
    related_document: bool
    #: The sentence in which the local model reads it as the mail's news.
    read: Sentence | None = None

    @property
    def strong(self) -> list[Cue]:
        return [cue for cue in self.cues if cue.strong]

    @property
    def grounds(self) -> list[Cue]:
        """The cues on which it rests: the strong ones, or else the hints."""
        return self.strong or [cue for cue in self.cues if cue.counts]

    @property
    def document(self) -> bool:
        """Whether a document announces it, by its type or by its verdict."""
        return bool(self.announcing) or (self.related_document and any(cue.attached for cue in self.strong))

    @property
    def hinted(self) -> bool:
        return any(cue.counts for cue in self.cues)

    @property
    def stands(self) -> bool:
        """Whether the mail, by its cues, its documents or the local model's reading, has this as news."""
        return bool(self.strong or self.document or self.read) and not (self.outranked or self.unasked)

    @property
    def unasked(self) -> bool:
        return self.handler.answers_only and not (self.template or self.role)

    @property
    def denial(self) -> Cue | None:
        return next((cue for cue in self.cues if cue.stance is Stance.NEGATED and not cue.match.weak), None)

    def may_rival(self, announced: "Support") -> bool:
        """Whether its words count against another action's document. A refusal may come with an acknowledgement."""
        return self.handler is not announced.handler or (self.spec.adverse and not self.spec.documents)

    def expected(self) -> "Support":
        return replace(self, template=True)

    @property
    def evidence(self) -> str:
        return next((cue.match.quote for cue in self.grounds), "")


class Gatherer:
    def __init__(self, handlers: Iterable[Handler]) -> None:
        self._handlers = tuple(handlers)
        self._cues = CueFinder(self._handlers)
        self._topics = {pattern: handler for handler in self._handlers for pattern in parse(handler.topic)}
        self._topic_index = Index(list(self._topics))

    def supports(self, mail: Mail) -> dict[str, Support]:
        cues: dict[str, list[Cue]] = {}
        for cue in self._cues.find(mail):
            cues.setdefault(cue.action.name, []).append(cue)
        types = {document.type for document in mail.documents}
        pairs = [(handler, spec) for handler in self._handlers for spec in handler.actions]
        outranked = {
            name for _, spec in pairs if _is_news(spec, cues.get(spec.name, []), types) for name in spec.outranks
        }
        return {
            spec.name: Support(
                handler,
                spec,
                tuple(cues.get(spec.name, ())),
                outranked=spec.name in outranked,
                template=mail.template in handler.templates,
                role=not mail.roles.isdisjoint(spec.roles) if mail.roles and spec.roles else None,
                announcing=len(types.intersection(spec.documents)),
                related_document=not types.isdisjoint(handler.document_types),
            )
            for handler, spec in pairs
        }

    def topics(self, mail: Mail) -> dict[str, list[str]]:
        """For each category, the different words of its topic that the mail has, its subject and signature included."""
        found: dict[str, dict[str, None]] = {}
        for text in (mail.text, mail.subject, mail.signature):
            for sentence in sentences(text):
                if sentence.start > _TOPIC_LENGTH:
                    break
                for pattern, match in self._topic_index.search(sentence):
                    found.setdefault(self._topics[pattern].category, {})[text[match.start : match.end].lower()] = None
        return {category: list(words) for category, words in found.items()}


def _is_news(spec: ActionSpec, cues: list[Cue], types: set[str | None]) -> bool:
    """Words about documents that are not there outrank nothing."""
    return not types.isdisjoint(spec.documents) if spec.documents else any(cue.strong for cue in cues)
