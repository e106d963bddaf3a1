"""What a token may do. The values are stored, so they never change."""

from enum import StrEnum


class Scope(StrEnum):
    RECORDS_READ = "records:read"
    RECORDS_WRITE = "records:write"
    SENT_WRITE = "sent:write"
    MAIL_WRITE = "mail:write"
    #: To vouch for what it submits, as an operator does for the files that they hand in.
    MAIL_VOUCH = "mail:vouch"
    ITEMS_READ = "items:read"
    EVENTS_READ = "events:read"
