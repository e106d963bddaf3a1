"""One file that holds a home: its database, its blobs and its own files."""
