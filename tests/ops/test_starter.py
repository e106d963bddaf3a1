import re
import stat
import tomllib

import pytest
from click.testing import CliRunner
from pydantic import BaseModel

from ops import starter
from ops.cli import postroom
from pipeline.core.errors import SetupError
from pipeline.core.settings.load import Settings, load_settings


def defaults(section=Settings, prefix=""):
    for name, field in section.model_fields.items():
        if not field.is_required():
            yield prefix + name, (default := field.get_default(call_default_factory=True))
            if isinstance(default, BaseModel):
                yield from defaults(type(default), f"{prefix}{name}.")


def loaded(home, text):
    (home / "postroom.toml").write_text(text)
    return load_settings({"POSTROOM_HOME": str(home)})


def switched_on(text):
    return re.sub(r"(?m)^#(?=\S)", "", text)


def test_init_writes_a_private_file_that_changes_nothing_and_never_overwrites(tmp_path):
    environment, file = {"POSTROOM_HOME": str(tmp_path / "new")}, tmp_path / "new" / "postroom.toml"
    plain = load_settings(environment)
    assert str(file) in CliRunner().invoke(postroom, ["init"], env=environment).output
    assert (load_settings(environment), stat.S_IMODE(file.stat().st_mode)) == (plain, 0o600)
    file.write_text("mine, and not even TOML")
    with pytest.raises(SetupError, match="left alone"):
        CliRunner().invoke(postroom, ["init"], env=environment, catch_exceptions=False)
    assert file.read_text() == "mine, and not even TOML"


def test_every_line_loads_once_its_mark_is_removed(tmp_path):
    settings = loaded(tmp_path, switched_on(starter.text()))
    assert {each.kind for each in settings.subscribers.values()} == {"webhook", "celery", "folder", "apprise"}


def test_the_values_that_are_not_marked_as_examples_are_the_defaults(tmp_path):
    lines = [line for line in starter.text().splitlines() if "# an example" not in line]
    paragraphs = [part for part in "\n".join(lines).split("\n\n") if not re.search(r"(?m)^#\[", part)]
    assert loaded(tmp_path, switched_on("\n\n".join(paragraphs))) == loaded(tmp_path, "")


def test_it_shows_every_setting_and_speaks_of_no_other():
    known, guide, text = dict(defaults()), starter.read_guide(), starter.text()
    assert {*guide["notes"], *guide["examples"], *guide["tables"], *guide["first"]} <= known.keys()
    shown = tomllib.loads(switched_on(text))
    for name, default in known.items():
        *tables, key = name.split(".")
        table = shown
        for each in tables:
            table = table[each]
        assert key in table or (default is None and f"# {key} is not set." in text), name
