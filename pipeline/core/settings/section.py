"""The base of every table in `postroom.toml`."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """Read-only, and strict about names, so that a misspelt setting is an error and not a silent default."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True)
