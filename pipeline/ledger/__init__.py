"""The job ledger. Postgres knows what is to be done; a message only wakes a worker."""
