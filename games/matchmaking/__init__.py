"""The ranked queue, and pairing."""
