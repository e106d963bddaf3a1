import ast
import re
import tomllib
from pathlib import Path

from pipeline.documents.purposes import Purpose
from pipeline.meaning.registry import load_handlers

ROOT = Path(__file__).parents[1]
ENGINE = ("pipeline", "workers", "ops", "models", "handlers/kit")
PACKS = [folder.parent.name for folder in ROOT.glob("handlers/*/__init__.py") if folder.parent.name != "kit"]


def shipped_types():
    return {spec.name for handler in load_handlers([], PACKS).values() for spec in handler.document_specs}


def test_the_engine_names_no_action_of_a_pack():
    actions = {spec.name for handler in load_handlers([], PACKS).values() for spec in handler.actions}
    assert "invoice.received" in actions
    files = [path for part in ENGINE for path in (ROOT / part).rglob("*") if path.suffix in (".py", ".html", ".js")]
    texts = {path: path.read_text("utf-8") for path in files if not path.is_relative_to(ROOT / "ops/demo")}
    assert [(path, name) for path, text in texts.items() for name in actions if name in text] == []


def names_in(path):
    """A module's strings, or a vocabulary's keys. "Invoice" may stand in a sentence or a phrase, as an English word."""
    source = path.read_text("utf-8")
    if path.suffix == ".toml":
        return [key for table in tomllib.loads(source).values() for key in table]
    constants = (node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
    return [value for value in constants if isinstance(value, str)]


def test_the_pipeline_names_no_type_of_document_of_a_pack():
    types = shipped_types()
    assert {"invoice", "purchase_order"} <= types
    named = re.compile("|".join(rf"\b{type}\b" if "_" in type else rf"(?:^|\w:){type}$" for type in types))
    files = [*ROOT.glob("pipeline/**/*.py"), *ROOT.glob("pipeline/documents/**/*.toml")]
    assert [(path, name) for path in files for name in names_in(path) if named.search(name)] == []


def test_each_purpose_is_that_of_a_declared_type():
    types = shipped_types()
    assert all(purpose.types and set(purpose.types) <= types for purpose in Purpose)
