"""Finds the corpus and the files that a command names."""

import getpass
import re
from pathlib import Path

from pipeline.core.errors import SetupError
from pipeline.core.settings.load import load_settings
from pipeline.corpus.api import Corpus
from pipeline.corpus.storage.folder import DISCARDED, INBOX, MERGED


def open_corpus(where: str, roster: Path | None) -> Corpus:
    settings, root = load_settings(), Path(where)
    for name, each in settings.corpora.items():
        folder, its_roster = each.paths(settings.home)
        if folder.resolve() == root.resolve() or (name == where and not (root / INBOX).is_dir()):
            return Corpus(folder, roster or its_roster, validation=settings.validation)
    return Corpus(root, roster, validation=settings.validation)


def path_in(corpus: Corpus, given: str, *, set_aside: bool = False) -> str:
    """A capture may be named by its path in the corpus, by its path from here, or by its name alone."""
    here = Path(given).parent.resolve() / Path(given).name
    spellings = [given, *(f"{place}/{given}" for place in ((DISCARDED, MERGED) if set_aside else (INBOX,)))]
    if here.is_relative_to(corpus.folder.root):
        spellings.insert(0, here.relative_to(corpus.folder.root).as_posix())
    return next(filter(corpus.folder.exists, spellings), given if "/" in given else spellings[-1])


def local_file(given: str) -> Path:
    if re.match(r"[A-Za-z][\w+.-]+://", given):
        raise SetupError(f"{given} is a URL, and nothing is fetched. Save the page, and add the file with --url")
    if not Path(given).is_file():
        raise SetupError(f"{given} is not a file")
    return Path(given)


def user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"
