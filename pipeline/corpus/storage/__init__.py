"""The only code that writes in a corpus."""
