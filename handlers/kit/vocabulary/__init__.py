"""The words that the kit's readers know, apart from the logic that uses them."""
