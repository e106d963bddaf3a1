"""Carrying out decisions, and taking them back."""
