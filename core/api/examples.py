"""What examples share. Each subject's `examples.py` gives one for every operation, by its name."""

from datetime import UTC, datetime
from typing import Any, NamedTuple


class Example(NamedTuple):
    request: Any = None
    reply: Any = None


class Someone(NamedTuple):
    id: str
    username: str
    kind: str


NOW = datetime(2026, 6, 1, 12, tzinfo=UTC)
GAME_ID = "Vq3nT8xLc1Rw"
SECRET = "sb_" + "x" * 43
ANNE, MARY = Someone("p7GdZ2kQm9Ya", "anne", "human"), Someone("Hs4wB6uNe0Jt", "mary", "human")
LOGIN = {"username": ANNE.username, "password": "a long passphrase"}


def page(*results: Any) -> dict[str, Any]:
    return {"results": results, "next": None}
