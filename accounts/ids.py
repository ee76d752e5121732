"""A released migration imports this name from here."""

from core.ids import new_id

__all__ = ["new_id"]
