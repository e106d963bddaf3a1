"""The business's own records and sent mail, and their import from CSV."""
