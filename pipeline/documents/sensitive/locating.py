"""Says where sensitive values stand in a text that is about to leave the machine.

It casts a wider net than the control on documents, since hiding a value costs less than flagging a file.
"""

import re
import unicodedata
from collections.abc import Iterator
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from stdnum import luhn

from pipeline.documents.sensitive.patterns import IBAN, ISSUER, PATTERNS
from pipeline.documents.sensitive.scanning import LABEL_REACH, is_real

#: As JSON and `repr` write a character. A prompt is often built with one of them.
ESCAPE = re.compile(r'\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|[nrtf"\\])')
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "f": "\f"}
_ODD = re.compile(rf"{ESCAPE.pattern}|\r|[^\x00-\x7f]")
_CAPITALS = str.maketrans(ascii_lowercase, ascii_uppercase)
_SHORTEST_IBAN = 15

# A line may wrap within a number, and a quoted one goes on after its `>`.
_GAP = r"(?:[ \t]{0,3}\n[> \t]{0,8}|[ \t]{1,3}| ?[-._/] ?)"
_START = r"(?<!\d)(?<!\d\.)"
_CARD = re.compile(
    rf"{_START}(?=((?:{ISSUER})(?:\d{{12}}|(?:{_GAP}\d{{4}}){{3}})"
    rf"|3[04678]\d\d(?:\d{{10,11}}|{_GAP}\d{{6}}{_GAP}\d{{4,5}}|(?:{_GAP}\d{{4}}){{2}}{_GAP}\d{{3}}))(?!\d))"
)
_CARD_WORD = (
    r"(?<![a-z])(?:(?:credit|debit|master)?card|visa|amex|american express|maestro|diners|jcb|unionpay|cc|pan"
    r"|(?:kredit)?karten?|carte|tarjeta|carta|cartao|(?:krediet)?kaart)(?:nummer|nr|no|number)?(?![a-z])|卡"
)
_NAMES_A_CARD = re.compile(_CARD_WORD, re.IGNORECASE)
# After its name, a card's number may have any length and grouping, and a slip in it.
_NAMED_CARD = re.compile(rf"(?:{_CARD_WORD})[^\d\[]{{0,30}}([2-6](?:{_GAP}?\d){{12,18}})(?!\d)", re.IGNORECASE)
_TRADE_LABEL = re.compile(
    r"(?:\b(?i:tracking|[hm]?awb|waybill|consignment|parcel|shipment|order|po|invoice|booking|container|serial|imei"
    r"|article|part|sendung|bestell|auftrag|rechnung|suivi|colis|commande|seguimiento|pedido|ordine)"
    r"(?i:s?(?:nummer|-nr)|(?: (?:number|no|nr|id|code|ref|is)\b){0,2})\W{0,4}|\b[A-Z]{1,5}-|\b[A-Z\d]*[A-Z]"
    r"|\d-|[单單][号號]\W?)\Z"
)
_TRACKING_LABEL = re.compile(r"(?i:tracking|awb|waybill|sendung|suivi|seguimiento)[^\d,.\n]{0,12}(?:\d{4} ){0,3}\Z")
# Customers have account numbers too, so one counts only near a word of banking.
_ACCOUNT = re.compile(
    r"(?<![a-z])(?:account|acct?|a/c|konto|compte|cuenta|conto|conta|rekening|账号|帐号|帳號)(?:nummer|nr)?"
    r"(?:\W{1,2}(?:number|no|nr|n|is)\b){0,2}\W{0,4}(\d(?:[ -]?\d){6,21})(?![\d/]|[.,]\d)",
    re.IGNORECASE,
)
_BANKING = re.compile(r"ban[ckq]|\b(?:sort.?code|routing|aba|bsb|ifsc|swift|bic|blz|beneficiary)\b|银行|开户", re.I)
_BANKING_REACH = 120
_IS = r"(?:(?:(?:has been|was|is) )?(?:changed|reset|set) to|is|was|will be|ist|lautet|est|es|e|为|是)"
_SECURITY_CODE = re.compile(
    r"(?<![a-z])(?:cv[vc]2?|csc|pin(?: number|-?code)?|security code|prufziffer|prufnummer|cryptogramme|安全码"
    rf"|codigo de seguridad|codice di sicurezza)[ .:=#-]{{0,4}}(?:{_IS}[ :]{{0,3}})?(\d{{3,6}})(?![\d.,]?\d)",
    re.IGNORECASE,
)
_PASSWORD = re.compile(
    r"(?:(?<![a-z])(?:pass(?:word|wort|code|phrase|wd)|pwd?|kennwort|mot de passe|contrasena|wachtwoord|senha"
    r"|(?:api|secret|access|private)[ _-]?(?:key|token)|client[ _-]?secret)|密码)"
    r"(?:(?: (?:for|to|of|fur|pour|du|para|del|per|voor)(?: [\w.-]{1,30}){1,5}?)?"
    rf"(?:\"? ?[:=]| - | {_IS}(?![a-z])(?: now)?:?|[为是]:?)\s{{0,8}}| (?=[^\s\d]{{0,40}}\d)(?=\S{{6}}))"
    r"""(?:["“'](?P<quoted>[^\s,}"“”'][^\n"“”']{0,80})["“”']|(?P<bare>[^\s"]{0,200}[^\s".,;)]))""",
    re.IGNORECASE,
)
# What follows "the password is" without being the password.
_REMARK = re.compile(
    r"the|an?|my|your|our|not?|in|on|as|to|same|still|being|sent|wrong|incorrect|invalid|correct|lost|forgotten"
    r"|required|needed|expired|blocked|locked|changed|reset|attached|below|unchanged|nicht|falsch|pas|le|la|el|il|non",
    re.IGNORECASE,
)
_KEYS = re.compile(
    r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?!-----END)[\w\s+/=:,.>-])*+"
    r"(?:-----END [A-Z ]{0,40}-----)?"
    r"|(?<![\w-])(?:sk-[\w-]{20,}|(?:gsk|whsec|github_pat)_[\w+/=]{20,}|AIza[\w-]{35}|eyJ[\w-]++\.[\w-]++\.[\w-]+))"
)
_IN_ADDRESS = re.compile(r"://[^\s/:@]{1,100}:([^\s/@]{1,200})@")
_BEARER = re.compile(r"\bBearer ([\w.+/=-]{20,})")


