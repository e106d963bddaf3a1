"""The outbox, and the ways in which its events reach subscribers."""
