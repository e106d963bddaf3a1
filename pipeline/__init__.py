"""The work that is done on a mail, free of Celery. Each part imports only the parts below it."""
