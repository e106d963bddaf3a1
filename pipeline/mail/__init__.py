"""Opens a mail: MIME, Outlook, its new text, and the checks on its sender."""
