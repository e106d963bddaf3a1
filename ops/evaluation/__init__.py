"""`postroom eval`: runs a labelled folder through a fleet of its own, and prints the report."""
