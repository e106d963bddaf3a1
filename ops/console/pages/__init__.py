"""The console's pages. Each declares the least role that may use it, and none can leave that out."""
