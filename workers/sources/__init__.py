"""The processes that bring mail in. They only store and queue, and acknowledge a mail once it is committed."""
