"""How events reach each kind of subscriber."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Protocol, TypeVar

from pipeline.core.errors import Retryable, SetupError
from pipeline.core.settings.secret import Secret
from pipeline.core.settings.subscribers import Subscription
from pipeline.decisions.delivery.events import Event
from pipeline.decisions.delivery.notices import Notice

Parsed = TypeVar("Parsed")


class Sender(Protocol):
    def send(self, event: Event | Notice) -> None:
        """Returns once the event is in the subscriber's hands. Raises Retryable or Permanent if it is not."""

    def check(self) -> str:
        """Tries the way there and sends no event. Says what it found, or raises as `send` would."""


class Senders:
    """Each is made on first use, so only a process that delivers needs a subscriber's secrets."""

    def __init__(self, subscribers: Mapping[str, Subscription], kinds: Mapping[str, Callable[[Any], Sender]]) -> None:
        """`kinds` makes a sender from each kind of subscription."""
        self._subscribers, self._kinds = subscribers, kinds
        self._made: dict[str, Sender] = {}

    def to(self, name: str) -> Sender:
        if name not in self._made:
            subscription = self._subscribers.get(name)
            if subscription is None:
                raise Retryable("unknown_subscriber", f"this worker's settings have no subscriber named {name}")
            self._made[name] = self._kinds[subscription.kind](subscription)
        return self._made[name]


def revealed(setting: str, secret: Secret, home: Path, parse: Callable[[str], Parsed]) -> Parsed:
    """A fault in it counts as an outage, so that the subscriber's events wait until it is mended."""
    try:
        return parse(secret.reveal(home).strip())
    except (SetupError, ValueError) as error:
        raise Retryable("subscriber_setup", f"its {setting}: {error}") from None
