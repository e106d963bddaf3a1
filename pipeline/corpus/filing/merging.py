"""A merge notes the copy in the original's front matter. The copy is set aside whole, and never purged."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pipeline.corpus.captures.capture import LARGEST_BYTES, Capture, read_capture
from pipeline.corpus.captures.markdown import Markdown
from pipeline.corpus.captures.values import dict_in, list_in, text_in
from pipeline.corpus.errors import Refused
from pipeline.corpus.filing.moving import rewrite
from pipeline.corpus.storage.audit import standing
from pipeline.corpus.storage.edits import Edit
from pipeline.corpus.storage.folder import INBOX, MERGED, CorpusFolder, is_in, is_markdown, shelf_of
from pipeline.corpus.storage.journal import Journal

MERGED_FROM, MERGED_INTO = "merged_from", "merged_into"


def find_original(journal: Journal, copy: Capture, path: str) -> str:
    """The original may have been filed since the suggestion was made."""
    if journal.folder.digest(path) is None:
        moves = (entry for entry in reversed(standing(journal.entries)) if entry.path == path and entry.now_at)
        path = next((entry.now_at[0] for entry in moves), path)
    if path == copy.path or not (shelf_of(path) or is_in(path, INBOX)) or journal.folder.digest(path) is None:
        raise Refused(f"{copy.path}: {path} is not another file that is filed or in the inbox")
    return path


def note_merge(folder: CorpusFolder, path: str, copy: Capture, kept_at: str) -> list[Edit]:
    if not is_markdown(path):
        return []
    original = read_capture(folder, path)
    lacking = {"exact_url": None if original.url else copy.url}
    if not original.text("published_at"):
        lacking["published_at"] = copy.text("published_at")
    gave = {key: each for key, each in lacking.items() if each}
    about = {"path": kept_at, "title": copy.title, "exact_url": copy.url, "captured_at": copy.time("captured_at")}
    note = {key: each for key, each in {**about, "gave": gave}.items() if each}
    markdown = original.markdown.with_values(**gave, **{MERGED_FROM: [*_notes(original.markdown), note]})
    return [rewrite(folder, original, markdown)]


def forget_merge(folder: CorpusFolder, copy: Capture) -> list[Edit]:
    """Takes the copy, and what it gave, out of each capture that notes it, wherever that has been moved since."""
    edits = []
    for original in _originals(folder):
        notes = _notes(original.markdown)
        if ours := [note for note in notes if dict_in(note).get("path") == copy.path]:
            given = [
                key for note in ours for key, each in dict_in(note.get("gave")).items() if original.text(key) == each
            ]
            others = [note for note in notes if note not in ours]
            markdown = original.markdown.with_values(**{**dict.fromkeys(given), MERGED_FROM: others or None})
            edits.append(rewrite(folder, original, markdown))
    return edits


def repoint_copies(folder: CorpusFolder, original: Markdown, path: str) -> list[Edit]:
    """Has the copies of an original that moves name its new path."""
    edits = []
    for kept_at in dict.fromkeys(text_in(dict_in(note).get("path")) for note in _notes(original)):
        with suppress(Refused, OSError):
            if is_in(kept_at, MERGED) and (copy := read_capture(folder, kept_at)).text(MERGED_INTO) not in ("", path):
                edits.append(rewrite(folder, copy, copy.markdown.with_values(**{MERGED_INTO: path})))
    return edits


def _notes(markdown: Markdown) -> list[Any]:
    return list_in(markdown.values.get(MERGED_FROM))


def _originals(folder: CorpusFolder) -> Iterator[Capture]:
    spellings = [MERGED_FROM.encode(encoding) for encoding in ("ascii", "utf-16-le")]
    for path in filter(is_markdown, (path for top in folder.folders() for path, _ in folder.walk(top))):
        with suppress(Refused, OSError):
            with folder.open(path) as file:
                data = file.read(LARGEST_BYTES)
            if any(spelling in data for spelling in spellings):
                yield read_capture(folder, path)
