"""The two steps of understanding."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from handlers.kit import Action, Handler, Mail, NothingFollows, Router, Unsure
from pipeline.core.settings.understanding import UnderstandingSettings
from pipeline.item.decision import RUNNER_UP
from pipeline.meaning import parts
from pipeline.meaning.cascade import Cascade, Conclusion
from pipeline.meaning.fitted import cues_version
from pipeline.meaning.hosted import hearing
from pipeline.meaning.hosted.panel import Panel
from pipeline.meaning.hosted.prompt import Prompt
from pipeline.meaning.hosted.values import Witnesses
from pipeline.meaning.outcome import LIKELY, Candidate, Choice, Example, Interpretation, Method
from pipeline.meaning.resolving import resolved

if TYPE_CHECKING:
    from pipeline.meaning.local.embedder import Vectors


class Reader:
    def __init__(self, handlers: Mapping[str, Handler], settings: UnderstandingSettings) -> None:
        self._handlers = handlers
        self._specs = {spec.name: spec for handler in handlers.values() for spec in handler.actions}
        self._version = cues_version(handlers.values())
        self._cascade = Cascade(handlers, settings)
        self._cascades: dict[frozenset[str] | None, Cascade] = {None: self._cascade}
        self._prompts: dict[tuple[str, ...] | None, Prompt | None] = {}

    def categorise(
        self,
        mail: Mail,
        router: Router,
        categories: frozenset[str] | None = None,
        panel: Panel | None = None,
        several: parts.Several | None = None,
    ) -> Choice:
        """With `categories`, the mail is read as if no other handler were loaded."""
        if categories not in self._cascades:
            self._cascades[categories] = self._cascade.only(categories or ())
        found = self._cascades[categories].run(mail, router)
        choice = self._choice(found, None if categories is None else tuple(sorted(categories)))
        if several and parts.needs_parts(mail, choice, self._specs):
            own = (self.categorise(one, router, categories, several.panel_for(part)) for part, one in several.parts)
            rest = self.categorise(several.rest, router, categories) if several.rest.text else None
            return choice.proposing(()).model_copy(update={"parts": tuple(own), "rest": rest})
        prompt = self._prompt(choice.among) if panel and not found.is_final else None
        if panel and prompt and hearing.needs_reading(choice, mail, prompt):
            return hearing.with_readings(choice, mail, prompt, panel)
        return choice

    def interpret(
        self,
        mail: Mail,
        choice: Choice,
        router: Router,
        panel: Panel | None = None,
        several: parts.Several | None = None,
    ) -> Interpretation:
        if several and choice.parts:
            return parts.interpreted(
                several,
                choice,
                self._specs,
                lambda part, one, own: self.interpret(one, own, router, several.panel_for(part)),
            )
        witnesses = None
        if panel and choice.readings and (prompt := self._prompt(choice.among)):
            choice, witnesses = hearing.believed(choice, mail, prompt, panel)
        if choice.closing:
            return Interpretation(
                None,
                choice.version,
                nothing_follows=True,
                reason=choice.closing,
                needs_no_anchor=choice.needs_no_anchor,
            )
        if not choice.candidates:
            return Interpretation(None, choice.version, reason=choice.remark or "No category fits the mail")
        best = choice.candidates[0]
        # A handler's own model is asked only about a reading that a person would be shown.
        found = self._resolved(mail, best, router if best.confidence >= LIKELY else None, choice, witnesses)
        if isinstance(found, NothingFollows):
            return Interpretation(best.category, choice.version, nothing_follows=True, reason=found.reason)
        if isinstance(found, Unsure):
            return Interpretation(
                best.category, choice.version, (), self._others(mail, choice, ()), reason=found.reason
            )
        doubt = next((action.doubt for action in found if action.doubt), "")
        others = self._others(mail, choice, found) if doubt or best.confidence < LIKELY else ()
        reason = doubt if best.confidence >= LIKELY else choice.remark or "No action is likely enough to propose"
        return Interpretation(best.category, choice.version, found, others, reason=reason)

    def learn(self, examples: Sequence[Example]) -> None:
        """Adds reviewers' decisions, oldest first. A mail that is given again takes its newer label."""
        self._cascade.advisor.memory.learn(examples)

    def embed(self, texts: Sequence[str]) -> "Vectors | None":
        """As `Embedder.embed`. The first call may fetch the encoder, so ask `router.uses_local` first."""
        return self._cascade.advisor.embedder.embed(texts)

    def _choice(self, found: Conclusion, among: tuple[str, ...] | None) -> Choice:
        closing = found.closing
        choice = Choice(
            category=None,
            confidence=closing.confidence if closing else 0,
            method=Method.CUES if found.scores else Method.RULE,
            evidence=closing.evidence if closing else "",
            version=" ".join((self._version, *found.versions)),
            closing=closing.reason if closing else None,
            needs_no_anchor=bool(closing and closing.needs_no_anchor),
            scores=found.scores,
            recalled=found.recalled,
            among=among,
        )
        return choice if closing else choice.proposing(found.candidates)

    def _prompt(self, among: tuple[str, ...] | None) -> Prompt | None:
        if among not in self._prompts:
            handlers = [one for category, one in self._handlers.items() if among is None or category in among]
            self._prompts[among] = Prompt(handlers) if handlers else None
        return self._prompts[among]

    def _resolved(
        self, mail: Mail, candidate: Candidate, router: Router | None, choice: Choice, witnesses: Witnesses | None
    ) -> tuple[Action, ...] | NothingFollows | Unsure:
        if candidate.category not in self._handlers:
            return Unsure(f"The handler {candidate.category} is no longer installed")
        handler = self._handlers[candidate.category]
        return resolved(handler, mail, candidate, router, witnesses, choice)

    def _others(self, mail: Mail, choice: Choice, chosen: Sequence[Action]) -> tuple[Action, ...]:
        found = (self._resolved(mail, one.doubted(RUNNER_UP), None, choice, None) for one in choice.candidates[1:3])
        taken = {action.name for action in chosen}
        return tuple(one for actions in found if isinstance(actions, tuple) for one in actions if one.name not in taken)
