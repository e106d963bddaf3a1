"""Reminders: drafted from a point, and sent only on a person's click."""
