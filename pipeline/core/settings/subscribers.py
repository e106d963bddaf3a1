"""The `[subscribers.NAME]` tables: who gets which events, and how."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, field_validator

from pipeline.core.settings.secret import Secret
from pipeline.core.settings.section import Section
from pipeline.core.settings.values import Seconds, check_url
from pipeline.core.settings.webhook import WebhookSettings, signing_key

#: The subscriber that `[webhook]` and its variables describe.
WEBHOOK = "webhook"
#: An action's name, in which `*` stands for any text.
ACTION_PATTERN = r"^[A-Za-z0-9_.*-]{1,200}$"
#: How the name of every notice starts. Only a pattern that starts so takes one, and `*` alone does not.
NOTICES = "postroom."
WAITING, FRAUD, DIGEST = f"{NOTICES}review.needed", f"{NOTICES}fraud.suspected", f"{NOTICES}digest"
#: The kind of the point follows.
ATTENTION = f"{NOTICES}attention."
_OUR_HEADERS = re.compile(r"webhook-.*|content-.*|host|transfer-encoding", re.IGNORECASE)


def check_webhook_url(url: str) -> str:
    check_url(url, "http", "https", needs_host=True)
    return url


def check_broker_url(url: str) -> str:
    check_url(url, "redis", "amqp", "rediss", "amqps", "pyamqp", "redis+socket")
    return url


def check_header_value(value: str) -> str:
    if not re.fullmatch(r"[!-~]([ -~]*[!-~])?", value):
        raise ValueError("must be one line of ASCII, with no space at its ends")
    return value


def key_in(secret: str) -> bytes:
    return signing_key(SecretStr(secret.strip()))


def _checked(check: Any) -> AfterValidator:
    """A secret that is kept elsewhere meets the same check when it is read."""

    def validate(secret: Secret) -> Secret:
        if secret.value:
            check(secret.value.get_secret_value())
        return secret

    return AfterValidator(validate)


def _is_a_pattern(pattern: str) -> str:
    if not re.fullmatch(ACTION_PATTERN, pattern):
        raise ValueError('must be one action or one pattern, as in actions = ["permit.granted", "claim.*"]')
    return pattern


def _is_a_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", name):
        raise ValueError("a subscriber's name must be made of letters, digits, - and _")
    return name


Patterns = Annotated[tuple[Annotated[str, AfterValidator(_is_a_pattern)], ...], Field(min_length=1)]


class Subscription(Section):
    kind: str
    actions: Patterns = ("*",)

    @field_validator("actions", mode="before")
    @classmethod
    def _one_action_is_a_list(cls, actions: object) -> object:
        return [actions] if isinstance(actions, str) else actions

    def wants(self, action: str) -> bool:
        return any(fnmatchcase(action, pattern) for pattern in self.actions)

    def wants_notice(self, name: str) -> bool:
        return any(fnmatchcase(name, pattern) for pattern in self.actions if pattern.startswith(NOTICES))

    @property
    def takes_notices(self) -> bool:
        return any(pattern.startswith(NOTICES) for pattern in self.actions)


class WebhookSubscription(Subscription):
    kind: Literal["webhook"] = "webhook"
    url: Annotated[Secret, _checked(check_webhook_url)]
    secret: Annotated[Secret, _checked(key_in)]
    #: While a secret is being replaced, each event is signed with this one too.
    old_secret: Annotated[Secret, _checked(key_in)] | None = None
    headers: Mapping[str, Annotated[Secret, _checked(check_header_value)]] = {}
    ca_file: Path | None = None
    timeout_seconds: Seconds = 15

    @field_validator("headers")
    @classmethod
    def _are_not_ours(cls, headers: Mapping[str, Secret]) -> Mapping[str, Secret]:
        for name in headers:
            if _OUR_HEADERS.fullmatch(name) or not re.fullmatch(r"[A-Za-z0-9_-]+", name):
                raise ValueError(f"{name!r} is not a header that can be set")
        return headers

    @classmethod
    def of(cls, table: WebhookSettings) -> "WebhookSubscription":
        return cls.model_validate(table.model_dump(exclude_none=True))


class CelerySubscription(Subscription):
    kind: Literal["celery"] = "celery"
    broker_url: Annotated[Secret, _checked(check_broker_url)]
    task: str = Field(pattern=r"^\S+$")
    queue: str = Field(default="celery", pattern=r"^\S+$")
    #: The owner's `broker_transport_options`, such as `global_keyprefix`.
    transport_options: Mapping[str, str | int | float | bool] = {}
    timeout_seconds: Seconds = 15


class FolderSubscription(Subscription):
    kind: Literal["folder"] = "folder"
    path: Path


class AppriseSubscription(Subscription):
    kind: Literal["apprise"] = "apprise"
    actions: Patterns = (DIGEST, FRAUD)
    url: Secret

    @field_validator("actions")
    @classmethod
    def _are_notices(cls, patterns: tuple[str, ...]) -> tuple[str, ...]:
        if not all(pattern.startswith(NOTICES) for pattern in patterns):
            raise ValueError(f"people are sent notices and no action, so each must start with {NOTICES}")
        return patterns

    def wants(self, action: str) -> bool:
        return False


KINDS: Mapping[str, type[Subscription]] = {
    "webhook": WebhookSubscription,
    "celery": CelerySubscription,
    "folder": FolderSubscription,
    "apprise": AppriseSubscription,
}


def _of_its_kind(table: object) -> Subscription:
    """A tagged union would put the kind into the name of each setting that an error speaks of."""
    kind = table.get("kind") if isinstance(table, dict) else None
    if not isinstance(kind, str) or kind not in KINDS:
        raise ValueError(f"must be a table [subscribers.NAME] whose kind is one of {', '.join(KINDS)}")
    return KINDS[kind].model_validate(table)


SubscriberName = Annotated[str, AfterValidator(_is_a_name)]
AnySubscription = Annotated[Subscription, BeforeValidator(_of_its_kind)]
