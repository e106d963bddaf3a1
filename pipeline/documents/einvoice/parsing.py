"""Takes the values out of an e-invoice's XML, as they are written."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from xml.etree.ElementTree import Element, ParseError, fromstring

from pipeline.documents.einvoice import codes
from pipeline.documents.einvoice.syntaxes import ROOTS, UBL, Paths, Syntax
from pipeline.documents.purposes import Purpose

# Each kind of UBL document has its own name for the block of totals.
_TOTALS = re.compile(r"^(?:Legal|Anticipated|Quoted)(?=MonetaryTotal$)")


@dataclass(frozen=True)
class EInvoice:
    syntax: str
    type: str
    #: Why the type is not sure, as words that follow "XML".
    doubt: str | None
    self_billed: bool
    #: Whether it takes the place of an earlier invoice.
    corrective: bool
    fields: Mapping[str, str]
    lines: tuple[Mapping[str, str], ...]
    accounts: tuple[str, ...]
    #: Each amount of withheld tax, and each payment.
    summed: Mapping[str, tuple[str, ...]]
    terms: tuple[Mapping[str, str], ...]
    notes: tuple[str, ...]
    #: The charges and allowances on the whole document.
    charges: tuple[Mapping[str, str], ...]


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


def _read(root: Element, syntax: Syntax, usual: Purpose) -> EInvoice:
    fields = _values(root, syntax.fields)
    code, profile = fields.pop("type_code", "").upper(), fields.pop("profile", "")
    purpose, doubt = _purpose_of(code, usual, fields)
    # The tax may be given again in the currency in which it is accounted for.
    if taxes := _amounts(root, syntax.taxes, fields.get("currency")):
        fields["tax"] = taxes[0]
    lines = [_values(line, syntax.line_fields) for path in syntax.lines for line in root.iterfind(path)]
    accounts = [_text(account) for path in syntax.accounts for account in root.iterfind(path)]
    return EInvoice(
        syntax=syntax.name,
        type=purpose.usual_type if purpose else "other",
        doubt=doubt,
        self_billed=code in codes.SELF_BILLED or root.tag.startswith("SelfBilled") or "selfbilling" in profile.lower(),
        corrective=code in codes.CORRECTIVE,
        fields=fields,
        # A group's line repeats the sum of those under it.
        lines=tuple(line for line in lines if line.pop("role", "") not in ("GROUP", "INFORMATION") and line),
        accounts=tuple(dict.fromkeys(filter(None, accounts))),
        summed={name: _amounts(root, paths, fields.get("currency")) for name, paths in syntax.summed.items()},
        notes=tuple(_text(note) for path in syntax.notes for note in root.iterfind(path)),
        charges=tuple(_values(each, syntax.charge_fields) for path in syntax.charges for each in root.iterfind(path)),
        terms=tuple(_values(term, syntax.term_fields) for path in syntax.terms for term in root.iterfind(path)),
    )


def _purpose_of(code: str, usual: Purpose, fields: Mapping[str, str]) -> tuple[Purpose | None, str | None]:
    if code in codes.UNSURE:
        likeliest, meaning = codes.UNSURE[code]
        return likeliest if usual is Purpose.DEMAND else usual, f"with the type code {code}: {meaning}"
    if code and code not in codes.PURPOSES:
        # Countries with codes of their own write credits as invoices that refer to another.
        may_be_a_credit = usual is Purpose.DEMAND and "invoice_number" in fields
        return None if may_be_a_credit else usual, f"with the unknown type code {code[:20]}"
    coded = codes.PURPOSES.get(code, usual)
    if usual is Purpose.CREDIT and coded is not usual:
        return usual, f"of a credit note, with the type code {code}, which is not a credit note's"
    return coded if usual is Purpose.DEMAND else usual, None


def _amounts(root: Element, paths: Iterable[str], currency: str | None) -> tuple[str, ...]:
    found = (element for path in paths for element in root.iterfind(path))
    return tuple(_text(each) for each in found if _text(each) and each.get("currencyID") in (None, currency))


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
