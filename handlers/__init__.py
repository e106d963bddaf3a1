"""The built-in handlers, one file per category. A handler imports only `handlers.kit`."""
