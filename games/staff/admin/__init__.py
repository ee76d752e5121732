"""Administering matches and accounts."""
