"""The shapes of sensitive values. The kinds are the names under `validation.sensitive` in the settings."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from stdnum import luhn
from stdnum.br import cpf
from stdnum.de import idnr
from stdnum.es import nif
from stdnum.fr import nir
from stdnum.it import codicefiscale
from stdnum.nl import bsn

from pipeline.documents.sensitive import checksums


@dataclass(frozen=True)
class SensitivePattern:
    kind: str
    name: str
    shape: re.Pattern[str]
    check: Callable[[str], bool] | None
    #: For a shape that is too common to count alone: one of these, in lower case, must stand shortly before it.
    labels: tuple[str, ...]
    #: For the others: every match holds one of these, with 0 for any digit and A for any capital. Looking for them
    #: first is many times quicker than trying the shape everywhere.
    outlines: tuple[str, ...]


def _pattern(
    kind: str, name: str, shape: str, check: Callable[[str], bool] | None = None, *, after: str = "", like: str = ""
) -> SensitivePattern:
    # Not a part of a longer code, nor the decimals of an amount. ASCII, since Chinese puts no space before a number.
    whole = re.compile(rf"(?<![\w/-])(?<!\d\.)(?:{shape})(?!\w|[-/.]\d)", re.ASCII)
    return SensitivePattern(kind, name, whole, check, *(tuple(filter(None, each.split("|"))) for each in (after, like)))


_card = partial(_pattern, "card_number", "payment card number")
_id = partial(_pattern, "national_id")
_passport = partial(_pattern, "passport")
_credential = partial(_pattern, "credential")

ISSUER = r"4\d{3}|5[1-5]\d\d|2[2-7]\d\d|6011|6[25]\d\d|64[4-9]\d|35[2-8]\d"
_CARD = rf"(?:{ISSUER})(?P<a>[ -]?)\d{{4}}(?P=a)\d{{4}}(?P=a)\d{{4}}|3[04678]\d\d(?P<b>[ -]?)\d{{6}}(?P=b)\d{{4,5}}"
_IBAN = r"[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?"
_SSN = r"(?!000|666|9)\d{3}%s(?!00)\d\d%s(?!0000)\d{4}"
_NINO = r"(?!BG|GB|KN|NK|NT|TN|ZZ)[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z](?:%s\d\d){3}%s[A-D]"
_RESIDENT_ID = r"[1-8]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d{4}[\dXx]"
_NIR = r"[12] ?\d\d ?(?:0[1-9]|1[0-2]) ?\d[\dAB] ?\d{3} ?\d{3} ?\d\d"
_FISCAL_CODE = r"[A-Z]{6}\d\d[A-T]\d\d[A-Z]\d{3}[A-Z]"
_MACHINE_LINE = r"[A-Z0-9<]{9}\d[A-Z<]{3}\d{7}[MFX<]\d{7}[A-Z0-9<]{16}"
_ACCESS_KEY = r"gh[pousr]_\w{36}|[rs]k_live_\w{20,}|xox[bp]-\d[\w-]{20,}"
_PASSPORT_LABELS = "passport n|passport:|passport #|reisepass|passnummer|passeport|pasaporte|passaporto|paspoort|护照"
_TAX_ID_LABELS = "steuer-id|steuerid|identifikationsnummer|idnr"

IBAN = _pattern("bank_account", "IBAN", _IBAN, checksums.iban, like="AA00")

PATTERNS = (
    _card(_CARD, luhn.is_valid, like="00000000000000|0000 0000|0000-0000"),
    _card(r"(?:4\d|62)\d{17}", luhn.is_valid, after="card|visa|卡"),
    _id("US social security number", _SSN % ("-", "-"), like="000-00-0000"),
    _id("US social security number", _SSN % (" ?", " ?"), after="ssn|social security"),
    _id("UK national insurance number", _NINO % (" ", " "), like="AA 00 00 00 A"),
    _id("UK national insurance number", _NINO % ("", ""), after="national insurance|nino|ni n|ni:"),
    _id("Chinese resident id", _RESIDENT_ID, checksums.chinese_id, like="0" * 17),
    _id("French social security number", _NIR, nir.is_valid, like=f"000 000 00|000000 00|0A00000000|{'0' * 15}"),
    _id("Spanish DNI", r"[\dXYZ]-?\d\.?\d{3}\.?\d{3}-?[A-Z]", nif.is_valid, after="dni|nie"),
    _id("Italian fiscal code", _FISCAL_CODE, codicefiscale.is_valid, like="A00A00A000A"),
    _id("Dutch BSN", r"\d{9}|\d{4}\.\d\d\.\d{3}", bsn.is_valid, after="bsn|burgerservice"),
    _id("German tax id", r"[1-9]\d ?\d{3} ?\d{3} ?\d{3}", idnr.is_valid, after=_TAX_ID_LABELS),
    _id("Canadian SIN", r"\d{3}[ -]?\d{3}[ -]?\d{3}", luhn.is_valid, after="social insurance|sin:"),
    _id("Indian Aadhaar number", r"[2-9]\d{3} ?\d{4} ?\d{4}", after="aadhaar|aadhar"),
    _id("Brazilian CPF", r"(?!(\d)\1\1\.\1{3}\.\1{3})\d{3}\.\d{3}\.\d{3}-\d\d", cpf.is_valid, like="000.000.000-00"),
    _passport("passport's machine-readable line", _MACHINE_LINE, like="0000000A0000000|0000000<0000000"),
    _passport("passport number", r"(?=(?:[A-Z]*\d){3})[A-Z0-9]{7,9}", after=_PASSPORT_LABELS),
    _credential("private key", r"-----BEGIN (?:[A-Z]+ )?PRIVATE KEY", like="-----AAAAA "),
    _credential("access key", r"AKIA[A-Z2-7]{16}", like="AAAA"),
    _credential("access key", _ACCESS_KEY, like="ghp_|gho_|ghu_|ghs_|ghr_|k_live_|xox"),
)
