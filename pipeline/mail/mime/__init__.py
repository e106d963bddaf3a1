"""Reads Internet mail, however badly it was written."""
