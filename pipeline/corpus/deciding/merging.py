"""A merge notes the copy in the original's front matter. The copy is set aside whole, and never purged."""

from pipeline.corpus.captures.capture import Capture, read_capture
from pipeline.corpus.captures.values import list_in
from pipeline.corpus.deciding.moving import rewrite
from pipeline.corpus.errors import Refused
from pipeline.corpus.storage.audit import standing
from pipeline.corpus.storage.edits import Edit
from pipeline.corpus.storage.folder import INBOX, Folder, is_in, is_markdown, shelf_of
from pipeline.corpus.storage.journal import Journal


def find_original(journal: Journal, copy: Capture, path: str) -> str:
    """The original may have been filed since the suggestion was made."""
    if journal.folder.digest(path) is None:
        moves = (entry for entry in reversed(standing(journal.entries)) if entry.path == path and entry.now_at)
        path = next((entry.now_at[0] for entry in moves), path)
    if path == copy.path or not (shelf_of(path) or is_in(path, INBOX)) or journal.folder.digest(path) is None:
        raise Refused(f"{copy.path}: {path} is not another file that is filed or in the inbox")
    return path


def note_merge(folder: Folder, path: str, copy: Capture, kept_at: str) -> list[Edit]:
    if not is_markdown(path):
        return []
    original = read_capture(folder, path)
    about = {"path": kept_at, "title": copy.title, "exact_url": copy.url, "captured_at": copy.time("captured_at")}
    copies = [*list_in(original.markdown.values.get("merged_from")), {key: each for key, each in about.items() if each}]
    lacking = {"exact_url": None if original.url else copy.url}
    if not original.text("published_at"):
        lacking["published_at"] = copy.text("published_at")
    markdown = original.markdown.with_values(**{key: each for key, each in lacking.items() if each}, merged_from=copies)
    return [rewrite(folder, original, markdown)]
