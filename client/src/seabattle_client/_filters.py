"""What lists of games and exports can be narrowed by, and leaving out what was not given."""

from datetime import date
from typing import Any, TypedDict


class StatsFilters(TypedDict, total=False):
    ruleset: str | None
    since: date | str | None
    until: date | str | None
    ranked: bool | None
    version: str | None


class Filters(StatsFilters, total=False):
    opponent: str | None
    result: str | None
    pace: str | None


class ListFilters(Filters, total=False):
    abandoned: bool | None


def as_query(filters: StatsFilters, known: type[Any] = Filters) -> dict[str, Any]:
    if unknown := filters.keys() - known.__optional_keys__:
        raise TypeError(f"There is no filter {min(unknown)!r}. Use {', '.join(known.__annotations__)}.")
    return {name: value.isoformat() if isinstance(value, date) else value for name, value in filters.items()}


def given(**values: object) -> dict[str, object]:
    """What is left out is for the server to choose."""
    return {name: value for name, value in values.items() if value is not None}
