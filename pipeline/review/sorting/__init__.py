"""Gives everything that waits one task and a suggestion. None of it is on the path to publishing."""
