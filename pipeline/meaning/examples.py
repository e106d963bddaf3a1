"""The labelled mail that a folder of handlers brings."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from pipeline.core.errors import SetupError
from pipeline.meaning.outcome import Example


class _Line(BaseModel):
    label: str
    text: str
    subject: str = ""


def read_examples(folder: Path) -> list[Example]:
    found = []
    for path in sorted(folder.glob("examples/*.jsonl")):
        for number, line in enumerate(path.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines(), start=1):
            try:
                rows = [_Line.model_validate_json(line)] if line.strip() else []
            except ValidationError:
                raise SetupError(f"{path}, line {number}: expected a JSON object with a label and a text") from None
            found += [Example(row.subject, row.text, row.label) for row in rows]
    return found
