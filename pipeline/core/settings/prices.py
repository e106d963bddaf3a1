"""What a model's tokens cost."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, NamedTuple

from pydantic import Field

from pipeline.core.settings.section import Section

Dollars = Annotated[Decimal, Field(ge=0, le=10**9)]


class Price(Section):
    """In US dollars for a million tokens."""

    input: Dollars
    output: Dollars
    #: Where these are not set, they are the provider's usual share of `input`.
    cache_read: Dollars | None = None
    cache_write: Dollars | None = None


class Used(NamedTuple):
    """The tokens of one call."""

    #: The whole prompt, with what was read from the provider's cache or written to it.
    input: int = 0
    #: With the model's thinking.
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0


#: By the start of a model's name. A paid provider's own entry is dear, so that the budget binds an unknown model too.
_LISTED = {
    "anthropic": {"input": "10", "output": "50"},
    "anthropic:claude-haiku": {"input": "1", "output": "5"},
    "anthropic:claude-haiku-5-5": {"input": "0.10", "output": "0.50"},
    "anthropic:claude-sonnet": {"input": "3", "output": "15"},
    "anthropic:claude-sonnet-5": {"input": "2", "output": "10"},
    "anthropic:claude-opus": {"input": "5", "output": "25"},
    "anthropic:claude-opus-5-5": {"input": "4", "output": "20", "cache_read": "0.20"},
    "anthropic:claude-opus-5-6": {"input": "4", "output": "20"},
    "anthropic:claude-fable-5-1": {"input": "10", "output": "50", "cache_read": "0.25"},
    "anthropic:claude-fable-5-2": {"input": "8", "output": "40"},
    "groq": {"input": "1", "output": "3"},
    "groq:openai/gpt-oss-20b": {"input": "0.075", "output": "0.30"},
    "groq:openai/gpt-oss-120b": {"input": "0.15", "output": "0.60"},
    "openai_compatible": {"input": "0", "output": "0"},
}
PRICES = {name: Price.model_validate(listed) for name, listed in _LISTED.items()}
#: What reading the cache and writing it cost, as shares of the price of input.
_CACHE_SHARES = {"anthropic": (Decimal("0.1"), Decimal("1.25")), "groq": (Decimal("0.5"), Decimal(1))}
#: Above this many tokens of prompt, a whole call costs so many times the listed price.
_LONG_PROMPTS = {"anthropic:claude-haiku-5-5": (100_000, 5)}


def price_of(model: str, own: Mapping[str, Price]) -> Price:
    """The user's entry with the longest name that starts the model's, or else the built-in one."""
    name = _entry(model, own)
    return own[name] if name else PRICES[_entry(model, PRICES)]


def cost_of(model: str, used: Used, own: Mapping[str, Price]) -> Decimal:
    price = price_of(model, own)
    read, write = _CACHE_SHARES.get(model.partition(":")[0], (1, 1))
    cost = (
        max(used.input - used.cache_read - used.cache_write, 0) * price.input
        + used.cache_read * (price.input * read if price.cache_read is None else price.cache_read)
        + used.cache_write * (price.input * write if price.cache_write is None else price.cache_write)
        + used.output * price.output
    )
    tier = None if _entry(model, own) else _LONG_PROMPTS.get(_entry(model, PRICES))
    return cost * (tier[1] if tier and used.input > tier[0] else 1) / 1_000_000


def _entry(model: str, prices: Mapping[str, Price]) -> str:
    return max((name for name in prices if model.startswith(name)), key=len, default="")
