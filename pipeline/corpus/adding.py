"""Makes captures of local files. The files themselves are only read, and nothing is fetched."""

import posixpath
import re
from dataclasses import replace
from pathlib import Path

from pipeline.corpus.captures.capture import ASSET
from pipeline.corpus.captures.markdown import Markdown, decode
from pipeline.corpus.captures.values import dict_in
from pipeline.corpus.errors import Refused
from pipeline.corpus.filing.moving import free_paths, pointing_to
from pipeline.corpus.storage.audit import Action, Entry
from pipeline.corpus.storage.edits import Edit, keep
from pipeline.corpus.storage.folder import INBOX, digest_of, is_markdown
from pipeline.corpus.storage.journal import Journal
from pipeline.mail.body.html import Typesetter
from pipeline.mail.body.markup import tokens
from pipeline.review.triage.suggestion import Provenance

_HEADING = re.compile(r"\A\s*#+ +(.+)")


def add(journal: Journal, source: Path, by: str, *, title: str | None = None, url: str | None = None) -> Entry:
    folder = journal.folder
    markdown, asset = _convert(source, source.read_bytes())
    known = markdown.values
    filled: dict[str, object] = {}
    if title or not known.get("title"):
        filled["title"] = title or _title_of(source, markdown)
    if url:
        filled["exact_url"] = url
    for key, value in {"captured_at": journal.now, "inbox_status": "pending"}.items():
        if not known.get(key):
            filled[key] = value
    markdown = markdown.with_values(**filled)
    names = [f"{source.stem}.md", *([asset.name] if asset else [])]
    path, *assets = free_paths(folder, [f"{INBOX}/{name.lstrip('.')}" for name in names])
    edits = []
    if asset:
        data, name = asset.read_bytes(), posixpath.basename(assets[0])
        edits.append(Edit(assets[0], None, keep(folder, data)))
        described = {ASSET: {"path": name, "sha256": digest_of(data)}}
        markdown = pointing_to(markdown, name) if known.get(ASSET) else markdown.with_values(**described)
    edits.append(Edit(path, None, keep(folder, markdown.to_bytes())))
    title = str(markdown.values["title"])
    return journal.commit(
        journal.entry(
            Action.ADD, path, by=by, provenance=Provenance.PERSON, title=title, now_at=(path,), edits=tuple(edits)
        )
    )


def _convert(source: Path, data: bytes) -> tuple[Markdown, Path | None]:
    """The capture, and the file that becomes its asset."""
    kind = source.suffix.lower()
    if kind in (".html", ".htm"):
        return _from_page(data), source
    if kind != ".txt" and not is_markdown(source.name):
        return Markdown(), source
    text = decode(data)[0].removeprefix("\ufeff")
    if kind == ".txt" or not text.lstrip().startswith("---"):
        return Markdown(body=text), None
    markdown = Markdown.parse(data)
    value = markdown.values.get(ASSET)
    if not isinstance(written := value if isinstance(value, str) else dict_in(value).get("path"), str):
        return markdown, None
    asset = (source.parent / written.replace("\\", "/").replace("\0", "")).resolve()
    # Front matter is a stranger's text, and must not be able to pull in any file on the machine.
    if not asset.is_relative_to(source.parent.resolve()) or not asset.is_file() or is_markdown(asset.name):
        raise Refused(f"its asset {written} is not a file in or under its own folder")
    return markdown, asset


def _from_page(data: bytes) -> Markdown:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(decode(data)[0].removeprefix("\ufeff"))
    title, link = page.css_first("title"), page.css_first("link[rel=canonical]")
    markdown = Markdown().with_values(
        title=(" ".join(title.text().split()) or None) if title else None,
        exact_url=link.attributes.get("href") if link else None,
    )
    page.strip_tags(["script", "style", "template", "noscript", "nav", "svg"])
    main = page.css_first("main") or page.body
    shown = Typesetter("")
    for token in tokens((main and main.html) or ""):
        shown.read(token)
    text = shown.take().replace("\n", "\n\n").replace("<", "&lt;").replace("![", "!\\[")
    return replace(markdown, body=f"\n{text}\n")


def _title_of(source: Path, markdown: Markdown) -> str:
    heading = _HEADING.match(markdown.body)
    return heading[1].strip() if heading else " ".join(re.split(r"[\s_-]+", source.stem)).strip() or source.name
