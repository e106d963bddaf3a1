import re
from pathlib import Path

import pytest

from ops.cli import postroom
from ops.starter import reference
from pipeline.core.settings.load import VARIABLES, load_settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def headings(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not heading or heading in headings(target)


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[2:] if f"docs/{page.name}" not in PAGES[0].read_text()] == []


def test_every_command_is_listed_and_every_listed_command_exists():
    named = set(re.findall(r"`(\w+)", (ROOT / "docs/commands.md").read_text()))
    assert postroom.commands.keys() - named == set()
    shown = {
        name
        for page in PAGES
        for name in re.findall(r"(?:`|^|bin/)postroom ([a-z]+)(?:`| -| +#| [A-Z]|$)", page.read_text(), re.MULTILINE)
    }
    assert shown - postroom.commands.keys() == set()


def test_the_page_of_settings_is_current_and_names_every_variable():
    page = (ROOT / "docs/settings.md").read_text()
    assert page == reference.page(), "run: make settings"
    assert [variable for variable in VARIABLES if f"`{variable}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_example_of_settings_loads(page, tmp_path):
    for example in re.findall(r"```toml\n(.*?)```", page.read_text(), re.DOTALL):
        (tmp_path / "postroom.toml").write_text(example)
        load_settings({"POSTROOM_HOME": str(tmp_path), "ANTHROPIC_API_KEY": "key", "GROQ_API_KEY": "key"})
