"""The process types of a fleet. The Procfile lists the same ones."""

from collections.abc import Collection, Mapping

from models.states import Stage
from pipeline.core.settings.load import Settings
from pipeline.core.settings.sources import KINDS

#: What it takes to bring a stored mail to its end, by name, with the arguments of `postroom` that start each.
CORE: Mapping[str, tuple[str, ...]] = {
    **{stage.value: ("worker", stage.value) for stage in Stage},
    "sweeper": ("sweeper",),
}


def sources(settings: Settings) -> Mapping[str, tuple[str, ...]]:
    """One for each kind of mail source that is configured."""
    return {kind: ("listen", kind) for kind in KINDS if getattr(settings, kind)}


def lacks_clerk(listening: Collection[str], settings: Settings) -> bool:
    """A fleet may do without a console and without notices, but either needs a clerk."""
    tells = "sweeper" in listening and any(each.takes_notices for each in settings.subscribers.values())
    return ("web" in listening or tells) and "clerk" not in listening


def wanted(settings: Settings) -> Mapping[str, tuple[str, ...]]:
    """What `up` runs with these settings."""
    return {**CORE, **sources(settings), "web": ("web",), "clerk": ("clerk",), "flower": ("flower",)}
