"""Reads Outlook's own formats: `.msg` and `winmail.dat`."""
