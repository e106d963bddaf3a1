"""Tells postroom's own changes to a capture from a person's, and carries a change from one version to another."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pipeline.corpus.captures import stamp
from pipeline.corpus.captures.markdown import Markdown
from pipeline.corpus.captures.values import list_in
from pipeline.corpus.errors import Refused
from pipeline.corpus.filing.merging import MERGED_INTO
from pipeline.corpus.storage.audit import Entry
from pipeline.corpus.storage.edits import KEPT, Edit
from pipeline.corpus.storage.folder import CorpusFolder, is_markdown


def kept(folder: CorpusFolder, digest: str | None) -> Markdown:
    if not folder.exists(f"{KEPT}/{digest}"):
        raise Refused(f"its earlier contents are no longer in {KEPT}")
    return Markdown.parse(folder.read(f"{KEPT}/{digest}"))


def is_same(folder: CorpusFolder, path: str, digest: str | None) -> bool:
    """Whether the file holds those contents. A suggestion, or where its original now lies, is nobody's work."""
    now = folder.digest(path)
    return now == digest or (
        now is not None and _bare(Markdown.parse(folder.read(path))) == _bare(kept(folder, digest))
    )


def trace(folder: CorpusFolder, edit: Edit, later: Sequence[Entry]) -> list[str]:
    """Where the later entries have left the file that the edit wrote. Raises `Refused` if a person has had a hand."""
    places = {edit.path: edit.after}
    for entry in later:
        for step in [each for each in entry.edits if each.path in places and each.before]:
            written = places.pop(step.path)
            if step.before != written and _bare(kept(folder, step.before)) != _bare(kept(folder, written)):
                raise Refused(f"{step.path} has been edited since")
            onward = (step.path,) if step.after else entry.now_at
            places |= {each.path: each.after for each in entry.edits if each.path in onward and is_markdown(each.path)}
    for path, digest in places.items():
        if not is_same(folder, path, digest):
            raise Refused(f"{path} has {'been edited since' if folder.exists(path) else 'gone'}")
    return list(places)


def carry(onto: Markdown, old: Markdown, new: Markdown) -> Markdown:
    """Makes in `onto` the change that leads from `old` to `new`. Where `onto` has changed the same key, it wins."""
    was, wanted, found = old.values, new.values, onto.values
    for key in dict.fromkeys([*was, *wanted]):
        if was.get(key) == wanted.get(key):
            continue
        if found.get(key) == was.get(key) and key == stamp.KEY:
            suggestion = stamp.read_stamp(wanted.get(key))
            onto = onto.with_values(**{key: suggestion and stamp.write_stamp(suggestion)})
        elif found.get(key) == was.get(key):
            onto = onto.with_values(**{key: wanted.get(key)})
        elif isinstance(found.get(key), list):
            onto = onto.with_values(**{key: _carry_list(found[key], list_in(was.get(key)), list_in(wanted.get(key)))})
    return replace(onto, body=new.body) if onto.body == old.body else onto


def _carry_list(onto: list[Any], old: list[Any], new: list[Any]) -> list[Any] | None:
    staying = [each for each in onto if each in new or each not in old]
    return [*staying, *(each for each in new if each not in old and each not in onto)] or None


def _bare(markdown: Markdown) -> bytes:
    return markdown.with_values(**{stamp.KEY: None, MERGED_INTO: None}).to_bytes()
