"""Identifies, unpacks, scans and reads files, and finds their types and fields."""
