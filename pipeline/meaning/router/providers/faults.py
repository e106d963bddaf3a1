"""Sorts a provider's errors by their status code, since the SDKs' own classes leave several out."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Protocol, TypeVar

from pydantic import BaseModel, Field, ValidationError

from pipeline.core.errors import Permanent, Retryable, StageError
from pipeline.core.settings.models import COMPATIBLE
from pipeline.ledger.retry import parse_retry_after
from pipeline.meaning.router import billing
from pipeline.meaning.router.providers.redaction import redacted
from pipeline.meaning.router.routes import Model

CONNECT_SECONDS = 10

Body = TypeVar("Body", bound=BaseModel)
#: Three counts must add up to what a column holds.
Tokens = Annotated[int, Field(ge=0, lt=2**29)]

# 498 is Groq's word for having no capacity.
_PASSING = {
    408: "model_timeout",
    409: "model_unavailable",
    429: "model_throttled",
    498: "model_overloaded",
    529: "model_overloaded",
}
_LASTING = {
    401: ("model_unauthorised", "Check {provider}_API_KEY"),
    403: ("model_unauthorised", "Check what {provider}_API_KEY may use"),
    404: ("model_unknown", "The model is unknown or retired: name another in models.steps"),
    413: ("model_rejected", "Lower models.max_input_characters or models.max_output_tokens"),
}
_REDIRECT = ("model_rejected", "Redirects are not followed: check {provider}_BASE_URL")
_RETIRED = ("model_not_found", "model_decommissioned")


class Response(Protocol):
    @property
    def status_code(self) -> int: ...

    @property
    def headers(self) -> Mapping[str, str]: ...


def of_status(model: Model, response: Response, body: object, *, secrets: Sequence[str]) -> StageError:
    status, details = response.status_code, details_of(body)
    summary = f"{model} answered {status}"
    asked = response.headers.get("retry-after")
    if unpaid := billing.kind_of(model, status, details, names_a_time=bool(asked)):
        return billing.Unpaid(unpaid, model)
    if status in _PASSING or status >= 500:
        # Without the provider's words, which differ from call to call, the jobs of one outage group as one trouble.
        return Retryable(_PASSING.get(status, "model_unavailable"), summary, retry_after=parse_retry_after(asked))
    kind, advice = _REDIRECT if status < 400 else _LASTING.get(status, ("model_rejected", ""))
    if details.get("code") in _RETIRED:
        kind, advice = _LASTING[404]
    if status == 404 and model.provider == COMPATIBLE:
        advice = "Check that the server has this model, and the path of {provider}_BASE_URL"
    said = ": ".join(str(part) for part in (details.get("code") or details.get("type"), details.get("message")) if part)
    if said:
        summary += f" ({redacted(said, secrets)})"
    return Permanent(kind, f"{summary}. {advice.format(provider=model.provider.upper())}" if advice else summary)


def of_silence(model: Model, *, timed_out: bool) -> Retryable:
    if timed_out:
        return Retryable("model_timeout", f"{model} did not answer in time")
    return Retryable("model_unreachable", f"{model} cannot be reached")


def understood(model: Model, form: type[Body], content: bytes) -> Body:
    """The SDKs pass on whatever comes with a 200, such as a proxy's page."""
    try:
        return form.model_validate_json(content)
    except ValidationError:
        raise Retryable("model_unavailable", f"{model} answered with something other than its protocol") from None


def details_of(body: object) -> Mapping[str, Any]:
    details = body.get("error", body) if isinstance(body, dict) else None
    if isinstance(details, str):
        return {"message": details}
    return details if isinstance(details, dict) else {}
