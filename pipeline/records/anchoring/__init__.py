"""Ties an item, and each of its documents, to the record that it is about."""
