"""How events reach each kind of subscriber."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from pipeline.core.errors import Retryable, SetupError
from pipeline.core.settings.secret import Secret
from pipeline.decisions.delivery.events import Event

if TYPE_CHECKING:
    from pipeline.runtime import Runtime

Parsed = TypeVar("Parsed")


class Sender(Protocol):
    def send(self, event: Event) -> None:
        """Returns once the event is in the subscriber's hands. Raises Retryable or Permanent if it is not."""

    def check(self) -> str:
        """Tries the way there and sends no event. Says what it found, or raises as `send` would."""


class Senders:
    """Each is made on first use, so only a process that delivers needs a subscriber's secrets."""

    def __init__(self, runtime: "Runtime") -> None:
        from pipeline.decisions.delivery.folder import Folder
        from pipeline.decisions.delivery.webhook import Webhook

        self._runtime = runtime
        self._made: dict[str, Sender] = {}
        #: The workers add the kind that needs Celery.
        self.kinds: dict[str, Callable[[Any, Runtime], Sender]] = {"webhook": Webhook, "folder": Folder}

    def to(self, name: str) -> Sender:
        if name not in self._made:
            subscription = self._runtime.subscribers.get(name)
            if subscription is None or subscription.kind not in self.kinds:
                raise Retryable("unknown_subscriber", f"this worker's settings have no subscriber named {name}")
            self._made[name] = self.kinds[subscription.kind](subscription, self._runtime)
        return self._made[name]


def revealed(setting: str, secret: Secret, runtime: "Runtime", parse: Callable[[str], Parsed]) -> Parsed:
    """A fault in it counts as an outage, so that the subscriber's events wait until it is mended."""
    try:
        return parse(secret.reveal(runtime.settings.home).strip())
    except (SetupError, ValueError) as error:
        raise Retryable("subscriber_setup", f"its {setting}: {error}") from None
