"""The subscriber that is people: mail, Slack, Teams or any other service that Apprise reaches."""

import logging
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Engine

from pipeline.core.database import autocommit
from pipeline.core.errors import Permanent, Retryable
from pipeline.core.settings.subscribers import AppriseSubscription
from pipeline.decisions.delivery.events import Event
from pipeline.decisions.delivery.notices import Notice
from pipeline.decisions.delivery.subscribers import revealed
from pipeline.review.telling.wording import Text, Writer

if TYPE_CHECKING:
    from apprise import NotifyBase

TIMEOUT_SECONDS = 20
# Apprise says only that it failed. Its log says why, and may quote the URL, so no more of it is kept than this.
_CAUSES = {
    r"error=(\d{3})": "it answered {}",
    r"(?i)connection error|timed? ?out": "it cannot be reached, or refused the login",
    r"Sending email to": "the mail server refused it",
}
_REACHED_SOME = re.compile(r"Sent |SMTP recipient ")


class Notifier:
    def __init__(self, settings: AppriseSubscription, home: Path, engine: Engine, console: Callable[[], str]) -> None:
        self._settings, self._home, self._engine, self._console = settings, home, engine, console

    def send(self, event: Event | Notice) -> None:
        if isinstance(event, Event):
            raise Permanent("subscriber_setup", "a subscriber of the kind apprise takes notices, and no action")
        self.announce([event])

    def announce(self, batch: Sequence[Notice]) -> None:
        with autocommit(self._engine) as connection:
            text = Writer(connection, self._console()).text_of(batch)
        self.say(text)

    def check(self) -> str:
        return f"its url is one for {self._service().service_name}. To send a message: postroom subscribers test NAME"

    def say(self, text: Text) -> None:
        from apprise import Apprise, NotifyFormat

        service = self._service()
        logging.getLogger("apprise").setLevel(logging.INFO)
        # Declared as text, it is escaped for a service that reads markup.
        body, form = text.body, NotifyFormat.TEXT
        if service.notify_format == NotifyFormat.MARKDOWN:
            # Teams makes no link of a bare address, least of all an escaped one.
            body, form = text.as_markdown(), NotifyFormat.MARKDOWN
        sender = Apprise(service, asset=service.asset)
        with sender.notify(body, text.title, body_format=form, log_level=logging.INFO) as result:
            if result:
                return
            told = [entry.message for entry in result.logs()]
        if any(map(_REACHED_SOME.match, told)):
            # Another try would repeat it to those who have it, for days.
            raise Permanent("notifier_refused", f"{service.service_name} took it for some recipients only. Check each")
        found = (
            cause.format(*match.groups()) for each, cause in _CAUSES.items() if (match := re.search(each, str(told)))
        )
        raise Retryable("notifier_unreachable", f"{service.service_name}: {next(found, 'it did not take the message')}")

    def _service(self) -> "NotifyBase":
        return revealed("url", self._settings.url, self._home, _service_at)


def _service_at(url: str) -> "NotifyBase":
    from apprise import Apprise, AppriseAsset

    # In this thread and with no limit but its sockets' own, so that nothing goes on sending after it is given up on.
    asset = AppriseAsset(
        app_id="postroom",
        app_desc="postroom",
        app_url="",
        image_url_mask="",
        image_url_logo="",
        image_path_mask="",
        async_mode=False,
        service_timeout=0,
        interpret_emojis=False,
        http_redirects=False,
    )
    if (service := Apprise.instantiate(url, asset=asset)) is None:
        raise ValueError("is not one that Apprise knows, such as mailtos://, slack:// or workflows://, or lacks a part")
    # Its own four seconds would take a slow answer for none, and repeat the message.
    service.socket_read_timeout = max(service.socket_read_timeout, TIMEOUT_SECONDS)
    return service
