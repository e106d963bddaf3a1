"""Scores what the fleet made of a labelled folder."""
