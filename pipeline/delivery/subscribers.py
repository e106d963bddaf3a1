"""Who gets the events."""

from collections.abc import Mapping
from typing import Protocol

from pipeline.delivery.events import Event
from pipeline.delivery.webhook import Webhook
from pipeline.settings.load import Settings


class Subscriber(Protocol):
    def wants(self, action: str) -> bool: ...

    def send(self, event: Event) -> None:
        """Returns once the event is in the subscriber's hands. Raises Retryable or Permanent if it is not."""


def configured(settings: Settings) -> Mapping[str, Subscriber]:
    return {"webhook": Webhook(settings.webhook)} if settings.webhook.url else {}
