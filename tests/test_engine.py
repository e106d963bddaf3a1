from pathlib import Path

from pipeline.meaning.registry import load_handlers

ROOT = Path(__file__).parents[1]
ENGINE = ("pipeline", "workers", "ops", "models", "handlers/kit")


def test_the_engine_names_no_action_of_a_pack():
    packs = [folder.parent.name for folder in ROOT.glob("handlers/*/__init__.py") if folder.parent.name != "kit"]
    actions = {spec.name for handler in load_handlers([], packs).values() for spec in handler.actions}
    assert "invoice.received" in actions
    files = [path for part in ENGINE for path in (ROOT / part).rglob("*") if path.suffix in (".py", ".html", ".js")]
    texts = {path: path.read_text("utf-8") for path in files if not path.is_relative_to(ROOT / "ops/demo")}
    assert [(path, name) for path, text in texts.items() for name in actions if name in text] == []
