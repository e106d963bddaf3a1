"""The Celery pools, the sweeper, the clerk and the mail sources, and the runtime that puts the pipeline together."""
