"""The types of document that the loaded handlers declare, beside the engine's own `other`."""

import difflib
import inspect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from handlers.kit import DocumentSpec, Field, Handler
from handlers.kit.documents import KNOWN_COLUMNS, KNOWN_FIELDS, NUMERIC_KINDS, Craft, FieldKind
from pipeline.core.errors import SetupError
from pipeline.core.settings.documents import DocumentSettings
from pipeline.documents.layout import (
    LabelFinder,
    expand,
    labels_with,
    lexicon,
    phrase_key,
    titled_notices,
    titled_subjects,
)

#: A document that is recognised and is nobody's concern, such as a notice.
OTHER = DocumentSpec(
    "other",
    fields=tuple(Field(name, KNOWN_FIELDS[name][0]) for name in ("number", "issue_date", "currency", "total")),
    meaning="A reminder, a statement, a receipt, a notice or an order confirmation that is of no type above.",
    uses=("number", "dates", "references", "issuer", "containers", "items"),
    quoted_by=(),
)


class DocumentTypes(Mapping[str, DocumentSpec]):
    """By name. Each is the sum of its declarations, and `uses` all the crafts that its fields call for."""

    def __init__(self, handlers: Iterable[Handler]) -> None:
        self._specs: dict[str, DocumentSpec] = {}
        origins: dict[str, str] = {}
        titled: dict[str, str] = {}
        for handler in handlers:
            for spec in map(_completed, handler.document_specs):
                origin = inspect.getfile(type(handler))
                both = f"in {origins.setdefault(spec.name, origin)} and in {origin}"
                self._specs[spec.name] = _sum(self._specs.get(spec.name, spec), spec, both)
                for title in titles_of(spec):
                    if (owner := titled.setdefault(phrase_key(title), spec.name)) != spec.name:
                        raise SetupError(
                            f"The title {title!r} is declared for two types of document: "
                            f"for {owner} in {origins[owner]} and for {spec.name} in {origin}"
                        )
        #: The forms of the type `other`, which are no types of their own.
        self.notices = {name: self._specs.pop(name) for name, spec in list(self._specs.items()) if spec.notice}
        self._specs[OTHER.name] = OTHER

    def __getitem__(self, name: str) -> DocumentSpec:
        return self._specs[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._specs)

    def __len__(self) -> int:
        return len(self._specs)

    def uses(self, name: str | None, craft: Craft) -> bool:
        return name in self._specs and craft in self._specs[name].uses

    def kinds_of(self, name: str | None) -> dict[str, FieldKind]:
        """A type's fields. One that is no longer declared has none."""
        return {field.name: field.kind for field in self._specs[name].fields} if name in self._specs else {}

    def quotes(self, name: str, other: str) -> bool:
        """Whether a document of one type may use the other's labels and words, without being one."""
        own, quoting = (self._specs[each].quoted_by if each in self._specs else None for each in (name, other))
        return own is None or quoting is None or name in quoting

    @cached_property
    def recognisable(self) -> tuple[str, ...]:
        """With those that only the vocabulary names, so that none of them is taken for a declared one."""
        return tuple(dict.fromkeys((*titled_subjects(), *self._specs)))

    @cached_property
    def beside_a_demand(self) -> frozenset[str]:
        """Those that may share a heading with a demand for payment, which the document then is."""
        return frozenset(
            name for name, spec in self._specs.items() if "packing" in spec.uses or name not in titled_subjects()
        )

    @cached_property
    def labels(self) -> LabelFinder:
        """The vocabulary's labels, with the declared titles."""
        specs = self._specs | self.notices
        return labels_with({name: list(titles_of(spec)) for name, spec in specs.items()}, self.notices)

    @cached_property
    def own_labels(self) -> LabelFinder:
        """The declared labels that tell of a type, as "Tenant" does and "Date" does not, each with its type."""
        common = [lexicon(table) for table in ("labels", "sums", "columns")]
        return LabelFinder(
            (label, name, "")
            for name, spec in self._specs.items()
            for field in spec.fields
            for label in labels_of(field)
            if not any(each.meaning_of(label) for each in common)
        )

    def check(self, settings: DocumentSettings) -> None:
        """Refuses the settings of a type or a field that nothing declares."""
        specs = self._specs | self.notices
        for name, controls in settings.types.items():
            if name not in specs:
                advice = _likely(name, list(specs)) or f"They declare {', '.join(specs)}"
                raise SetupError(f"documents.types.{name}: no loaded handler declares this type of document. {advice}")
            fields = [*KNOWN_FIELDS, "lines", *controls.labels, *(field.name for field in specs[name].fields)]
            named = (*controls.required_fields, *controls.field_types, *controls.known_values, *controls.known_records)
            if unknown := next((each for each in named if each not in fields), None):
                advice = _likely(unknown, fields) or "Give its labels to make it one"
                raise SetupError(f"documents.types.{name}: {unknown} is not a field. {advice}")


