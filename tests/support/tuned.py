"""The built-in handlers' tuned model."""

from functools import cache
from pathlib import Path

from pipeline.core.settings.packs import SHIPPED
from pipeline.meaning.fitted import FITTED, NETWORK
from pipeline.meaning.tuned import preparing
from pipeline.meaning.tuned.passage import Speller

PACK = SHIPPED / "procurement"


def prepared() -> Path:
    return preparing.provide(PACK / FITTED / NETWORK, None)


@cache
def speller() -> Speller:
    return Speller((prepared() / preparing.VOCABULARY).read_bytes())
