"""The shapes of sensitive values. The kinds are the names under `validation.sensitive` in the settings."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from pipeline.validation.sensitive import checksums


@dataclass(frozen=True)
class Pattern:
    kind: str
    name: str
    shape: re.Pattern[str]
    check: Callable[[str], bool] | None
    #: For a shape that is too common to count alone: one of these, in lower case, must stand shortly before it.
    labels: tuple[str, ...]


def _pattern(kind: str, name: str, shape: str, check: Callable[[str], bool] | None = None, labels: str = "") -> Pattern:
    # Not a part of a longer code, nor the decimals of an amount. ASCII, since Chinese puts no space before a number.
    whole = re.compile(rf"(?<![\w/-])(?<!\d[.,])(?:{shape})(?!\w|[-/.,]\d)", re.ASCII)
    return Pattern(kind, name, whole, check, tuple(filter(None, labels.split("|"))))


_ISSUER = r"4\d{3}|5[1-5]\d\d|2[2-7]\d\d|6011|6[25]\d\d|64[4-9]\d|35[2-8]\d"
_CARD = rf"(?:{_ISSUER})(?P<a>[ -]?)\d{{4}}(?P=a)\d{{4}}(?P=a)\d{{4}}|3[04678]\d\d(?P<b>[ -]?)\d{{6}}(?P=b)\d{{4,5}}"
_BIRTHDAY = r"(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d"
_SSN = r"(?!000|666|9)\d{3}%s(?!00)\d\d%s(?!0000)\d{4}"

IBAN = _pattern("bank_account", "IBAN", r"[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?", checksums.iban)

PATTERNS = (
    _pattern("card_number", "payment card number", _CARD, checksums.luhn),
    _pattern("card_number", "payment card number", r"(?:4\d|62)\d{17}", checksums.luhn, "card|visa|卡"),
    _pattern("national_id", "US social security number", _SSN % ("-", "-")),
    _pattern("national_id", "US social security number", _SSN % (" ?", " ?"), None, "ssn|social security"),
    _pattern(
        "national_id",
        "UK national insurance number",
        r"(?!BG|GB|KN|NK|NT|TN|ZZ)[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z] \d\d \d\d \d\d [A-D]",
    ),
    _pattern(
        "national_id",
        "UK national insurance number",
        r"[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]",
        None,
        "national insurance|nino|ni n|ni:",
    ),
    _pattern("national_id", "Chinese resident id", rf"[1-8]\d{{5}}{_BIRTHDAY}\d{{3}}[\dXx]", checksums.chinese_id),
    _pattern(
        "national_id",
        "French social security number",
        r"[12] ?\d\d ?(?:0[1-9]|1[0-2]) ?\d[\dAB] ?\d{3} ?\d{3} ?\d\d",
        checksums.french_nir,
    ),
    _pattern("national_id", "Spanish DNI", r"[\dXYZ]-?\d\.?\d{3}\.?\d{3}-?[A-Z]", checksums.spanish_dni, "dni|nie"),
    _pattern("national_id", "Italian fiscal code", r"[A-Z]{6}\d\d[A-T]\d\d[A-Z]\d{3}[A-Z]", checksums.italian_code),
    _pattern("national_id", "Dutch BSN", r"\d{9}|\d{4}\.\d\d\.\d{3}", checksums.dutch_bsn, "bsn|burgerservice"),
    _pattern(
        "national_id",
        "German tax id",
        r"[1-9]\d ?\d{3} ?\d{3} ?\d{3}",
        checksums.german_tax_id,
        "steuer-id|steuerid|identifikationsnummer|idnr",
    ),
    _pattern("national_id", "Canadian SIN", r"\d{3}[ -]?\d{3}[ -]?\d{3}", checksums.luhn, "social insurance|sin:"),
    _pattern("national_id", "Indian Aadhaar number", r"[2-9]\d{3} ?\d{4} ?\d{4}", None, "aadhaar|aadhar"),
    _pattern("national_id", "Brazilian CPF", r"\d{3}\.\d{3}\.\d{3}-\d\d", checksums.brazilian_cpf),
    _pattern("passport", "passport's machine-readable line", r"[A-Z0-9<]{9}\d[A-Z<]{3}\d{7}[MFX<]\d{7}[A-Z0-9<]{16}"),
    _pattern(
        "passport",
        "passport number",
        r"(?=(?:[A-Z]*\d){3})[A-Z0-9]{7,9}",
        None,
        "passport n|passport:|passport #|reisepass|passnummer|passeport|pasaporte|passaporto|paspoort|护照",
    ),
    _pattern("credential", "private key", r"-----BEGIN (?:[A-Z]+ )?PRIVATE KEY", None),
    _pattern("credential", "access key", r"AKIA[A-Z2-7]{16}|gh[pousr]_\w{36}|[rs]k_live_\w{20,}|xox[bp]-\d[\w-]{20,}"),
)
