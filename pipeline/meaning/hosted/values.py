"""Sets the values that hosted models read beside those that a handler's code read."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from handlers.kit import Action, ActionSpec, Mail, find_amounts, find_dates, is_written
from handlers.kit.asking import typed, unexplained
from handlers.kit.contract import same_amount
from handlers.kit.fields import Kind, kind_of
from handlers.kit.grounding import as_text
from handlers.kit.payloads import as_published, is_list
from handlers.kit.unread import with_unread_doubted
from pipeline.core.references import key_of
from pipeline.meaning.outcome import Reading

#: A yes-or-no field's only value. It is a judgement, and is written nowhere.
_YES = "true"
_FIGURES = (Kind.DATE, Kind.AMOUNT)


@dataclass(frozen=True)
class Witnesses:
    """The hosted readings of a mail. The second is asked for only when a value hangs on it."""

    first: Reading
    second: Callable[[], Reading | None]
    trusted: bool
    #: The readings that have been had already, and that count.
    heard: tuple[Reading, ...]


def with_no_yes_lost(action: Action, witnesses: Witnesses) -> Action:
    """Without a yes-or-no field such as `partial`, an action says more than a reading that gave it."""
    given = (pair for one in witnesses.heard if one.label == action.name for pair in one.news[0].values)
    lost = next((field for field, value in given if _is_yes(value) and field not in action.payload), None)
    return action.doubted(f"A hosted model says that its {lost} is {_YES}") if lost else action


def with_values(action: Action, spec: ActionSpec, mail: Mail, witnesses: Witnesses) -> Action:
    """The action with its payload as the readers agree on it, and doubted if a value is disputed or unread."""
    merged = _Merger(action, spec, mail, witnesses).merged()
    if witnesses.trusted or merged.doubt:
        return merged
    # A model that is on trial adds nothing, and lifts no doubt.
    ours, theirs = as_published(action.payload), as_published(merged.payload)
    if changed := next((name for name in ours if ours[name] != theirs.get(name)), None):
        return action.doubted(f"The hosted model does not read its {changed} as {ours[changed]}")
    return with_unread_doubted(action, spec, mail)


class _Merger:
    def __init__(self, action: Action, spec: ActionSpec, mail: Mail, witnesses: Witnesses) -> None:
        self._action, self._spec, self._mail, self._witnesses = action, spec, mail, witnesses
        seen = witnesses.first.seen
        #: The mail as far as the models saw it, and the rest.
        self._shown = replace(mail, documents=tuple(one for one in mail.documents if one.id in seen))
        unseen = tuple(one for one in mail.documents if one.id not in seen)
        self._unseen = replace(mail, text="", subject="", documents=unseen)

    def merged(self) -> Action:
        spec = self._spec
        single = [one for one in spec.fields if one not in spec.columns and not is_list(self._action.payload.get(one))]
        for field in single:
            self._merge(field)
        action = self._action
        if action.doubt or not with_unread_doubted(action, spec, self._mail).doubt:
            return action
        absent = [one for one in single if action.payload.get(one) is None and not self._of_first(one)]
        silent = [one for one in absent if self._of_second(one) == []]
        spoken = replace(spec, fields=tuple(one for one in spec.fields if one not in silent))
        action = with_unread_doubted(self._action, spoken, self._mail)
        return with_unread_doubted(action, spec, self._unseen)

    def _merge(self, field: str) -> None:
        ours, given = self._action.payload.get(field), self._of_first(field)
        if len(given) > 1:
            self._doubt(f"The hosted model gives more than one {field}")
        elif not isinstance(ours, str | int | Decimal | date):
            if given:
                self._add(field, given[0])
        elif not self._is_comparable(field, ours):
            return
        elif not given:
            self._question(field, as_text(ours))
        elif not _same(field, as_text(ours), given[0]):
            self._dispute(field, as_text(ours), given[0])

    def _add(self, field: str, theirs: str) -> None:
        """Only the model read it."""
        value = typed(field, theirs)
        is_real = value is not None and (_is_yes(theirs) or is_written(value, self._shown))
        if is_real and self._candidates(field) == {value}:
            self._carry(field, theirs)
            return
        again = self._of_second(field)
        is_seconded = bool(again) and all(_same(field, theirs, one) for one in again or ())
        if is_seconded and (is_real or _is_in_another_language(value, self._mail)):
            self._carry(field, theirs)
        elif is_real and (_is_yes(theirs) or (again and self._is_comparable(field, theirs))):
            self._carry(field, theirs)
            self._doubt(f"Only one model says that its {field} is {theirs}")
        elif is_seconded and value is not None and kind_of(field) in _FIGURES:
            self._carry(field, theirs)
            self._doubt(f"The hosted models read its {field} as {theirs}, which is not written in the mail")

    def _question(self, field: str, ours: str) -> None:
        """Only code read it. It may have taken an old date for the new one."""
        if kind_of(field) not in _FIGURES or is_written(ours, self._unseen) or not is_written(ours, self._shown):
            return
        again = self._of_second(field)
        if again == [] and field not in self._spec.required:
            kept = {name: value for name, value in self._action.payload.items() if name != field}
            self._action = replace(self._action, payload=kept)
        elif again is not None and not (again and all(_same(field, ours, one) for one in again)):
            self._doubt(f"The hosted models do not read its {field} as {ours}")

    def _dispute(self, field: str, ours: str, theirs: str) -> None:
        again, value = self._of_second(field), typed(field, theirs)
        is_seconded = bool(again) and all(_same(field, theirs, one) for one in again or ())
        is_real = value is not None and is_written(value, self._shown)
        if is_real and is_seconded and not is_written(ours, self._unseen):
            self._carry(field, theirs)
        elif is_real or is_seconded:
            self._doubt(f"Its {field} can be read as {ours} or as {theirs}")

    def _is_comparable(self, field: str, value: object) -> bool:
        """Two readers may word a free text differently, and both be right."""
        is_figure = isinstance(value, Decimal | date)
        return is_figure or field == "currency" or kind_of(field) in (*_FIGURES, Kind.REFERENCE)

    def _candidates(self, field: str) -> set[str | Decimal | date]:
        if field == "currency":
            return {one.value.currency or "" for one in find_amounts(self._mail.text)}
        return unexplained(field, self._mail, self._action) if self._is_comparable(field, "") else set()

    def _of_first(self, field: str) -> list[str]:
        return self._witnesses.first.values_of(field)

    def _of_second(self, field: str) -> list[str] | None:
        """None where no second reading speaks of this action. One that finds other news is a doubt."""
        second = self._witnesses.second()
        if second is None:
            return None
        if second.label != self._action.name:
            self._doubt(f"The second reading does not find {self._action.name}")
            return None
        if second.hold:
            self._doubt(second.hold)
        return second.values_of(field)

    def _carry(self, field: str, written: str) -> None:
        value = _YES if _is_yes(written) else typed(field, written)
        self._action = self._action.carrying(**{field: value})

    def _doubt(self, reason: str) -> None:
        self._action = self._action.doubted(reason)


def _is_in_another_language(value: object, mail: Mail) -> bool:
    """Whether the mail has this date's day and year around a month's name that code does not know."""
    if not isinstance(value, date):
        return False
    known = find_dates(mail.text, mail.sent_on)
    written = re.finditer(rf"(?<![\w.,/-])0?{value.day}\.? [^\W\d]{{3,15}}\.?,? {value.year}(?!\d)", mail.text)
    return any(all(one.end <= found.start() or one.start >= found.end() for one in known) for found in written)


def _is_yes(written: str) -> bool:
    return written.casefold() == _YES


def _same(field: str, one: str, other: str) -> bool:
    if kind_of(field) is Kind.AMOUNT:
        return same_amount(one, other)
    return key_of(one) == key_of(other) or (kind_of(field) is None and same_amount(one, other))
