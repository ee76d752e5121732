"""Clearing the rows that are no longer needed."""
