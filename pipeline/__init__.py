"""The work that is done on a mail, free of Celery: a package per queue, and what they share."""
