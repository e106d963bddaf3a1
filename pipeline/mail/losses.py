"""The defects after which some of a mail is unread, and what to tell an operator of each."""

from collections.abc import Iterable

from pipeline.core.settings.ingestion import IngestionSettings

#: The setting behind each, and what it counts.
_OVER_A_LIMIT = {
    "too_many_parts": ("max_parts", "parts"),
    "nested_too_deeply": ("max_depth", "levels of parts"),
    "too_many_headers": ("max_headers", "headers"),
    "too_many_part_headers": ("max_part_headers", "headers on one part"),
    "too_many_characters": ("max_body_characters", "characters in its body"),
    "too_many_lines": ("max_body_lines", "lines in its body"),
    "too_many_html_tokens": ("max_html_tokens", "HTML tags and stretches of text"),
    "too_many_pictures": ("max_pictures", "pictures in its body"),
    "too_many_forwards": ("max_forwards", "forwards within forwards"),
    "embedded_too_deeply": ("max_msg_depth", "levels of embedded Outlook mail"),
    "too_many_tnef_values": ("max_tnef_values", "attributes and properties"),
    "too_many_rtf_bytes": ("max_rtf_bytes", "bytes of compressed RTF"),
    "too_many_rtf_tokens": ("max_rtf_tokens", "RTF commands and stretches of text"),
}
_DAMAGE = {
    "encoded_too_often": "its parts are encoded within each other, over and over",
    "truncated_tnef": "it is cut short",
    "unreadable_body": "its RTF body is damaged",
    "answer_in_history": "its sender seems to have written inside the quoted text, in words that bear no sure mark",
    "unclear_quote": "a line under a quoted one may be an answer, or the rest of that line",
    "faint_words": "it has words in the colour of their background, which its sender may not mean to be seen",
    "attachment_without_content": "it names an attachment that it does not hold",
}


def describe_losses(defects: Iterable[str], limits: IngestionSettings) -> str | None:
    """None if the mail was read whole."""
    causes = [cause for defect in defects if (cause := _cause(defect, limits))]
    return f"Some of the mail was not read: {'; '.join(causes)}." if causes else None


def _cause(defect: str, limits: IngestionSettings) -> str | None:
    if defect not in _OVER_A_LIMIT:
        return _DAMAGE.get(defect)
    setting, counted = _OVER_A_LIMIT[defect]
    return f"it has more than {getattr(limits, setting):,} {counted} (ingestion.{setting})"
