"""A record's JSON, read with no trust in its shape."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from seabattle_client.errors import BadRecord

SEATS = (0, 1)
LONGEST_QUOTE = 80


class Unreadable(BadRecord):
    """Nothing is known to be wrong with the game: it could not be checked at all."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise BadRecord(otherwise)


def quoted(value: Any) -> str:
    text = json.dumps(value, default=str)
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "..."


class Node:
    """A value and its path in the record, so that a complaint can say where."""

    def __init__(self, value: Any, path: str = "") -> None:
        self.value = value
        self.path = path

    def __getitem__(self, name: str) -> "Node":
        self._must_be(isinstance(self.value, dict), "an object")
        path = f"{self.path}.{name}".lstrip(".")
        require(name in self.value, f"{path} is missing")
        return Node(self.value[name], path)

    def __contains__(self, name: str) -> bool:
        self._must_be(isinstance(self.value, dict), "an object")
        return name in self.value

    def __iter__(self) -> Iterator["Node"]:
        self._must_be(isinstance(self.value, list), "a list")
        return (Node(item, f"{self.path}[{index}]") for index, item in enumerate(self.value))

    @property
    def null(self) -> bool:
        return self.value is None

    def text(self) -> str:
        self._must_be(isinstance(self.value, str), "text")
        return str(self.value)

    def flag(self) -> bool:
        self._must_be(isinstance(self.value, bool), "true or false")
        return bool(self.value)

    def number(self) -> int:
        """Some tools write 3 back as 3.0."""
        whole = type(self.value) is int or (type(self.value) is float and self.value.is_integer())
        self._must_be(whole, "a whole number")
        return int(self.value)

    def seat(self) -> int:
        self._must_be(self.number() in SEATS, "0 or 1")
        return self.number()

    def time(self) -> datetime:
        """Some tools write a time back in the local zone, or with other decimals."""
        try:
            return datetime.fromisoformat(self.text())
        except ValueError:
            raise BadRecord(f"{self.path} should be a time, not {quoted(self.value)}") from None

    def by_seat(self) -> list["Node"]:
        entries = list(self)
        self._must_be(len(entries) == len(SEATS), "a list of two")
        return entries

    def expect(self, value: Any, source: str = "the events give") -> None:
        if self.value != value or isinstance(self.value, bool) != isinstance(value, bool):
            raise BadRecord(f"{self.path} is {quoted(self.value)}, but {source} {quoted(value)}")

    def _must_be(self, holds: bool, what: str) -> None:
        if not holds:
            raise BadRecord(f"{self.path} should be {what}, not {quoted(self.value)}")
