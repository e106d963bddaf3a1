"""Lets a handler resolve a mail, and holds what it returns to the mail and to the signals."""

from dataclasses import dataclass, replace

from handlers.kit import (
    Action,
    CuedHandler,
    Handler,
    Mail,
    NothingFollows,
    Router,
    Suggestion,
    Unsure,
    is_quoted,
    is_written,
)
from handlers.kit.checking import BrokenContract, checked_actions, has_code
from handlers.kit.contract import Answer
from handlers.kit.payloads import cells_of
from handlers.kit.sentences import LIMIT
from handlers.kit.unread import with_unread_doubted
from pipeline.core.errors import Permanent
from pipeline.item.decision import RUNNER_UP
from pipeline.meaning.hosted.agreement import ON_TRIAL
from pipeline.meaning.hosted.values import Witnesses, with_no_yes_lost, with_values
from pipeline.meaning.outcome import LIKELY, SURE, UNSURE, Candidate, Choice, Method
from pipeline.meaning.reservations import retraction
from pipeline.meaning.support import Gatherer
from pipeline.meaning.vetting import objection
from pipeline.meaning.weighing import DISAGREEMENT, PUBLISHED_AT

#: The confidence of an action that a handler prefers to the one that it was offered.
_OVERRULED = 0.7


@dataclass
class _WatchedRouter:
    """A router that remembers whether any model answered. With none inside, no model does."""

    router: Router | None
    answered: bool = False

    def ask(self, step: str, *, instructions: str, text: str, schema: type[Answer]) -> Answer | None:
        answer = self.router.ask(step, instructions=instructions, text=text, schema=schema) if self.router else None
        self.answered |= answer is not None
        return answer

    def uses_local(self, step: str) -> bool:
        return bool(self.router and self.router.uses_local(step))


def resolved(
    handler: Handler,
    mail: Mail,
    candidate: Candidate,
    router: Router | None,
    witnesses: Witnesses | None = None,
    choice: Choice | None = None,
) -> tuple[Action, ...] | NothingFollows | Unsure:
    consulted = bool(choice and choice.consulted)
    watched = _WatchedRouter(router)
    suggestion = Suggestion(candidate.action, candidate.evidence, consulted) if candidate.action else None
    mail = replace(mail, suggestion=suggestion)
    found = handler.resolve(mail, watched)
    if isinstance(found, NothingFollows):
        sure = candidate.confidence >= SURE and not (watched.answered or candidate.method is Method.HOSTED_MODEL)
        return found if sure else Unsure(f"Perhaps nothing follows: {found.reason}")
    if isinstance(found, Unsure):
        return found
    try:
        actions = checked_actions(handler, found)
    except BrokenContract as error:
        if watched.answered:
            return Unsure(f"The handler passed on a model's answer that breaks its contract: {error}")
        raise Permanent("handler_contract", f"The handler {handler.category} broke its contract: {error}") from None
    if not actions:
        return Unsure("The handler found no action")
    heard = witnesses.first.label if witnesses else ""
    if len(actions) == 1 and not actions[0].document and heard in {spec.name for spec in handler.actions}:
        is_read_so = candidate.action or heard == actions[0].name
        actions = actions if is_read_so else (actions[0].doubted(f"The hosted model reads it as {heard}"),)
    # A handler that does its own reading fills its own payload, and a reading cannot tell several actions apart.
    if len(actions) > 1 or (has_code(handler) and not isinstance(handler, CuedHandler)):
        witnesses = None
    if choice and len(actions) == 1 and _is_either(actions[0], mail, candidate, choice, witnesses):
        doubt = retraction(mail, Gatherer([handler]).supports(mail)[actions[0].name])
        candidate = candidate.model_copy(update={"confidence": max(candidate.confidence, SURE), "doubt": doubt})
    return tuple(_weighed(action, handler, mail, candidate, witnesses, by_model=watched.answered) for action in actions)


def _is_either(action: Action, mail: Mail, candidate: Candidate, choice: Choice, witnesses: Witnesses | None) -> bool:
    """Where the record decides between two actions, the readers need only be sure that it is one of the two."""
    if not action.instead_of or candidate.confidence >= SURE or candidate.doubt == RUNNER_UP:
        return False
    either = {action.name, action.instead_of}
    if choice.recalled not in (None, *either) or any(one.hold or one.label not in either for one in choice.readings):
        return False
    share = sum(choice.scores.get(name, 0) for name in either)
    if witnesses and witnesses.trusted:
        return share >= LIKELY and len(mail.text) <= LIMIT and all(one.notice for one in mail.documents)
    return share >= PUBLISHED_AT and candidate.doubt in (None, DISAGREEMENT)


def _weighed(
    action: Action, handler: Handler, mail: Mail, candidate: Candidate, witnesses: Witnesses | None, *, by_model: bool
) -> Action:
    texts = (mail.text, mail.subject, *(document.text for document in mail.documents))
    confidence, offered = candidate.confidence, candidate.action in (action.name, action.instead_of or action.name)
    if candidate.action and not offered and not action.document:
        confidence = min(confidence, _OVERRULED)
    elif (
        not isinstance(handler, CuedHandler)
        and not (by_model or candidate.doubt)
        and is_quoted(action.evidence, *texts)
    ):
        # The user's own code found the words, which is a second signal beside whatever brought the mail here.
        confidence = max(confidence, SURE)
    if by_model:
        action = _grounded(action, mail, candidate, texts)
        if not offered and len(handler.actions) > 1:
            action = action.doubted("Only a model chose this action")
    spec = next(spec for spec in handler.actions if spec.name == action.name)
    if witnesses and witnesses.first.label == action.name and not action.document:
        # What only a person will see is worth no second call.
        is_held = action.doubt or candidate.doubt not in (None, ON_TRIAL)
        checked = with_values(action, spec, mail, replace(witnesses, second=lambda: None) if is_held else witnesses)
    else:
        checked = with_unread_doubted(action, spec, mail)
    if witnesses and not action.document:
        checked = with_no_yes_lost(checked, witnesses)
    if candidate.doubt:
        action = action.doubted(candidate.doubt)
    as_read = replace(action, name=candidate.action) if offered and candidate.action else action
    if not action.doubt and (reason := objection(as_read, handler, mail, candidate)):
        action = action.doubted(reason)
    action = replace(checked, doubt=action.doubt or checked.doubt)
    confidence = min(confidence, action.confidence, UNSURE if action.doubt else 1)
    return replace(action, confidence=confidence, evidence=action.evidence or candidate.evidence)


def _grounded(action: Action, mail: Mail, candidate: Candidate, texts: tuple[str, ...]) -> Action:
    invented = [
        name
        for name, value in action.payload.items()
        if not all(is_written(cell, mail) for cell in {cell for _, cell in cells_of({name: value})} - {""})
    ]
    if invented:
        kept = {name: value for name, value in action.payload.items() if name not in invented}
        action = replace(action, payload=kept).doubted(
            f"A model gave a value for {invented[0]} that is not in the mail"
        )
    ours = candidate.action and action.evidence == candidate.evidence
    if not ours and not is_quoted(action.evidence, *texts):
        action = replace(action, evidence="").doubted("The words that a model quoted are not in the mail")
    return action
