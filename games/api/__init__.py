"""The routes under /api/v1: each parses, calls one action or query, and renders."""
