"""A list of events as columns, one for each field, which compress to half the size that the events do.

Each event has an outline: itself, with a column's number in place of each value. A game has few different
ones. Counts and times are kept as the step from the one before.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import accumulate, pairwise
from typing import Any, TypedDict

from core.shapes import Event, stamp

_TIME_FIELDS = ("at", "deadline")
_STAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z")
_EPOCH = datetime.fromtimestamp(0, UTC)
_MILLISECOND = timedelta(milliseconds=1)

# A column's kind, and its values.
Column = tuple[str, list[Any]]


class Table(TypedDict):
    """`order` has the number of each event's outline."""

    outlines: list[Any]
    order: list[int]
    columns: list[Column]


def to_columns(events: list[Event]) -> Table:
    numbers: dict[tuple[str, ...], int] = {}
    columns: defaultdict[int, list[Any]] = defaultdict(list)

    def outline(value: Any, path: tuple[str, ...]) -> Any:
        if isinstance(value, dict):
            return {key: outline(inner, (*path, key)) for key, inner in value.items()}
        kind, value = _kind_of(value, path[-1])
        number = numbers.setdefault((kind, *path), len(numbers))
        columns[number].append(value)
        return number

    outlines: dict[str, int] = {}
    order = [outlines.setdefault(json.dumps(outline(event, ())), len(outlines)) for event in events]
    return Table(
        outlines=[json.loads(text) for text in outlines],
        order=order,
        columns=[_written(kind, columns[number]) for (kind, *_), number in numbers.items()],
    )


def from_columns(table: Table) -> list[Event]:
    values = [_read(*column) for column in table["columns"]]

    def filled(outline: dict[str, Any]) -> Event:
        return {
            key: filled(inner) if isinstance(inner, dict) else next(values[inner])
            for key, inner in outline.items()
        }

    return [filled(table["outlines"][number]) for number in table["order"]]


def _kind_of(value: Any, field: str) -> tuple[str, Any]:
    if field in _TIME_FIELDS and isinstance(value, str) and _STAMP.fullmatch(value):
        return "times", (datetime.fromisoformat(value) - _EPOCH) // _MILLISECOND
    return "counts" if field == "number" and type(value) is int else "plain", value


def _written(kind: str, values: list[Any]) -> Column:
    return kind, values if kind == "plain" else [after - before for before, after in pairwise([0, *values])]


def _read(kind: str, values: list[Any]) -> Iterator[Any]:
    if kind == "times":
        return (stamp(_EPOCH + count * _MILLISECOND) for count in accumulate(values))
    return accumulate(values) if kind == "counts" else iter(values)
