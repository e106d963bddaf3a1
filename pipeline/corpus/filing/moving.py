"""Plans the move of a capture with its asset, to names that are free."""

import posixpath
import stat
from collections.abc import Sequence
from itertools import count

from pipeline.corpus.captures.capture import ASSET, Capture
from pipeline.corpus.captures.markdown import Markdown
from pipeline.corpus.captures.sharing import AssetUsers
from pipeline.corpus.errors import Refused
from pipeline.corpus.storage.edits import Edit, keep
from pipeline.corpus.storage.folder import CorpusFolder, is_in


def free_paths(folder: CorpusFolder, paths: Sequence[str]) -> list[str]:
    """All get the same number, so that a capture and its PDF still look like a pair."""
    for number in count(1):
        suffix = f"-{number}" if number > 1 else ""
        numbered = [stem + suffix + extension for stem, extension in map(posixpath.splitext, paths)]
        # A capture must not come to lie beside a stranger's PDF of its own name, which it would take for its asset.
        if not any(map(folder.exists, [*numbered, f"{posixpath.splitext(numbered[0])[0]}.pdf"])):
            break
    return numbered


def rewrite(folder: CorpusFolder, capture: Capture, markdown: Markdown) -> Edit:
    return Edit(capture.path, capture.version, keep(folder, markdown.to_bytes(), capture.mode), capture.mode)


def pointing_to(markdown: Markdown, asset: str) -> Markdown:
    value = markdown.values.get(ASSET)
    if isinstance(value, dict) and isinstance(value.get("path"), str):
        return markdown if posixpath.normpath(value["path"]) == asset else markdown.with_inner(ASSET, "path", asset)
    return markdown.with_values(**{ASSET: asset}) if isinstance(value, str) and value != asset else markdown


class Mover:
    """For one batch."""

    def __init__(self, folder: CorpusFolder) -> None:
        self._folder = folder
        self._users: AssetUsers | None = None

    def plan(self, capture: Capture, markdown: Markdown, places: Sequence[str]) -> tuple[list[Edit], list[str]]:
        """The edits, and the capture's new paths."""
        folder, asset = self._folder, capture.asset.path if capture.asset else None
        edits, paths = [Edit(capture.path, capture.version, None, capture.mode)], []
        digest, mode, relative = None, None, []
        if asset:
            digest, mode = folder.digest(asset), stat.S_IMODE(folder.locate(asset).stat().st_mode)
            if digest is None:
                raise Refused(f"{capture.path}: its asset has gone")
            edits.append(Edit(asset, digest, digest if self._is_shared(capture, asset) else None, mode))
            home = posixpath.dirname(capture.path)
            relative = [asset.removeprefix(f"{home}/") if is_in(asset, home) else posixpath.basename(asset)]
        for place in places:
            wanted = [f"{place}/{name}" for name in (posixpath.basename(capture.path), *relative)]
            path, *assets = free_paths(folder, wanted)
            moved = pointing_to(markdown, assets[0].removeprefix(f"{place}/")) if assets else markdown
            edits += [Edit(each, None, digest, mode) for each in assets]
            edits.append(Edit(path, None, keep(folder, moved.to_bytes(), capture.mode), capture.mode))
            paths.append(path)
        return edits, paths

    def _is_shared(self, capture: Capture, asset: str) -> bool:
        """An asset that is filed elsewhere, or that another capture uses too, is copied and not moved."""
        if not is_in(asset, capture.path.split("/")[0]):
            return True
        self._users = self._users or AssetUsers(self._folder)
        return self._users.is_used(asset, besides=[capture.path])
