"""Sets the hosted readings beside the local one, and says what two readers agree on."""

import re
from dataclasses import dataclass

from handlers.kit import ActionSpec, Handler, Mail, is_written
from handlers.kit.checking import NOTHING
from handlers.kit.fields import Kind, kind_of
from handlers.kit.sentences import LIMIT
from pipeline.meaning.hosted.prompt import Prompt
from pipeline.meaning.outcome import LIKELY, SURE, Candidate, Choice, Method, News, Reading

HOSTED, SECOND = "hosted model", "second reading"
ON_TRIAL = "The hosted model has yet to show that it agrees with the other readers"
_NOTHING_AT, _REJECTED = 0.5, 0.5
_PEOPLES = (Method.RULE, Method.REVIEWERS)
# A link's query is no question.
_QUESTION = re.compile(r"[？¿؟]|\?(?![\w%&-]{1,40}=)")


@dataclass(frozen=True)
class Case:
    """A mail with its local reading and the first hosted one."""

    mail: Mail
    local: Choice
    first: Reading
    prompt: Prompt

    @property
    def expected(self) -> str | None:
        """The label of which the local reader is sure."""
        best = self._best
        return NOTHING if self.local.closing else best.action if best and best.confidence >= SURE else None

    @property
    def wants_second(self) -> bool:
        """Whether another reading could publish or close the mail. No model's standing has a say in this."""
        if not self.first.is_grounded:
            return False
        if self.expected not in (None, NOTHING):
            return self.first.label != self.expected
        if self.first.news:
            return not (self._obstacle() or self._local_agrees)
        return self._may_close and not (self.local.closing or self._local_finds_nothing)

    def weighed(self, second: Reading | None, *, trusted: bool) -> Choice:
        """A model that is not `trusted` can stop what the local reader would do, and can do nothing of its own."""
        first, is_seconded = self.first, bool(second and second.label == self.first.label)
        if second and second.label == self.expected != first.label and not second.hold and self.expected != NOTHING:
            # One dissent, by the weaker model, does not undo what would be published with no key.
            return self.local
        if not first.news:
            return self._without_news(second if is_seconded else None, trusted=trusted)
        return self._with_news(second, is_seconded=is_seconded, trusted=trusted)

    def _without_news(self, seconder: Reading | None, *, trusted: bool) -> Choice:
        first, local = self.first, self.local
        if local.closing and not first.hold:
            return local
        if trusted and self._may_close and not self.expected and (self._local_finds_nothing or seconder):
            is_impersonal = first.is_impersonal and (seconder is None or seconder.is_impersonal)
            reason = "An out-of-office or bulk mail" if is_impersonal else "Only thanks, small talk or a later answer"
            closed = {"closing": reason, "needs_no_anchor": is_impersonal, "evidence": first.quote, "confidence": SURE}
            return local.model_copy(update={**closed, "category": None, "method": Method.HOSTED_MODEL})
        reason = first.hold or "The hosted model finds no action in the mail"
        ours = [one.doubted(reason) for one in local.candidates]
        if trusted and not (self.expected or self.mail.documents):
            # A guess that a trusted reader rejects is shown, but not suggested.
            guess = {"confidence": _REJECTED}
            ours = [
                one
                if one.action is None or one.method in _PEOPLES or one.confidence < LIKELY
                else one.model_copy(update=guess)
                for one in ours
            ]
        return local.proposing(ours, reason)

    def _with_news(self, second: Reading | None, *, is_seconded: bool, trusted: bool) -> Choice:
        (news, *more), best = self.first.news, self._best
        ours, theirs = self.local.candidates, self._candidate(news)
        obstacle = self._obstacle() or (second.hold if second and is_seconded else None)
        is_confirmed = self._local_agrees or is_seconded
        if best and not obstacle and not (trusted and is_confirmed):
            is_the_handlers = best.action is None and best.category == theirs.category
            if is_the_handlers or self.expected == news.action:
                return self.local
        if self.expected not in (None, NOTHING, news.action):
            obstacle = obstacle or f"The local reader is sure of {self.expected}"
        if not is_confirmed:
            differs = second and second.news and f"The second reading finds {second.label}"
            obstacle = obstacle or differs or "No second reader confirms the hosted model"
        if obstacle := obstacle or (None if trusted else ON_TRIAL):
            theirs = theirs.doubted(obstacle)
        else:
            signals = (*theirs.signals, *([SECOND] if is_seconded else []))
            theirs = theirs.model_copy(update={"confidence": max(SURE, theirs.confidence), "signals": signals})
        reason = f"The hosted model reads it as {news.action}"
        others = [self._candidate(one).doubted(obstacle or reason) for one in more]
        others += [self._candidate(one).doubted(reason) for one in (second.news[:1] if second else ())]
        others += [one.doubted(reason) for one in ours if one.action or one.category != theirs.category]
        found = [theirs]
        for one in others:
            found += [one] if all((one.category, one.action) != (each.category, each.action) for each in found) else []
        # Of two readers that disagree, a person is first shown the one that has a third on its side.
        if best and best.action and not is_confirmed and best.action in (self.expected, second and second.label):
            found.sort(key=lambda one: one.action != best.action)
        return self.local.proposing(found)

    def _candidate(self, news: News) -> Candidate:
        same = next((one for one in self.local.candidates if one.action == news.action), None)
        return Candidate(
            category=self.prompt.actions[news.action][0].category,
            action=news.action,
            confidence=max(LIKELY, same.confidence if same else 0),
            method=Method.HOSTED_MODEL,
            evidence=news.quote,
            signals=(*(same.signals if same else ()), HOSTED),
        )

    def _obstacle(self) -> str | None:
        """What sends the first reading's news to a person, however many readers agree."""
        mail, best, (handler, spec) = self.mail, self._best, self.prompt.actions[self.first.news[0].action]
        if self.first.hold:
            return self.first.hold
        if len(mail.text) > LIMIT:
            return "The mail is too long to be read whole"
        if self.local.recalled not in (None, spec.name):
            return "Reviewers decided otherwise for a mail like this"
        if best and best.method is Method.RULE and best.category != handler.category:
            return f"A rule gives the mail to {best.category}"
        if handler.answers_only and mail.template not in handler.templates and mail.roles.isdisjoint(spec.roles):
            return "It can only be an answer, and we did not ask"
        return self._bill_left_over(handler, spec)

    def _bill_left_over(self, handler: Handler, spec: ActionSpec) -> str | None:
        """News of a sum may come with the bill that prints that sum. Any other would leave the bill unseen."""
        sums = [value for field, value in self.first.news[0].values if kind_of(field) is Kind.AMOUNT]
        bills = (one for owner, one in self.prompt.actions.values() if one.payable and owner is not handler)
        for bill in (one for one in bills if one.name not in spec.outranks):
            for document in self.mail.documents_of(*bill.documents):
                # Its fields are not read until the second step, and both steps must find the same.
                printed = Mail(subject="", text=document.text, sent_on=self.mail.sent_on)
                if not any(is_written(one, printed) for one in sums):
                    return f"An attachment can also be read as {bill.name}"
        return None

    @property
    def _best(self) -> Candidate | None:
        return next(iter(self.local.candidates), None)

    @property
    def _local_agrees(self) -> bool:
        """What only a precedent proposes is a reading of another mail."""
        best = self._best
        if not best or self.local.closing or (best.method is Method.REVIEWERS and best.reserved):
            return False
        return best.action == self.first.label and best.confidence >= LIKELY

    @property
    def _local_finds_nothing(self) -> bool:
        """The scores know nothing of handlers with no weights, so one of those may still propose an action."""
        best = self._best
        return self.local.scores.get(NOTHING, 0) >= _NOTHING_AT and not (best and best.confidence >= LIKELY)

    @property
    def _may_close(self) -> bool:
        mail, best = self.mail, self._best
        # Where we asked for a decision, even "perfect, thanks" may be it.
        awaited = any(one.answers_only and mail.template in one.templates for one, _ in self.prompt.actions.values())
        return self.first.label == NOTHING and not (
            mail.documents
            or len(mail.text) > LIMIT
            or _QUESTION.search(f"{mail.own_subject}\n{mail.text}")
            or (awaited and not self.first.is_impersonal)
            or self.local.recalled not in (None, NOTHING)
            or (best and (best.confidence >= SURE or best.method is Method.RULE))
        )
