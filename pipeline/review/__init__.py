"""What waits for a person: how it is sorted, what people decide about it, and what that teaches."""
