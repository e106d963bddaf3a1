"""Takes the values out of an e-invoice's XML, as they are written."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from xml.etree.ElementTree import Element, ParseError, fromstring

from pipeline.einvoice.syntaxes import ROOTS, SELF_BILLED, TYPE_CODES, UBL, Paths, Syntax

_TYPES = {code: type for type, codes in TYPE_CODES.items() for code in codes.split()}
# Each kind of UBL document has its own name for the block of totals.
_TOTALS = re.compile(r"^(?:Legal|Anticipated|Quoted)(?=MonetaryTotal$)")


@dataclass(frozen=True)
class EInvoice:
    syntax: str
    type: str
    #: The type code, if it is one that we do not know.
    unknown_code: str | None
    self_billed: bool
    fields: Mapping[str, str]
    lines: tuple[Mapping[str, str], ...]
    accounts: tuple[str, ...]


def find_einvoices(texts: Iterable[str]) -> list[EInvoice]:
    """Those of these XML texts that are e-invoices."""
    return [_read(root, *ROOTS[root.tag]) for text in texts if (root := _root_of(text)) is not None]


def _root_of(text: str) -> Element | None:
    if "<!ENTITY" in text:
        return None
    try:
        root = fromstring(text)
    except (ParseError, ValueError):
        return None
    # A Peppol access point may leave its envelope on.
    for candidate in (root, *root) if root.tag.endswith("}StandardBusinessDocument") else (root,):
        namespace, _, name = candidate.tag.rpartition("}")
        if name in ROOTS and (ROOTS[name][0] is not UBL or ":ubl:" in namespace):
            for element in candidate.iter():
                element.tag = _TOTALS.sub("", element.tag.rpartition("}")[2])
            return candidate
    return None


def _read(root: Element, syntax: Syntax, usual_type: str) -> EInvoice:
    fields = _values(root, syntax.fields)
    code = fields.pop("type_code", None)
    # The tax may be given again in the currency in which it is accounted for.
    taxes = [tax for path in syntax.taxes for tax in root.iterfind(path) if _text(tax)]
    if own := [tax for tax in taxes if tax.get("currencyID") in (None, fields.get("currency"))]:
        fields["tax"] = _text(own[0])
    lines = [_values(line, syntax.line_fields) for path in syntax.lines for line in root.iterfind(path)]
    accounts = [_text(account) for path in syntax.accounts for account in root.iterfind(path)]
    return EInvoice(
        syntax=syntax.name,
        type=_TYPES.get(code or "", usual_type) if usual_type == "invoice" else usual_type,
        unknown_code=None if code in _TYPES else code,
        self_billed=code in SELF_BILLED,
        fields=fields,
        # A group's line repeats the sum of those under it.
        lines=tuple(line for line in lines if line.pop("role", "") not in ("GROUP", "INFORMATION") and line),
        accounts=tuple(dict.fromkeys(filter(None, accounts))),
    )


def _values(parent: Element, paths: Paths) -> dict[str, str]:
    found = {}
    for name, choices in paths.items():
        if text := next(
            (text for path in choices for element in parent.iterfind(path) if (text := _text(element))), ""
        ):
            found[name] = text
    return found


def _text(element: Element) -> str:
    return " ".join((element.text or "").split())
