"""Reads `winmail.dat`, as MS-OXTNEF lays it out: a run of attributes, some of which hold lists of properties.

tnefparse would give the last file of one that is cut short as if it were whole. It also strips the zero bytes
that end a zip held in a property, and gives other bytes for an embedded mail.
"""

from pipeline.core.errors import Permanent
from pipeline.mail.outlook.mapi import MapiMail, Properties, PropertyTag

SIGNATURE = b"\x78\x9f\x3e\x22"

_NEW_ATTACHMENT, _MAIL_PROPERTIES, _ATTACHMENT_PROPERTIES, _CODE_PAGE = 0x9002, 0x9003, 0x9005, 0x9007
# Older attributes, which a property of the same meaning overrides.
_OF_MAIL = {
    0x8004: PropertyTag.SUBJECT,
    0x8008: PropertyTag.MESSAGE_CLASS,
    0x800C: PropertyTag.BODY,
    _CODE_PAGE: PropertyTag.CODE_PAGE,
}
_OF_ATTACHMENT = {0x800F: PropertyTag.DATA, 0x8010: PropertyTag.SHORT_FILENAME}
_FIXED_SIZES = {1: 4, 2: 4, 3: 4, 4: 4, 5: 8, 6: 8, 7: 8, 0x0A: 4, 0x0B: 4, 0x14: 8, 0x40: 8, 0x48: 16}
_OBJECT, _MULTIPLE = 0x000D, 0x1000
_VARIABLE = (_OBJECT, 0x001E, 0x001F, 0x0102)


class _Damaged(Exception):
    pass


class _OverBudget(Exception):
    pass


class _Cursor:
    def __init__(self, data: bytes, position: int = 0) -> None:
        self.data, self.position = data, position

    def take(self, size: int, *, padded: bool = False) -> bytes:
        start = self.position
        if start + size > len(self.data):
            raise _Damaged
        self.position += size + (-size % 4 if padded else 0)
        return self.data[start : start + size]

    def number(self, size: int = 4) -> int:
        return int.from_bytes(self.take(size), "little")


def read_tnef(raw: bytes, max_values: int) -> MapiMail:
    if not raw.startswith(SIGNATURE):
        raise Permanent("corrupt_mail", "The file is not in Outlook's winmail.dat format")
    mail, cursor = MapiMail(), _Cursor(raw, 6)
    budget = max_values
    try:
        # Fewer bytes than an empty attribute has are only a line end that a gateway added.
        while len(raw) - cursor.position >= 11:
            cursor.take(1)
            attribute, data = cursor.number() & 0xFFFF, cursor.take(cursor.number())
            budget -= 1 + _apply(mail, attribute, data, budget)
            cursor.take(2)
            if budget < 0:
                raise _OverBudget
    except _OverBudget:
        mail.defects.append("too_many_tnef_values")
        return mail
    except _Damaged:
        mail.defects.append("truncated_tnef")
    if mail.defects and not mail.properties.values and not mail.attachments:
        raise Permanent("corrupt_mail", "The winmail.dat file is damaged and cannot be opened")
    return mail


def _apply(mail: MapiMail, attribute: int, data: bytes, budget: int) -> int:
    """Returns how many values it read."""
    if attribute == _NEW_ATTACHMENT:
        mail.attachments.append(Properties())
    elif attribute in _OF_MAIL:
        mail.properties.values.setdefault(_OF_MAIL[attribute], (0, data))
    elif attribute in _OF_ATTACHMENT and mail.attachments:
        mail.attachments[-1].values.setdefault(_OF_ATTACHMENT[attribute], (0, data))
    elif attribute == _MAIL_PROPERTIES:
        return _read_properties(_Cursor(data), mail.properties, budget, mail.defects)
    elif attribute == _ATTACHMENT_PROPERTIES and mail.attachments:
        return _read_properties(_Cursor(data), mail.attachments[-1], budget, mail.defects)
    return 0


def _read_properties(cursor: _Cursor, into: Properties, budget: int, defects: list[str]) -> int:
    spent = 0
    try:
        for _ in range(cursor.number()):
            kind, tag = cursor.number(2), cursor.number(2)
            if tag >= 0x8000:
                cursor.take(16)
                named_by_text = cursor.number()
                cursor.take(cursor.number() if named_by_text else 4, padded=True)
            single = kind & ~_MULTIPLE
            count = cursor.number() if kind & _MULTIPLE or single in _VARIABLE else 1
            if count > len(cursor.data) or (single not in _VARIABLE and single not in _FIXED_SIZES):
                raise _Damaged
            if spent + count > budget:
                raise _OverBudget
            spent += max(count, 1)
            for _ in range(count):
                value = cursor.take(_FIXED_SIZES.get(single) or cursor.number(), padded=True)
                # An object, such as an embedded mail, starts with the id of its interface.
                into.values[tag] = (single, value[16:] if single == _OBJECT else value)
    except _Damaged:
        # The attribute's own length is sound, so the files after it can still be read.
        defects.append("broken_tnef_properties")
    return spent
