"""The tables that hold postroom's record, and their migrations."""
