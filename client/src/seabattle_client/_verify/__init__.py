"""Checks a record from the published rules alone. It shares no code with the server."""
