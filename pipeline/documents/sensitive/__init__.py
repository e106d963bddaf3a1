"""Finds card numbers, national ids and the like in text."""
