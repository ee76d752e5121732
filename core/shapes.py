"""Words for typing a reply or an event, once, as a `TypedDict` or dataclass.

`core.api.serializers` turns it into the schema. In `Annotated`, a string describes the field.
`Json` at the end of a class's name is left out of the schema.
"""

from collections.abc import Iterable, Mapping
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple, NewType, TypedDict, TypeVar, get_args, overload

# RFC 3339 with milliseconds, in UTC.
Timestamp = NewType("Timestamp", str)
# As it is read back. Each kind is written through a `TypedDict` of its own.
Event = Mapping[str, Any]

Shape = TypeVar("Shape")


@overload
def stamp(moment: datetime) -> Timestamp: ...
@overload
def stamp(moment: None) -> None: ...
def stamp(moment: datetime | None) -> Timestamp | None:
    """For a time in UTC."""
    return Timestamp(moment.isoformat(timespec="milliseconds")[:-6] + "Z") if moment else None


class Stamped(TypedDict):
    """What every kind of event starts from. Each adds its `type`, as a `Literal`."""

    at: Timestamp


class AnyEvent(Stamped):
    """What every event has, even one of a `type` that a later release adds."""

    id: int
    type: str


class Values(NamedTuple):
    """What a string can be."""

    known: tuple[str, ...]
    grows: bool


def open_enum(known: Iterable[str]) -> Values:
    """For a set that may grow. A `StrEnum` is taken to be one."""
    return Values(tuple(known), grows=True)


def closed_enum(known: Iterable[str]) -> Values:
    """For a set that never will: a generated client may refuse any other value."""
    return Values(tuple(known), grows=False)


class ClosedEnum(StrEnum):
    """Published as `closed_enum` is."""


class Between(NamedTuple):
    """Bounds a number, or the length of a list."""

    least: int
    most: int


class Schema(dict[str, Any]):
    """A field's JSON Schema, given whole, where its type cannot say it."""


class PageOf(NamedTuple):
    shape: type


class EventTypes:
    """The kinds of event in one kind of log. As a decorator, it adds one."""

    def __init__(self, name: str, prefix: str = "") -> None:
        self.name = name
        self.prefix = prefix
        self.shapes: list[Any] = []

    def __call__(self, shape: Shape) -> Shape:
        self.shapes.append(shape)
        return shape

    def types(self) -> list[str]:
        return sorted(map(type_of, self.shapes))


def type_of(event_shape: Any) -> str:
    return str(get_args(event_shape.__annotations__["type"])[0])
