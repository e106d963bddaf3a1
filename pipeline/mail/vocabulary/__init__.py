"""The words by which mail programs and people mark the parts of a mail. Each entry is a regular expression."""

import re


def any_of(table: str) -> str:
    """One pattern from a table whose entries are parted by line ends or by ` ; `. An indented line continues one."""
    entries = re.split(r"\n| ; ", re.sub(r"\n {8}", "", table))
    return "(?:" + "|".join(filter(None, map(str.strip, entries))) + ")"
