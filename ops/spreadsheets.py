"""Tables as CSV and as a workbook. Whatever a sender wrote stays text: no cell is ever a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import chain
from typing import Any, BinaryIO

from handlers.kit.payloads import in_words
from ops.words import pairs

Json = Mapping[str, Any]

ITEM = ("id", "received_at", "source", "from", "subject", "state", "disposition", "reason", "category", "confidence")
RESULT = (*ITEM, "anchor", "actions", "proposed", "documents", "sent_at", "decided_by", "reviews")
PAYLOAD = ("number", "total", "currency", "due_date")
ACTION = ("item", "standing", "event", "name", "anchor", *PAYLOAD, "other", "sent_at", "decided_by")
FIELDS = ("number", "issue_date", "due_date", "currency", "net", "tax", "total", "iban", "order_reference")
DOCUMENT = ("item", "processing_key", "filename", "state", "reason", "type", *FIELDS, "form", "other")
LINE = ("item", "processing_key", "description", "quantity", "unit_price", "amount", "other")
NUMBERS = frozenset({"total", "net", "tax", "quantity", "unit_price", "amount"})

LONGEST_CELL = 32_767
_FORMULA = re.compile(r"[\s\ufeff]*[=+\-@＝＋－＠]|[\t\r\n]")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_DECIMAL = re.compile(r"-?\d{1,13}(\.\d+)?")


def write_csv(results: Iterable[Json], out: BinaryIO) -> None:
    write_table("csv", "Results", RESULT, ([row[name] for name in RESULT] for row in map(_summary, results)), out)


def write_xlsx(results: Iterable[Json], out: BinaryIO) -> None:
    layout = {"Results": RESULT, "Actions": ACTION, "Documents": DOCUMENT, "Lines": LINE}

    def typed(name: str, value: object) -> object:
        return Decimal(value) if name in NUMBERS and isinstance(value, str) and _DECIMAL.fullmatch(value) else value

    found = (each for result in results for each in _rows(result))
    _workbook(layout, ((title, [typed(name, row.get(name)) for name in layout[title]]) for title, row in found), out)


def write_table(form: str, title: str, names: Sequence[str], rows: Iterable[Iterable[object]], out: BinaryIO) -> None:
    """As `xlsx`, or as `csv` with a byte order mark, without which Excel does not read UTF-8."""
    if form == "xlsx":
        _workbook({title: names}, ((title, row) for row in rows), out)
        return
    text = io.TextIOWrapper(out, "utf-8-sig", newline="")
    # Quotes on every cell, or a spreadsheet that splits at semicolons could find a formula after one.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(_defused, row) for row in chain([names], rows))
    text.flush()
    text.detach()


def _workbook(layout: Mapping[str, Sequence[str]], rows: Iterable[tuple[str, Iterable[object]]], out: BinaryIO) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheets = {title: book.create_sheet(title) for title in layout}

    def cell(title: str, value: object) -> object:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheets[title], _NOT_XML.sub(" ", value)[:LONGEST_CELL])
        text.data_type = "s"
        return text

    for title, names in layout.items():
        sheets[title].freeze_panes = "A2"
        for place, name in enumerate(names, 1):
            sheets[title].column_dimensions[get_column_letter(place)].width = 12 if name in NUMBERS else 26
    for title, row in chain(layout.items(), rows):
        sheets[title].append([cell(title, value) for value in row])
    whole = io.BytesIO()
    book.save(whole)
    out.write(whole.getbuffer())


def _rows(result: Json) -> Iterator[tuple[str, Json]]:
    yield "Results", _summary(result)
    item = {"item": result["id"]}
    for standing, key in (("published", "actions"), ("proposed", "proposed")):
        for action in result[key]:
            other = _others(action["payload"], PAYLOAD)
            own = {"standing": standing, "event": action.get("id"), "name": action["name"], "other": other}
            own |= {"sent_at": result["sent_at"], "decided_by": action.get("decided_by")}
            own |= {"standing": "corrected"} if action.get("superseded_by") else {}
            yield (
                "Actions",
                {
                    **{name: in_words(value) for name, value in action["payload"].items()},
                    **item,
                    **own,
                    "anchor": _reference(action),
                },
            )
    for document in result["documents"]:
        other = _others(document["fields"], (*FIELDS, "lines"))
        yield "Documents", {**document["fields"], **document, **item, "other": other}
        for line in document["fields"].get("lines", ()):
            yield "Lines", {**line, **item, "processing_key": document["processing_key"], "other": _others(line, LINE)}


def _others(values: Json, shown: Sequence[str]) -> str:
    """The values that have no column of their own."""
    return pairs({name: value for name, value in values.items() if name not in shown or name == "other"})


def _summary(result: Json) -> Json:
    documents = (f"{each['filename'] or 'unnamed'} ({each['type'] or each['state']})" for each in result["documents"])
    return {
        **result,
        "anchor": _reference(result),
        "actions": " | ".join(map(_sentence, result["actions"])),
        "proposed": " | ".join(map(_sentence, result["proposed"])),
        "documents": " | ".join(documents),
        "reviews": " | ".join(map(_review, result["reviews"])),
    }


def _review(review: Json) -> str:
    remark = "in bulk" if review["bulk"] else {True: "agreed", False: "disagreed", None: "not judged"}[review["agreed"]]
    return f"{review['kind']} by {review['by']} ({remark})"


def _reference(holder: Json) -> str | None:
    return str(holder["anchor"]["reference"]) if holder["anchor"] else None


def _sentence(action: Json) -> str:
    said = f"{action['name']} on {_reference(action)}: {pairs(action['payload'])}".removesuffix(": ")
    return f"{said} (corrected since)" if action.get("superseded_by") else said


def _defused(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
