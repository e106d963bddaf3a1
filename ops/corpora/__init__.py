"""What the commands for Markdown inboxes share."""
