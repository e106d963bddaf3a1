"""What the mail sources keep in the database: their cursors, their health, and the mail that we sent."""
