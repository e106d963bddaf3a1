"""The `[corpora.NAME]` tables: the Markdown inboxes that the console shows."""

from pathlib import Path
from typing import Annotated

from pydantic import StringConstraints

from pipeline.core.settings.section import Section

#: It appears in the console's addresses.
CorpusName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")]


class CorpusSettings(Section):
    folder: Path
    roster: Path | None = None
    #: Shown in place of the name.
    title: str | None = None

    def paths(self, home: Path) -> tuple[Path, Path | None]:
        """The folder and the roster. Relative paths start from the home."""
        return home / self.folder.expanduser(), self.roster and home / self.roster.expanduser()
