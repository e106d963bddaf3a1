"""Finds the handlers: those of the shipped packs, those in the user's folders, and those of installed packages."""

import hashlib
import importlib
import importlib.util
import inspect
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from types import MappingProxyType, ModuleType

from handlers.kit import Handler
from handlers.kit.checking import check_handler
from pipeline.core.errors import SetupError
from pipeline.core.settings.load import Settings
from pipeline.core.settings.packs import DEFAULT_PACKS, OWN, SHIPPED, pack_of_folder, shipped_packs
from pipeline.documents.declared import DocumentTypes

ENTRY_POINT_GROUP = "postroom.handlers"

#: The handlers of each pack, by its name.
Packs = Mapping[str, Sequence[Handler]]


def packs_for(settings: Settings) -> Packs:
    packs = load_packs(settings.folders_of_handlers(), settings.packs)
    DocumentTypes(by_category(packs).values()).check(settings.documents)
    for handler in by_category(packs).values():
        handler.tolerances = settings.matching.tolerances
    return packs


def load_handlers(folders: Sequence[Path], shipped: Sequence[str] = DEFAULT_PACKS) -> Mapping[str, Handler]:
    return by_category(load_packs(folders, shipped))


def by_category(packs: Packs) -> Mapping[str, Handler]:
    return MappingProxyType({handler.category: handler for handlers in packs.values() for handler in handlers})


def categories_of(packs: Packs, bound: Sequence[str] | None) -> frozenset[str] | None:
    """Those that may read a source's mail, if it is bound. With no pack named, they are the user's own."""
    if bound is None:
        return None
    names = bound or packs.keys() - set(shipped_packs())
    return frozenset(handler.category for name in names for handler in packs.get(name, ()))


def load_packs(folders: Sequence[Path], shipped: Sequence[str]) -> Packs:
    found: dict[str, list[Handler]] = {}
    owners: dict[tuple[str, str], str] = {}
    for pack, origin, load in _sources(folders, shipped):
        for handler in _handlers_in(origin, load):
            claims = [("category", handler.category)]
            claims += [("action", action.name) for action in handler.actions]
            claims += [("template", template) for template in handler.templates]
            for claim in claims:
                if claim in owners:
                    raise SetupError(
                        f"The {claim[0]} {claim[1]!r} is declared twice: in {owners[claim]} and in {origin}"
                    )
                owners[claim] = origin
            found.setdefault(pack, []).append(handler)
    return MappingProxyType(found)


def _sources(folders: Sequence[Path], shipped: Sequence[str]) -> Iterator[tuple[str, str, Callable[[], object]]]:
    for pack in shipped:
        for path in _files(SHIPPED / pack):
            yield pack, str(path), partial(importlib.import_module, f"{SHIPPED.name}.{pack}.{path.stem}")
    for folder, named in {folder.resolve(): folder for folder in folders}.items():
        if not folder.is_dir():
            raise SetupError(f"The handler folder {folder} does not exist")
        for path in _files(folder):
            yield pack_of_folder(named), str(path), partial(_import_file, path)
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        yield OWN, f"the entry point {entry.name} ({entry.value})", entry.load


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.py") if not path.name.startswith(("_", ".", "test_", "conftest")))


def _import_file(path: Path) -> ModuleType:
    # A name of its own keeps a user's `email.py` from shadowing anything.
    name = f"postroom_handler_{path.stem}_{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise ImportError("it is not a Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _handlers_in(origin: str, load: Callable[[], object]) -> list[Handler]:
    try:
        found = [kind() for kind in _classes(load())]
        for handler in found:
            check_handler(handler)
    except Exception as error:  # A user's file can raise anything as it is imported.
        raise SetupError(f"The handler in {origin} cannot be loaded: {type(error).__name__}: {error}") from error
    if not found:
        raise SetupError(f"{origin} declares no handler: it needs a subclass of Handler that has a category")
    return found


def _classes(loaded: object) -> list[type[Handler]]:
    members = [loaded]
    if isinstance(loaded, ModuleType):
        members = [
            kind for _, kind in inspect.getmembers(loaded, inspect.isclass) if kind.__module__ == loaded.__name__
        ]
    return [
        kind
        for kind in dict.fromkeys(members)
        if isinstance(kind, type) and issubclass(kind, Handler) and hasattr(kind, "category")
    ]
