"""The business's own records and sent mail, and how a mail is tied to them."""
