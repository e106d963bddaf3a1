"""Intake and the five queues, one module each. A queue's class lists what it needs, and `run` does one job."""

from importlib import import_module

from models.states import Stage


def load_stage(stage: Stage) -> None:
    """Imports it ahead of its first job. A pool loads only its own stage's libraries."""
    import_module(f"{__name__}.{stage}")