def titles_of(spec: DocumentSpec) -> Iterator[str]:
    named = (
        () if spec.name in (titled_notices() if spec.notice else titled_subjects()) else (spec.name.replace("_", " "),)
    )
    return expand(";".join(spec.titles or named))


def labels_of(field: Field, known: Mapping[str, object] = KNOWN_FIELDS) -> Iterator[str]:
    named = () if field.name in known else (field.name.replace("_", " "),)
    return expand(";".join(field.labels or named))


def _likely(name: str, names: Sequence[str]) -> str | None:
    return next((f"Did you mean {likely}?" for likely in difflib.get_close_matches(name, names, n=1)), None)


def _completed(spec: DocumentSpec) -> DocumentSpec:
    uses, fields = list(spec.uses), []
    for field in spec.fields:
        kind, craft = KNOWN_FIELDS.get(field.name, (field.kind, None))
        fields.append(replace(field, kind=kind) if field.kind == "text" else field)
        # A `total` of hours is no sum of money, and any document may have a `result` of its own.
        if craft and not (field.labels and (kind == "text" or fields[-1].kind != kind)):
            uses.append(craft)
    lines = [
        replace(each, kind=KNOWN_COLUMNS.get(each.name, "text")) if each.kind == "text" else each for each in spec.lines
    ]
    if any(each.name in ("unit_price", "amount") for each in lines):
        uses.append("items")
    return replace(spec, fields=tuple(fields), lines=tuple(lines), uses=tuple(uses))


def _sum(one: DocumentSpec, other: DocumentSpec, origins: str) -> DocumentSpec:
    quoting = [names for names in (one.quoted_by, other.quoted_by) if names is not None]
    return DocumentSpec(
        one.name,
        tuple(dict.fromkeys((*titles_of(one), *titles_of(other)))),
        _fields((*one.fields, *other.fields), KNOWN_FIELDS, f"of {one.name} has two kinds: {origins}"),
        _fields((*one.lines, *other.lines), KNOWN_COLUMNS, f"of the lines of {one.name} has two kinds: {origins}"),
        meaning=" ".join(dict.fromkeys(filter(None, (one.meaning, other.meaning)))),
        uses=tuple(dict.fromkeys((*one.uses, *other.uses))),
        quoted_by=tuple(name for names in quoting for name in names) if quoting else None,
        notice=one.notice and other.notice,
    )


def _fields(declared: Iterable[Field], known: Mapping[str, object], fault: str) -> tuple[Field, ...]:
    fields: dict[str, Field] = {}
    for field in declared:
        first = fields.setdefault(field.name, field)
        if (kind := _common_kind(first.kind, field.kind)) is None:
            raise SetupError(f"The field {field.name!r} {fault}")
        labels = tuple(dict.fromkeys((*labels_of(first, known), *labels_of(field, known))))
        fields[field.name] = Field(field.name, kind, labels, first.required or field.required)
    return tuple(fields.values())


def _common_kind(one: FieldKind, other: FieldKind) -> FieldKind | None:
    """The stricter, where whatever is of that kind is of the other too."""
    if one == other or other == "text" or (other == "number" and one in NUMERIC_KINDS):
        return one
    return other if one == "text" or (one == "number" and other in NUMERIC_KINDS) else None
