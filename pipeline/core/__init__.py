"""What every part needs: settings, errors, the database, blobs, logs and text."""
