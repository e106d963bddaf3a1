"""Prometheus metrics, read from the record at each scrape. No worker counts anything."""
