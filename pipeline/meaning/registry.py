"""Finds the handlers: the built-in ones, those in the user's folders, and those that installed packages offer."""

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

import handlers
from handlers.kit import Handler
from handlers.kit.checking import check_handler
from pipeline.core.errors import SetupError

ENTRY_POINT_GROUP = "postroom.handlers"


def load_handlers(folders: Sequence[Path]) -> Mapping[str, Handler]:
    """Every handler, by its category."""
    found: dict[str, Handler] = {}
    owners: dict[tuple[str, str], str] = {}
    for origin, load in _sources(folders):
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
            found[handler.category] = handler
    return MappingProxyType(found)


def is_built_in(handler: Handler) -> bool:
    return type(handler).__module__.startswith(f"{handlers.__name__}.")


def _sources(folders: Sequence[Path]) -> Iterator[tuple[str, Callable[[], object]]]:
    for path in _files(Path(handlers.__file__).parent / "procurement"):
        yield str(path), partial(importlib.import_module, f"{handlers.__name__}.procurement.{path.stem}")
    for folder in dict.fromkeys(folder.resolve() for folder in folders):
        if not folder.is_dir():
            raise SetupError(f"The handler folder {folder} does not exist")
        for path in _files(folder):
            yield str(path), partial(_import_file, path)
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        yield f"the entry point {entry.name} ({entry.value})", entry.load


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
            # Tests check the built-in phrases, so only a process that reads mail pays for parsing them.
            check_handler(handler, phrases=not is_built_in(handler))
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
