"""The way from a document's content to its checked fields."""

from collections.abc import Callable

from handlers.kit import DocumentSpec, Router
from handlers.kit.documents import Craft
from pipeline.core.settings.documents import Controls, DocumentSettings
from pipeline.documents.declared import DocumentTypes
from pipeline.documents.doctypes import sheets_of_other_types
from pipeline.documents.einvoice import find_einvoices
from pipeline.documents.fields.checks import check, required_fields
from pipeline.documents.fields.context import Context
from pipeline.documents.fields.controls import apply_controls, read_own_labels, with_own_labels
from pipeline.documents.fields.days import Days
from pipeline.documents.fields.draft import Draft
from pipeline.documents.fields.filling import fill_gaps
from pipeline.documents.fields.numbering import read_number
from pipeline.documents.fields.paper import Paper
from pipeline.documents.fields.printed import read_printed
from pipeline.documents.fields.structured import check_other_xml, check_standing, compare_with_page, read_structured
from pipeline.documents.fields.table import find_table
from pipeline.documents.fields.worksheets import check_worksheets
from pipeline.documents.layout import lay_out
from pipeline.documents.purposes import Purpose, purpose_of
from pipeline.item.content import Content
from pipeline.item.fields import Reading, Typing

_NO_CONTROLS = Controls()


def read_fields(
    content: Content,
    type: str,
    declared: DocumentTypes,
    *,
    context: Context,
    settings: DocumentSettings,
    router: Router,
) -> Reading:
    """`type` may name a notice, which has the controls of `other` unless it has its own."""
    spec = declared.notices.get(type) or declared[type]
    controls = settings.types.get(type) or settings.types.get(spec.broad_type, _NO_CONTROLS)
    spec = with_own_labels(spec, controls)
    habits = settings.habits_of(context.sender)
    if einvoices := find_einvoices(content.xml):
        draft, version = read_structured(einvoices[0], spec), "xml-2"
        if any(page.words for page in content.pages):
            paper = Paper(lay_out(content), context, habits, declared.labels)
            compare_with_page(draft, read_printed(paper, spec), paper)
        check_standing(einvoices[0], draft, context, habits)
    else:
        without = sheets_of_other_types(content, spec.broad_type, declared)
        paper = Paper(lay_out(content, without=without), context, habits, declared.labels)
        draft, version = read_printed(paper, spec), "layout-2"
        read_own_labels(paper, draft, controls)
        if fill_gaps(paper, draft, _wanted(spec, controls), router):
            version += "+model"
    check_other_xml(content.xml, einvoices, draft)
    check(draft, controls, context.sent_on)
    apply_controls(draft, controls, context, workbook=bool(content.sheets) and content.encoding is None)
    check_worksheets(content, draft, controls)
    return draft.finish(version)


def read_lines_only(content: Content, context: Context, settings: DocumentSettings) -> Reading:
    """For a spreadsheet of no known type."""
    paper = Paper(lay_out(content), context, settings.habits_of(context.sender))
    return Reading(lines=() if paper.layout.cut_short else tuple(find_table(paper).values(Days(paper, Draft()))))


def own_number(content: Content, type: str, is_record: Callable[[str], bool], *, is_a_bill: bool) -> str | None:
    """The number that a printed document gives as its own, for those who cannot wait for all of its fields."""
    paper = Paper(lay_out(content), Context(None, None, is_record), DocumentSettings().habits_of(None))
    draft = Draft(DocumentSpec(type, uses=("bill",) if is_a_bill else ()))
    read_number(paper, draft)
    return draft.text_of("number")


def retyped(typing: Typing, reading: Reading) -> Typing:
    """An invoice whose total is negative asks for no payment, whatever it calls itself."""
    total = reading.fields.get("total")
    if purpose_of(typing.type) is not Purpose.DEMAND or total is None or not total.text.startswith("-"):
        return typing
    return Typing(Purpose.CREDIT.usual_type, 0.8, f"{typing.evidence}; but its total is negative", typing.version)


def _wanted(spec: DocumentSpec, controls: Controls) -> list[str]:
    """The fields that a model is asked for, where the rules found none."""
    usual: dict[Craft, list[str]] = {"number": ["number"], "dates": ["issue_date"], "sums": ["total", "currency"]}
    names = [name for craft in usual for name in usual[craft] if craft in spec.uses and spec.broad_type != "other"]
    return list(dict.fromkeys([*names, *required_fields(spec, controls)]))
