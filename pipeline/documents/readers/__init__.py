"""One reader for each family of formats. They run in the sandbox only."""
