"""A person's decision, from the click through its undo window to the outbox."""
