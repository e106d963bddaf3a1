"""What the archive formats share: their members' names, and what to say of those that cannot be had."""

from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.documents.readers.decoding import OEM, guess
from pipeline.item.controls import Control
from pipeline.item.findings import Finding


@dataclass
class Losses:
    """The members that did not come out. They stop the archive, and its other members go on."""

    locked: int = 0
    damaged: int = 0
    unsupported: int = 0

    def findings(self, password: str | None) -> list[Finding]:
        findings = [Control.ENCRYPTION.passed()]
        if self.locked:
            cause = "the password does not open" if password else "need a password"
            findings = [Control.ENCRYPTION.stopped(f"Files in it that {cause}: {self.locked}.")]
        if self.damaged:
            findings.append(Control.STRUCTURE.stopped(f"Files in it that are cut short or damaged: {self.damaged}."))
        elif self.unsupported:
            detail = f"Files in it that are compressed in an unsupported way: {self.unsupported}."
            findings.append(Control.STRUCTURE.stopped(detail))
        return findings


def decode_names(names: Sequence[bytes]) -> list[str]:
    """Names in no stated encoding are in that of the sender's computer, which all of them together show best."""
    legacy = [name for name in names if not _is_utf8(name)]
    if not legacy:
        return [name.decode() for name in names]
    encoding = guess(b"\n".join(legacy), OEM)
    # A short name in a double-byte encoding can be valid UTF-8 by chance, so one encoding is tried for all.
    return [name.decode(encoding, "replace") for name in names]


def _is_utf8(name: bytes) -> bool:
    try:
        name.decode()
    except UnicodeDecodeError:
        return False
    return True
