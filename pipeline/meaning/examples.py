"""The labelled mail that handlers and their folders bring."""

import re
from collections.abc import Collection
from datetime import date
from pathlib import Path

from pydantic import BaseModel, ValidationError

from handlers.kit import Document, Handler, Mail
from handlers.kit.checking import BULK, NOTHING, UNCLEAR, has_code
from pipeline.core.errors import SetupError
from pipeline.meaning.fitted import fitted_for, folder_of


class Labelled(BaseModel):
    """A line of `examples/*.jsonl`, `calibration/*.jsonl` or `evaluation/*.jsonl`."""

    label: str
    text: str
    subject: str = ""
    #: The kind of mail of ours that it answers, and its attachments' names.
    template: str | None = None
    files: tuple[str, ...] = ()
    #: The words of `text` that decide its label.
    quote: str = ""
    #: The actions that its words suggest, wrongly.
    lures: tuple[str, ...] = ()
    #: The actions that it does state, where it is `unsure` for having several.
    states: tuple[str, ...] = ()

    @property
    def mail(self) -> Mail:
        documents = tuple(Document(name, name, "application/octet-stream") for name in self.files)
        return Mail(self.subject, self.text, date.min, template=self.template, documents=documents)


def examples_for(handlers: Collection[Handler]) -> dict[str, list[str]]:
    """The texts of each label, for handlers with no fitted weights. A folder may also show what is no news."""
    unfitted = [handler for handler in handlers if not fitted_for(handler)]
    filed: dict[str, list[str]] = {}
    no_news: dict[Path | None, list[Labelled]] = {}
    for folder in dict.fromkeys(filter(None, map(folder_of, unfitted))):
        specs = (spec for handler in handlers if folder_of(handler) == folder for spec in handler.actions)
        labels = {NOTHING, UNCLEAR, BULK, *(spec.name for spec in specs)}
        for example in read_examples(folder):
            if example.label not in labels:
                raise SetupError(
                    f"{folder / 'examples'} has the label {example.label!r}, which no handler there declares"
                )
            if example.label in (NOTHING, UNCLEAR, BULK):
                no_news.setdefault(folder, []).append(example)
            else:
                filed.setdefault(example.label, []).append(example.text or example.subject)
    found = {}
    for handler in unfitted:
        for spec in handler.actions:
            texts = dict.fromkeys((*spec.examples, *filed.get(spec.name, ())))
            if texts or not (has_code(handler) or spec.cues or spec.documents):
                found[spec.name] = [spec.meaning or re.sub("[._]", " ", spec.name), *texts]
    # What is no news to one pack may be another's whole business.
    for read in dict.fromkeys(folder_of(one) for one in unfitted if any(spec.name in found for spec in one.actions)):
        for example in no_news.get(read, ()):
            found.setdefault(example.label, []).append(example.text or example.subject)
    return found


def read_examples(folder: Path, kind: str = "examples", pattern: str = "*") -> list[Labelled]:
    found = []
    for path in sorted(folder.glob(f"{kind}/{pattern}.jsonl")):
        for number, line in enumerate(path.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines(), start=1):
            try:
                found += [Labelled.model_validate_json(line)] if line.strip() else []
            except ValidationError:
                raise SetupError(f"{path}, line {number}: expected a JSON object with a label and a text") from None
    return found
