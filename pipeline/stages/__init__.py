"""Intake and the five queues, one module each."""
