"""The routes of one game: each parses, calls one action or query, and renders."""
