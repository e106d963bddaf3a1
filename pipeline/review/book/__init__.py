"""The order book: how each record stands, and what is late, unanswered, due or missing."""
