"""The `classification` queue: anchors an item, types its documents and picks its category."""
