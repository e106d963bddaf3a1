"""Tells people and systems what waits and what needs attention. None of it is on a mail's path."""
