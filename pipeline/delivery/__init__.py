"""The `delivery` queue: sends the outbox's events to subscribers."""
