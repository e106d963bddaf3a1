"""The `ingestion` queue: opens a mail and stores each file in it as a document."""
