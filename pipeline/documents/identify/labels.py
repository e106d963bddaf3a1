"""Holds a file's name and declared type against what it really is."""

from pipeline.core.settings.validation import Policy
from pipeline.documents.identify import kinds
from pipeline.documents.identify.kinds import Family, FileKind
from pipeline.documents.identify.sniffing import extension
from pipeline.item.controls import Control
from pipeline.item.findings import Finding
from pipeline.item.message import File

_BY_EXTENSION = {suffix: kind for kind in kinds.KNOWN for suffix in kind.extensions}
_BY_MEDIA_TYPE = {kind.media_type: kind for kind in kinds.KNOWN if kind.extensions}


def needs_no_reading(file: File, kind: FileKind) -> str | None:
    """The reason to ignore a file. An empty one is litter, unless its labels promise a document."""
    if kind is kinds.SIGNATURE:
        return "signature"
    claims = {_BY_EXTENSION.get(extension(file)), _BY_MEDIA_TYPE.get(file.declared_type or "")}
    return "empty" if kind is kinds.EMPTY and claims <= {None, kinds.TEXT, kinds.HTML} else None


def check_program(file: File, kind: FileKind) -> Finding:
    if kind.family is Family.PROGRAM:
        return Control.EXECUTABLE.stopped(f"It is {kind.name}.")
    # A document's name may end like a program's by chance, as in "Your order at shop.com".
    suffix = extension(file)
    if suffix in kinds.RUNNABLE_EXTENSIONS and kind.family not in (Family.PDF, Family.IMAGE, Family.MAIL):
        return Control.EXECUTABLE.stopped(f"Its name ends in .{suffix}, so opening it would run it.")
    return Control.EXECUTABLE.passed()


def check_type(file: File, kind: FileKind) -> Finding:
    named = _BY_EXTENSION.get(extension(file))
    if kind is kinds.EMPTY:
        return Control.TYPE.stopped("It is empty.")
    # Text under such a name is an error page or a stub, saved in the place of the real file.
    is_stub = kind in (kinds.TEXT, kinds.HTML) and named and named.family in (Family.PDF, Family.IMAGE, Family.ARCHIVE)
    if named and (is_stub or (kind is kinds.UNKNOWN and named.reader)):
        return Control.TYPE.stopped(f"It is named as {named.name}, but it is {kind.name}.")
    if kind.family is Family.UNSUPPORTED:
        return Control.TYPE.stopped(f"It is {kind.name}, which cannot be read.")
    return Control.TYPE.passed(f"It is {kind.name}.")


def check_labels(file: File, kind: FileKind, policy: Policy) -> Finding:
    claims = {"named": _BY_EXTENSION.get(extension(file)), "declared": _BY_MEDIA_TYPE.get(file.declared_type or "")}
    wrong = [f"{how} as {claim.name}" for how, claim in claims.items() if claim and not _fits(claim, kind)]
    if wrong:
        return Control.TYPE_MISMATCH.under(policy, f"It is {kind.name}, but it is {' and '.join(wrong)}.")
    return Control.TYPE_MISMATCH.passed()


def _fits(claim: FileKind, kind: FileKind) -> bool:
    if kind.family is Family.TEXT:
        # Windows declares every CSV file as an Excel workbook.
        return claim.family is Family.TEXT or (claim, kind) == (kinds.XLS, kinds.CSV)
    if kind is kinds.LOCKED_OFFICE:
        return claim.family is Family.OFFICE
    return claim is kind or (claim is kinds.TAR and kind.family is Family.ARCHIVE)
