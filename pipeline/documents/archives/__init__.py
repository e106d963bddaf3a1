"""Unpacks archives, within the limits of the item that they came in."""
