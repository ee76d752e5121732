"""Names and choices as people type them."""

import re
from unicodedata import normalize

_SEPARATORS = re.compile(r"[\s_-]+")


def fold(word: str) -> str:
    """The one spelling of a name or choice: `Patrol Boat` and `patrol-boat` are `patrol_boat`."""
    return _SEPARATORS.sub("_", normalize("NFKC", word).strip().lower())
