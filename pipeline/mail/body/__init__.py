"""Turns a body into text, and tells what the sender wrote this time from the rest."""
