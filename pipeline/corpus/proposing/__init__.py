"""Working out what each capture needs."""
