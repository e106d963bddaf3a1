"""Stores what arrives, durably, before anything is acknowledged."""
