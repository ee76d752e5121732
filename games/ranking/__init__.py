"""Ratings and pairing, as pure functions."""
