"""Fits a folder of handlers to its labelled mail. The fleet imports none of this."""
