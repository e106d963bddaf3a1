"""The source layer of validation: who sent a mail, to which mailbox, and whether that can be believed."""

from pipeline.mail.senders.authentication import authenticate
from pipeline.mail.senders.controls import SourceCheck, check_source, is_trusted_forwarder
from pipeline.mail.senders.likeness import look_alike

__all__ = ["SourceCheck", "authenticate", "check_source", "is_trusted_forwarder", "look_alike"]
