"""Picks a mail's category, from the cheapest signal to the dearest, and stops as soon as it is sure."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from handlers.kit import Handler, Mail, Router
from handlers.kit.checking import NOTHING, UNCLEAR, has_code
from handlers.kit.sentences import LIMIT
from pipeline.core.settings.models import CATEGORY
from pipeline.core.settings.understanding import Rule, UnderstandingSettings
from pipeline.meaning import custom, odds, resemblance, reviewers, weighing
from pipeline.meaning.asides import with_asides_heeded
from pipeline.meaning.closing import Closing, closing, idleness
from pipeline.meaning.courtesy import manner_of, tampering
from pipeline.meaning.examples import examples_for
from pipeline.meaning.fitted import Fitted, fitted_for
from pipeline.meaning.outcome import LIKELY, SURE, Candidate, Method
from pipeline.meaning.precedents import Precedent, favourite
from pipeline.meaning.rules import Rules
from pipeline.meaning.support import Gatherer, Support

if TYPE_CHECKING:
    from pipeline.meaning.local.advisor import Advisor

RULE = "rule"
_BY_RULE = 0.99
#: The tuned model is trained to give its surest label about this much.
_SMOOTHED = 0.95


@dataclass
class Conclusion:
    candidates: list[Candidate] = field(default_factory=list)
    closing: Closing | None = None
    #: The rules and models that were consulted.
    versions: list[str] = field(default_factory=list)
    scores: dict[str, float] = field(default_factory=dict)
    #: Whether no hosted model has a say: a rule names the outcome, or the mail gives orders to a program.
    is_final: bool = False
    #: The label that reviewers gave to a mail much like this one. No model's other reading publishes or closes.
    recalled: str | None = None
    #: The actions that the local model reads in the mail's words.
    read: dict[str, Support] = field(default_factory=dict)

    @property
    def settled(self) -> bool:
        return bool(self.closing) or any(one.confidence >= SURE for one in self.candidates[:1])


class Cascade:
    def __init__(
        self, handlers: Mapping[str, Handler], settings: UnderstandingSettings, whole: "Cascade | None" = None
    ) -> None:
        self._handlers, self._settings, self._whole = handlers, settings, whole
        self._fitted = {category: fitted_for(handler) for category, handler in handlers.items()}
        self._examples = examples_for(handlers.values())
        self._rules = Rules(settings.rules, handlers)

    def only(self, categories: Collection[str]) -> "Cascade":
        """One that knows only some handlers and their rules, and shares this one's models."""
        handlers = {category: one for category, one in self._handlers.items() if category in categories}
        actions = {None, *(spec.name for handler in handlers.values() for spec in handler.actions)}
        rules = tuple(
            one for one in self._settings.rules if one.action in actions and one.category in (None, *handlers)
        )
        return Cascade(handlers, self._settings.model_copy(update={"rules": rules}), self)

    @cached_property
    def advisor(self) -> "Advisor":
        from pipeline.meaning.local.advisor import Advisor

        return self._whole.advisor if self._whole else Advisor(self._handlers.values(), self._settings.model_folder)

    @cached_property
    def _gatherer(self) -> Gatherer:
        return Gatherer(self._handlers.values())

    def run(self, mail: Mail, router: Router) -> Conclusion:
        supports = self._gatherer.supports(mail)
        local = router.uses_local(CATEGORY)
        if ruled := self._rules.first(mail):
            found = self._by_rule(mail, supports, *ruled, local=local)
        else:
            found = self._by_signals(mail, supports, local=local)
        if words := tampering(mail):
            reason = f"The mail gives orders to a program: “{words.quote}”"
            kept = [one.doubted(reason) for one in found.candidates if one.evidence != words.quote]
            return replace(found, candidates=kept, closing=None, is_final=True)
        precedents = self.advisor.memory.recall(mail.own_subject, mail.text) if local and found.scores else []
        if precedents and not (ruled or found.closing):
            found.candidates = reviewers.established(mail, precedents, found.candidates, found.scores, supports)
        found.is_final = bool(ruled and (ruled[0].action or (found.settled and not found.scores)))
        if len(mail.text) > LIMIT and not ruled:
            found.candidates = [one.doubted("The mail is too long to be read whole") for one in found.candidates]
            found.closing = found.closing if found.closing and found.closing.needs_no_anchor else None
        if precedents:
            _heed(mail, precedents, supports, found)
        return found

    def _by_rule(
        self, mail: Mail, supports: Mapping[str, Support], rule: Rule, evidence: str, *, local: bool
    ) -> Conclusion:
        version = f"rule:{rule.name}@{rule.version}"
        supports = {**supports, **self._against(rule, mail, supports, local=local)}
        answer = next((one for one in supports.values() if one.template and one.stands), None)
        if rule.nothing_follows:
            if answer:
                return self._by_signals(mail, supports, local=local)
            return Conclusion(
                closing=Closing(f"The rule {rule.name} closes it", evidence, needs_no_anchor=True), versions=[version]
            )
        category = rule.category or supports[rule.action or ""].handler.category
        ruled = Candidate(
            category=category,
            action=rule.action,
            confidence=_BY_RULE,
            method=Method.RULE,
            evidence=evidence,
            signals=(RULE,),
        )
        found = Conclusion([ruled])
        within = {name: one for name, one in supports.items() if one.handler.category == category}
        if not rule.action and (self._fitted[category] or not has_code(self._handlers[category])):
            # The rule stands in for a template: it says what to expect, and the mail must still say which.
            found = self._by_signals(mail, {name: one.expected() for name, one in within.items()}, local=local)
            found.candidates = [one.model_copy(update={"method": Method.RULE}) for one in found.candidates]
        elif rule.action and not within[rule.action].stands:
            answer = answer or next((one for one in within.values() if one.stands), None)
        if answer and (answer.handler.category != category or rule.action not in (None, answer.spec.name)):
            found.candidates = [
                one.doubted(f"The mail can also be read as {answer.spec.name}") for one in found.candidates
            ]
        found.versions.insert(0, version)
        return found

    def _against(self, rule: Rule, mail: Mail, supports: Mapping[str, Support], *, local: bool) -> dict[str, Support]:
        """News that could contradict a rule. The tuned model runs only if the quick reader finds some."""
        found: dict[str, Support] = {}
        for fitted, group in self._groups(supports).items():
            others = [
                name
                for name, one in group.items()
                if rule.action != name
                and rule.category != one.handler.category
                and (one.template or (rule.action and one.handler is supports[rule.action].handler))
            ]
            if fitted and others and weighing.may_have(self.advisor.model(fitted).by_words(mail, mail.text), others):
                found |= self._by_weights(mail, fitted, group, local=local).read
        return found

    def _groups(self, supports: Mapping[str, Support]) -> dict[Fitted | None, dict[str, Support]]:
        groups: dict[Fitted | None, dict[str, Support]] = {}
        for name, one in supports.items():
            groups.setdefault(self._fitted[one.handler.category], {})[name] = one
        return groups

    def _by_signals(self, mail: Mail, supports: Mapping[str, Support], *, local: bool) -> Conclusion:
        groups = self._groups(supports)
        own = groups.get(None, {})
        weighed = [self._by_weights(mail, fitted, group, local=local) for fitted, group in groups.items() if fitted]
        found = _together(weighed) if weighed else _by_manner(mail)
        if weighed:
            own = custom.concerned(mail, own)
        if not own:
            return found
        # To the model, another trade's mail often looks a little like its own, and a sum looks like a bill.
        rivals = {name: one for name, one in found.read.items() if found.settled and not one.spec.required}
        supports, guess = {**supports, **rivals}, local and not found.settled
        topics = self._gatherer.topics(mail)
        resembled = self._by_examples(mail, supports, found) if local else None
        claims = custom.claims(
            mail, supports, own, topics, resembled, lambda: self.advisor.described(mail) if guess else None
        )
        if not claims or (found.settled and custom.gives_way(claims[0], closes=bool(found.closing))):
            return found
        others = [one.doubted(f"The handler {claims[0].category} claims the mail") for one in found.candidates]
        versions = [*found.versions, *([resemblance.EXAMPLES] if claims[0] is resembled else [])]
        return replace(found, candidates=[*claims, *others], closing=None, versions=versions)

    def _by_examples(self, mail: Mail, supports: Mapping[str, Support], weighed: Conclusion) -> Candidate | None:
        """Advertising is about the same things as real mail, and an attached invoice says more than its note."""
        is_bulk = weighed.closing and weighed.closing.needs_no_anchor and not manner_of(mail).absent
        if not self._examples or is_bulk or (weighed.settled and any(one.document for one in supports.values())):
            return None
        read = partial(self.advisor.exemplars.resemblance, examples=self._examples)
        claim = resemblance.claim(mail, supports, read, is_spoken_for=weighed.settled and not weighed.closing)
        return claim.doubted("It may be no news") if claim and weighed.closing else claim

    def _by_weights(self, mail: Mail, fitted: Fitted, supports: Mapping[str, Support], *, local: bool) -> Conclusion:
        model, text = self.advisor.model(fitted), weighing.text_of(mail, supports)
        heeded = partial(with_asides_heeded, mail=mail, supports=supports, model=model, fitted=fitted, local=local)
        if any(one.announcing for one in supports.values()) and (
            settled := weighing.settled_by_documents(mail, supports, model.by_words(mail, text))
        ):
            return Conclusion([heeded(settled)])
        opinion = model.opinion(mail, text, odds.context_of(supports), tuned_too=local)
        versions = [f"local-{fitted.version}:{opinion.kind}"]
        by_words = odds.probabilities(opinion, fitted.odds, {})
        supports = weighing.as_read(supports, opinion, by_words)
        is_read = bool(opinion.meaning) and opinion.is_whole
        if is_read and (settled := weighing.settled_by_documents(mail, supports, None)):
            return Conclusion([heeded(settled)], versions=versions)
        likelihoods = odds.probabilities(opinion, fitted.odds, odds.context_of(supports))
        idle = min(by_words[NOTHING], math.exp(opinion.meaning.get(NOTHING, 0)) / _SMOOTHED)
        return Conclusion(
            candidates=list(map(heeded, weighing.candidates(mail, supports, likelihoods, opinion))),
            closing=closing(mail, supports, idle if is_read else None) if text.startswith(mail.text) else None,
            versions=versions,
            scores=_scores(likelihoods),
            read={name: one for name, one in supports.items() if one.read},
        )


