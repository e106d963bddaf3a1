"""The source layer of validation: who sent a mail, to which mailbox, and whether that can be believed."""

from pipeline.validation.source.authentication import authenticate
from pipeline.validation.source.controls import SourceCheck, check_source, is_trusted_forwarder
from pipeline.validation.source.likeness import look_alike

__all__ = ["SourceCheck", "authenticate", "check_source", "is_trusted_forwarder", "look_alike"]
