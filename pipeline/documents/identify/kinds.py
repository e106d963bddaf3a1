"""The kinds of file that we know, and the labels that senders give them."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Family(StrEnum):
    PDF = auto()
    IMAGE = auto()
    OFFICE = auto()
    TEXT = auto()
    ARCHIVE = auto()
    MAIL = auto()
    PROGRAM = auto()
    ENCRYPTED = auto()
    SIGNATURE = auto()
    UNSUPPORTED = auto()


@dataclass(frozen=True)
class FileKind:
    #: As it reads after "It is".
    name: str
    family: Family
    media_type: str
    extensions: tuple[str, ...] = ()
    #: `module:function` under `pipeline.documents`, by name so that a parser is loaded only when a file needs it.
    reader: str | None = None


KNOWN: list[FileKind] = []


def _kind(name: str, family: Family, media_type: str, extensions: str = "", reader: str | None = None) -> FileKind:
    KNOWN.append(FileKind(name, family, media_type, tuple(extensions.split()), reader))
    return KNOWN[-1]


_OOXML = "application/vnd.openxmlformats-officedocument"
_ODF = "application/vnd.oasis.opendocument"
_IMAGE = "readers.image:read"
_WORKBOOK = "readers.workbook:read"
_PROSE = "readers.prose:read"

PDF = _kind("a PDF", Family.PDF, "application/pdf", "pdf", "readers.pdf:read")

PNG = _kind("a PNG image", Family.IMAGE, "image/png", "png", _IMAGE)
JPEG = _kind("a JPEG image", Family.IMAGE, "image/jpeg", "jpg jpeg jpe jfif", _IMAGE)
GIF = _kind("a GIF image", Family.IMAGE, "image/gif", "gif", _IMAGE)
TIFF = _kind("a TIFF image", Family.IMAGE, "image/tiff", "tif tiff", _IMAGE)
BMP = _kind("a BMP image", Family.IMAGE, "image/bmp", "bmp", _IMAGE)
WEBP = _kind("a WebP image", Family.IMAGE, "image/webp", "webp", _IMAGE)
HEIC = _kind("a HEIC image", Family.IMAGE, "image/heic", "heic heif", _IMAGE)
AVIF = _kind("an AVIF image", Family.IMAGE, "image/avif", "avif", _IMAGE)
JP2 = _kind("a JPEG 2000 image", Family.IMAGE, "image/jp2", "jp2", _IMAGE)

XLSX = _kind("an Excel workbook", Family.OFFICE, f"{_OOXML}.spreadsheetml.sheet", "xlsx xlsm xltx xltm", _WORKBOOK)
XLSB = _kind("an Excel workbook", Family.OFFICE, "application/vnd.ms-excel.sheet.binary", "xlsb", _WORKBOOK)
XLS = _kind("an Excel 97 workbook", Family.OFFICE, "application/vnd.ms-excel", "xls xlt", _WORKBOOK)
ODS = _kind("an OpenDocument workbook", Family.OFFICE, f"{_ODF}.spreadsheet", "ods ots", _WORKBOOK)
DOCX = _kind("a Word document", Family.OFFICE, f"{_OOXML}.wordprocessingml.document", "docx docm dotx dotm", _PROSE)
PPTX = _kind("a presentation", Family.OFFICE, f"{_OOXML}.presentationml.presentation", "pptx pptm ppsx", _PROSE)
ODT = _kind("an OpenDocument text", Family.OFFICE, f"{_ODF}.text", "odt ott", _PROSE)
ODP = _kind("an OpenDocument presentation", Family.OFFICE, f"{_ODF}.presentation", "odp", _PROSE)
DOC = _kind("a Word 97 document", Family.OFFICE, "application/msword", "doc dot", "readers.word97:read")
#: An xlsx, docx or pptx under a password. Which of them shows only once it is opened.
LOCKED_OFFICE = _kind("an encrypted Office file", Family.OFFICE, "application/x-ole-storage")

RTF = _kind("an RTF document", Family.TEXT, "application/rtf", "rtf", "readers.text:read_rtf")
XML = _kind("XML", Family.TEXT, "application/xml", "xml", "readers.xml:read")
HTML = _kind("HTML", Family.TEXT, "text/html", "html htm xhtml", "readers.html:read")
CSV = _kind("a CSV file", Family.TEXT, "text/csv", "csv tsv", "readers.table:read")
TEXT = _kind("plain text", Family.TEXT, "text/plain", "txt", "readers.text:read")

ZIP = _kind("a zip archive", Family.ARCHIVE, "application/zip", "zip", "archives.zips:unpack")
SEVEN_ZIP = _kind("a 7z archive", Family.ARCHIVE, "application/x-7z-compressed", "7z", "archives.seven:unpack")
TAR = _kind("a tar archive", Family.ARCHIVE, "application/x-tar", "tar", "archives.streams:unpack")
GZIP = _kind("a gzip file", Family.ARCHIVE, "application/gzip", "gz tgz", "archives.streams:unpack")
BZIP2 = _kind("a bzip2 file", Family.ARCHIVE, "application/x-bzip2", "bz2 tbz2", "archives.streams:unpack")
XZ = _kind("an xz file", Family.ARCHIVE, "application/x-xz", "xz txz", "archives.streams:unpack")

EML = _kind("a mail", Family.MAIL, "message/rfc822", "eml mht mhtml", "readers.mail:read_eml")
MSG = _kind("an Outlook mail", Family.MAIL, "application/vnd.ms-outlook", "msg", "readers.mail:read_msg")
TNEF = _kind("a winmail.dat", Family.MAIL, "application/vnd.ms-tnef", "", "readers.mail:read_tnef")
SIGNED = _kind("a signed file", Family.MAIL, "application/pkcs7-mime", "", "readers.wrapped:read_signed")
BASE64 = _kind("a PDF in base64", Family.MAIL, "application/base64", "", "readers.wrapped:read_base64")

SMIME = _kind("encrypted with S/MIME", Family.ENCRYPTED, "application/pkcs7-mime")
PGP = _kind("encrypted with PGP", Family.ENCRYPTED, "application/pgp-encrypted")
RIGHTS_MANAGED = _kind("encrypted by Microsoft 365", Family.ENCRYPTED, "application/x-microsoft-rpmsg-message")
SIGNATURE = _kind("a signature", Family.SIGNATURE, "application/pkcs7-signature")

EXE = _kind("a Windows program", Family.PROGRAM, "application/vnd.microsoft.portable-executable", "exe dll scr")
ELF = _kind("a Linux program", Family.PROGRAM, "application/x-executable")
MACH_O = _kind("a macOS or Java program", Family.PROGRAM, "application/x-mach-binary")
JAR = _kind("a Java or Android program", Family.PROGRAM, "application/java-archive", "jar apk")
MSI = _kind("a Windows installer", Family.PROGRAM, "application/x-msi", "msi")
SHORTCUT = _kind("a Windows shortcut", Family.PROGRAM, "application/x-ms-shortcut", "lnk")
SCRIPT = _kind("a script", Family.PROGRAM, "text/x-script")

RAR = _kind("a RAR archive", Family.UNSUPPORTED, "application/vnd.rar", "rar")
OLE = _kind("an OLE compound file", Family.UNSUPPORTED, "application/x-ole-storage")
EMPTY = _kind("empty", Family.UNSUPPORTED, "application/x-empty")
UNKNOWN = _kind("of no known type", Family.UNSUPPORTED, "application/octet-stream")

#: What a double click runs or mounts, whatever is in it.
RUNNABLE_EXTENSIONS = frozenset(
    """
    app application appx bat chm cmd com command cpl dll dmg exe hta img inf iqy iso jar jnlp js jse lnk msc msi msix
    msp pif ps1 psm1 reg scf scr sct sh slk url vb vbe vbs vhd vhdx wsc wsf wsh xll
    """.split()  # noqa: SIM905
)
