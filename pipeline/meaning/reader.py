"""The two steps of understanding."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from handlers.kit import Action, Handler, Mail, NothingFollows, Router, Unsure
from pipeline.core.errors import SetupError
from pipeline.core.settings.understanding import UnderstandingSettings
from pipeline.item.decision import RUNNER_UP
from pipeline.meaning.cascade import Cascade
from pipeline.meaning.fitted import cues_version
from pipeline.meaning.outcome import LIKELY, Candidate, Choice, Example, Interpretation, Method
from pipeline.meaning.resolving import resolved

if TYPE_CHECKING:
    from pipeline.meaning.local.embedder import Vectors


class Reader:
    def __init__(self, handlers: Mapping[str, Handler], settings: UnderstandingSettings) -> None:
        declared = {spec.name for handler in handlers.values() for spec in handler.actions}
        if unknown := settings.hosted_precision.keys() - declared:
            raise SetupError(f"understanding.hosted_precision names {min(unknown)!r}, which no handler declares")
        self._handlers = handlers
        self._version = cues_version(handlers.values())
        self._cascade = Cascade(handlers, settings)
        self._cascades: dict[frozenset[str] | None, Cascade] = {None: self._cascade}

    def categorise(self, mail: Mail, router: Router, categories: frozenset[str] | None = None) -> Choice:
        """With `categories`, the mail is read as if no other handler were loaded."""
        if categories not in self._cascades:
            self._cascades[categories] = self._cascade.only(categories or ())
        found = self._cascades[categories].run(mail, router)
        version = " ".join((self._version, *found.versions))
        if closing := found.closing:
            return Choice(
                category=None,
                confidence=closing.confidence,
                method=Method.CUES if found.scores else Method.RULE,
                evidence=closing.evidence,
                version=version,
                closing=closing.reason,
                needs_no_anchor=closing.needs_no_anchor,
                scores=found.scores,
            )
        best = next(iter(found.candidates), None)
        return Choice(
            category=best.category if best else None,
            confidence=best.confidence if best else 0,
            method=best.method if best else Method.NONE,
            evidence=best.evidence if best else "",
            version=version,
            candidates=tuple(found.candidates),
            scores=found.scores,
        )

    def interpret(self, mail: Mail, choice: Choice, router: Router) -> Interpretation:
        if choice.closing:
            return Interpretation(
                None,
                choice.version,
                nothing_follows=True,
                reason=choice.closing,
                needs_no_anchor=choice.needs_no_anchor,
            )
        if not choice.candidates:
            return Interpretation(None, choice.version, reason="No category fits the mail")
        best, *rest = choice.candidates
        # A handler's own model is asked only about a reading that a person would be shown.
        found = self._resolved(mail, best, router if best.confidence >= LIKELY else None)
        if isinstance(found, NothingFollows):
            return Interpretation(best.category, choice.version, nothing_follows=True, reason=found.reason)
        if isinstance(found, Unsure):
            return Interpretation(best.category, choice.version, (), self._others(mail, rest, ()), reason=found.reason)
        doubt = next((action.doubt for action in found if action.doubt), "")
        others = self._others(mail, rest, found) if doubt or best.confidence < LIKELY else ()
        reason = doubt if best.confidence >= LIKELY else "No action is likely enough to propose"
        return Interpretation(best.category, choice.version, found, others, reason=reason)

    def learn(self, examples: Sequence[Example]) -> None:
        """Adds reviewers' decisions, oldest first. A mail that is given again takes its newer label."""
        self._cascade.advisor.memory.learn(examples)

    def embed(self, texts: Sequence[str]) -> "Vectors | None":
        """As `Embedder.embed`. The first call may fetch the encoder, so ask `router.uses_local` first."""
        return self._cascade.advisor.embedder.embed(texts)

    def _resolved(
        self, mail: Mail, candidate: Candidate, router: Router | None
    ) -> tuple[Action, ...] | NothingFollows | Unsure:
        if candidate.category not in self._handlers:
            return Unsure(f"The handler {candidate.category} is no longer installed")
        return resolved(self._handlers[candidate.category], mail, candidate, router)

    def _others(self, mail: Mail, candidates: Sequence[Candidate], chosen: Sequence[Action]) -> tuple[Action, ...]:
        found = (self._resolved(mail, one.doubted(RUNNER_UP), None) for one in candidates[:2])
        taken = {action.name for action in chosen}
        return tuple(one for actions in found if isinstance(actions, tuple) for one in actions if one.name not in taken)
