"""What the console shows beside the inbox. Nothing here changes an item."""