class Place(NamedTuple):
    start: int
    end: int
    kind: str


def locate_sensitive(text: str) -> list[Place]:
    """In order, and none overlaps another."""
    plain, origins = _plain(text)
    merged: list[Place] = []
    for start, end, kind in sorted(_places(plain), key=lambda place: (place.start, -place.end)):
        if merged and origins[start] < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, origins[end]))
        else:
            merged.append(Place(origins[start], origins[end], kind))
    return merged


def unescaped(escape: str) -> str:
    return chr(int(escape[2:], 16)) if len(escape) > 2 else _ESCAPED.get(escape[1], escape[1])


def _plain(text: str) -> tuple[str, list[int]]:
    """The text with plain digits, spaces and dashes, and where in the original each of its characters starts."""
    pieces: list[str] = []
    origins: list[int] = []
    done = 0
    for odd in _ODD.finditer(text):
        # An escaped quotation mark is the writer's, and a bare one may end a JSON string.
        char = "“" if odd[0] == '\\"' else _plain_char(unescaped(odd[0]) if len(odd[0]) > 1 else odd[0])
        pieces += [text[done : odd.start()], char]
        origins += range(done, odd.start() + len(char))
        done = odd.end()
    return "".join([*pieces, text[done:]]), [*origins, *range(done, len(text) + 1)]


def _plain_char(char: str) -> str:
    category = unicodedata.category(char)
    if category == "Cf" or char == "\r":
        return ""
    if category == "Nd":
        return str(int(char))
    return "-" if category == "Pd" else unicodedata.normalize("NFKD", char)[0]


def _places(text: str) -> Iterator[Place]:
    capitals = text.translate(_CAPITALS)
    for match in IBAN.shape.finditer(capitals):
        # The pattern may have run on into the next word, such as BIC.
        number = match[0]
        while len(compact := number.replace(" ", "")) >= _SHORTEST_IBAN:
            if IBAN.check and IBAN.check(compact):
                yield Place(match.start(), match.start() + len(number), IBAN.kind)
                break
            number = number.rpartition(" ")[0]
    for match in _ACCOUNT.finditer(text):
        if _BANKING.search(text, max(match.start() - _BANKING_REACH, 0), match.end() + _BANKING_REACH):
            yield Place(*match.span(1), IBAN.kind)
    yield from _cards(text)
    for pattern in (each for each in PATTERNS if each.kind != "card_number"):
        # In a file's name, an underscore parts words.
        matches = pattern.shape.finditer(text if pattern.kind == "credential" else capitals.replace("_", " "))
        yield from (Place(*match.span(), pattern.kind) for match in matches if is_real(pattern, match))
    for shape in (_KEYS, _SECURITY_CODE, _IN_ADDRESS, _BEARER):
        yield from (Place(*match.span(1), "credential") for match in shape.finditer(text))
    for match in _PASSWORD.finditer(text):
        if match["quoted"] or not _REMARK.fullmatch(match["bare"]):
            yield Place(*match.span("quoted" if match["quoted"] else "bare"), "credential")


def _cards(text: str) -> Iterator[Place]:
    for match in _CARD.finditer(text):
        before = text[max(0, match.start() - LABEL_REACH) : match.start()]
        # Of the trade's numbers, only a carrier's is written in fours.
        label = _TRADE_LABEL.search(before) if match[1].isdigit() else _TRACKING_LABEL.search(before)
        if luhn.is_valid(re.sub(r"\D", "", match[1])) and (not label or _NAMES_A_CARD.search(before)):
            yield Place(*match.span(1), "card_number")
    for match in _NAMED_CARD.finditer(text):
        if not _TRADE_LABEL.search(text, match.start(), match.start(1)):
            yield Place(*match.span(1), "card_number")
