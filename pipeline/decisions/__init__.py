"""What is done about a mail: holds, business keys, corrections and the outbox."""
