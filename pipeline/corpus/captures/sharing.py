"""Which captures use an asset, wherever they lie and whether or not they can be read."""

import posixpath
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from unicodedata import normalize
from urllib.parse import unquote

from pipeline.corpus.captures.capture import ASSET, LARGEST_BYTES, read_capture
from pipeline.corpus.errors import Refused
from pipeline.corpus.storage.folder import CorpusFolder, is_in, is_markdown


class AssetUsers:
    """It reads the whole corpus once, so it serves one batch."""

    def __init__(self, folder: CorpusFolder) -> None:
        self._folder = folder
        self._users: dict[str, list[str]] = defaultdict(list)
        #: The text of each capture that names an asset in a way that cannot be followed.
        self._unclear: dict[str, str] = {}
        below = (path for top in folder.folders() for path, _ in folder.walk(top))
        for path in filter(is_markdown, [*(each.name for each in folder.root.iterdir()), *below]):
            self._note(path)

    def is_used(self, asset: str, *, besides: Collection[str]) -> bool:
        top, name = asset.split("/")[0], _folded(posixpath.basename(asset))
        near = {path: text for path, text in self._unclear.items() if is_in(path, top) or _folded(top) in text}
        users = [*self._users[asset], *(path for path, text in near.items() if name in text)]
        return any(path not in besides and self._folder.exists(path) for path in users)

    def _note(self, path: str) -> None:
        text = ""
        with suppress(Refused, OSError):
            with self._folder.open(path) as file:
                data = file.read(LARGEST_BYTES)
            text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8", "replace")
            if ASSET in text and (capture := read_capture(self._folder, path)).markdown.values.get(ASSET):
                if capture.asset and capture.asset.path:
                    self._users[capture.asset.path].append(path)
                return
        if ASSET in text:
            self._unclear[path] = _folded(f"{text}\n{unquote(text)}")
        self._users[f"{posixpath.splitext(path)[0]}.pdf"].append(path)


def _folded(text: str) -> str:
    return normalize("NFC", text).casefold()
