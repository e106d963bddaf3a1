"""A provider that takes no calls until its account is seen to. Jobs wait for that, however long it takes."""

import re
from collections.abc import Mapping
from typing import Any

from pipeline.core.errors import Retryable
from pipeline.meaning.router.routes import Model

SPEND_CAP, NO_CREDIT = "model_spend_cap", "model_unpaid"
#: Each goes after a model's name.
STATES = {
    SPEND_CAP: "has reached its account's monthly spend cap. Raise the cap with the provider, or wait for next month",
    NO_CREDIT: "has no credit left in its account. Buy credit, or check the account's billing",
}

# Anthropic's and OpenAI's codes end so, after the name of whatever has the limit. The last is Groq's.
_CAP_CODES = ("spend_limit_reached", "spend_limit_exceeded", "usage_limit_exceeded", "blocked_api_access")
_CREDIT_CODES = ("billing_error", "credit_balance_exhausted", "insufficient_quota")
# Anthropic gives these no code. Only a message's start counts, since the rest may quote the mail.
_CAP_MESSAGE = re.compile(r"you have reached your [a-z ]{0,30}usage limit", re.IGNORECASE)
_CREDIT_MESSAGE = re.compile(r"(your )?credit balance is too low", re.IGNORECASE)


class Unpaid(Retryable):
    """It has no `retry_after`, since the account may be seen to at any time."""

    def __init__(self, kind: str, model: Model) -> None:
        super().__init__(kind, f"{model} {STATES[kind]}")


def kind_of(model: Model, status: int, error: Mapping[str, Any], *, names_a_time: bool) -> str | None:
    """Which of `STATES` an error tells of, if any."""
    details = error.get("details")
    exact = details.get("error_code") if isinstance(details, dict) else None
    codes, message = [str(code) for code in (exact, error.get("code"), error.get("type"))], str(error.get("message"))
    if any(code.endswith(_CAP_CODES) for code in codes) or _CAP_MESSAGE.match(message):
        return SPEND_CAP
    if status == 402 or any(code in _CREDIT_CODES for code in codes) or _CREDIT_MESSAGE.match(message):
        return NO_CREDIT
    # Anthropic's rate limits say when to come back.
    return SPEND_CAP if model.provider == "anthropic" and status == 429 and not (names_a_time or exact) else None
