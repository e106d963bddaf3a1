"""The encryption and macro controls for Office and OpenDocument files."""

import io
import re
import struct
from dataclasses import replace

import olefile

from pipeline.core.settings.validation import Policy
from pipeline.documents.archives.zips import open_zip
from pipeline.documents.identify import kinds
from pipeline.documents.identify.kinds import FileKind
from pipeline.item.controls import Control, Stop, locked
from pipeline.item.findings import Finding
from pipeline.item.message import File

#: Excel encrypts a workbook that is only protected against changes with this, and opens it without asking.
BUILT_IN_PASSWORD = "VelvetSweatshop"

_MACRO_PART = re.compile(r"vbaproject[^/]*\.bin$|^xl/macrosheets/|^(?:basic|scripts)/.+/(?!script-l[bc]\.xml)[^/]+$")
#: By content type too, since the part can be given any name. Every xlsb says `binary.macroEnabled`.
_MACRO_TYPE = re.compile(rb"vbaproject|macrosheet|(?<!binary\.)macroenabled(?:template)?\.main")
_MACRO_STORAGES = {"_vba_project_cur", "macros", "vba"}
_END_RECORD, _PASSWORD_RECORD, _SHEET_RECORD = 0x0A, 0x2F, 0x85
_MACRO_SHEETS = (1, 6)


def unlock(file: File, kind: FileKind, password: str | None) -> tuple[File, Finding]:
    """The file itself, or a decrypted copy."""
    if file.data.startswith(b"PK"):
        with open_zip(file.data) as package:
            manifest = "META-INF/manifest.xml"
            if manifest in package.namelist() and b"encryption-data" in package.read(manifest):
                raise Stop(Control.ENCRYPTION.stopped("It is an encrypted OpenDocument file."))
        return file, Control.ENCRYPTION.passed()
    if kind is not kinds.LOCKED_OFFICE and not _says_encrypted(file.data):
        return file, Control.ENCRYPTION.passed()
    for attempt in filter(None, (password, BUILT_IN_PASSWORD)):
        if data := _decrypted(file.data, attempt):
            return replace(file, data=data), Control.ENCRYPTION.passed("It is encrypted, and it opened.")
    raise locked(password)


def check_macros(data: bytes, policy: Policy) -> Finding:
    has_macros = _package_has_macros(data) if data.startswith(b"PK") else _storage_has_macros(data)
    return Control.MACROS.under(policy, "It is macro-enabled.") if has_macros else Control.MACROS.passed()


def _says_encrypted(data: bytes) -> bool:
    with olefile.OleFileIO(io.BytesIO(data)) as storage:
        if storage.exists("WordDocument"):
            return bool(storage.openstream("WordDocument").read(12)[11] & 1)
    return any(record == _PASSWORD_RECORD for record, _ in _workbook_records(data))


def _decrypted(data: bytes, password: str) -> bytes | None:
    import msoffcrypto
    from msoffcrypto.exceptions import DecryptionError, FileFormatError, ParseError

    plain = io.BytesIO()
    try:
        office = msoffcrypto.OfficeFile(io.BytesIO(data))
        office.load_key(password=password)
        office.decrypt(plain)
    except (DecryptionError, FileFormatError, ParseError, OSError, ValueError):
        return None
    return plain.getvalue()


def _package_has_macros(data: bytes) -> bool:
    with open_zip(data) as package:
        for name in package.namelist():
            if _MACRO_PART.search(name.lower().replace("\\", "/")):
                return True
            if name.lower() == "[content_types].xml" and _MACRO_TYPE.search(package.read(name).lower()):
                return True
    return False


def _storage_has_macros(data: bytes) -> bool:
    with olefile.OleFileIO(io.BytesIO(data)) as storage:
        if any(part.lower() in _MACRO_STORAGES for path in storage.listdir() for part in path[:-1]):
            return True
    # Excel 4 macros are sheets, with no VBA project.
    return any(record == _SHEET_RECORD and body[5] in _MACRO_SHEETS for record, body in _workbook_records(data))


def _workbook_records(data: bytes) -> list[tuple[int, bytes]]:
    """The records of an Excel 97 workbook that come before its sheets."""
    with olefile.OleFileIO(io.BytesIO(data)) as storage:
        name = next((name for name in ("Workbook", "Book") if storage.exists(name)), None)
        stream = storage.openstream(name) if name else io.BytesIO()
    records = []
    while len(header := stream.read(4)) == 4:
        record, size = struct.unpack("<HH", header)
        if record == _END_RECORD:
            break
        records.append((record, stream.read(size)))
    return records
