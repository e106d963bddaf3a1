"""Recognises mail that no person meant for us: bounces, automatic replies and bulk mail."""