def _heed(mail: Mail, precedents: Sequence[Precedent], supports: Mapping[str, Support], found: Conclusion) -> None:
    """People have the last word, after every model. What they chose for another mailbox's handlers has no say."""
    if known := [one for one in precedents if one.label in supports or one.label in (NOTHING, UNCLEAR)]:
        was_sure = any(one.confidence >= SURE for one in found.candidates[:1])
        found.candidates = reviewers.with_precedents(mail, known, found.candidates, supports)
        label, _ = favourite(known)
        if all(one.confidence < SURE for one in found.candidates[:1]):
            found.recalled = UNCLEAR if was_sure or reviewers.overruling(mail, label, known) else label
        found.closing = found.closing if label == NOTHING else None
        found.versions.append(reviewers.REVIEWERS)


def _by_manner(mail: Mail) -> Conclusion:
    """With no weights to read news by, all that can be told is whether the mail has none."""
    return Conclusion(closing=closing(mail, {}, None), scores=_scores({NOTHING: idleness(manner_of(mail))}))


def _together(findings: Sequence[Conclusion]) -> Conclusion:
    """Each folder's weights know only its own actions, so a mail closes only if all agree, and none may be rivalled."""
    best, *others = sorted(findings, key=lambda each: -max((one.confidence for one in each.candidates[:1]), default=0))
    rivals = [one for other in others for one in other.candidates[:1] if one.confidence >= LIKELY]
    found = [*best.candidates[:1], *rivals, *best.candidates[1:]]
    return Conclusion(
        [one.doubted(f"The mail can also be read as {rivals[0].action}") for one in found] if rivals else found,
        best.closing if all(other.closing for other in others) else None,
        [version for each in findings for version in each.versions],
        best.scores,
        read={name: one for each in findings for name, one in each.read.items()},
    )


def _scores(likelihoods: Mapping[str, float]) -> dict[str, float]:
    return {label: round(likelihoods[label], 3) for label in list(likelihoods)[:4]}
