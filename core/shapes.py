"""Words for typing a reply or an event, once, as a `TypedDict` or dataclass.

`core.api.serializers` turns it into the schema. In `Annotated`, a string describes the field.
`Json` at the end of a class's name is left out of the schema.
"""

from collections.abc import Iterable, Mapping
from datetime import datetime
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


def open_enum(known: Iterable[str]) -> str:
    """Describes a string whose set of values may grow. A `StrEnum` is described so by itself."""
    return f"So far one of {', '.join(f'`{value}`' for value in known)}."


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
        return sorted(get_args(shape.__annotations__["type"])[0] for shape in self.shapes)
