"""The serializer that says what a `TypedDict` says. It serves the schema alone: no reply goes through it."""

from datetime import datetime
from enum import StrEnum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NotRequired, Union, get_args, get_origin, get_type_hints

from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema_field
from rest_framework import serializers

from core.api.inputs import Choice
from core.shapes import Between, ClosedEnum, EventTypes, PageOf, Schema, Timestamp, Values, type_of

_FIELDS: dict[Any, Any] = {
    str: serializers.CharField,
    int: serializers.IntegerField,
    float: serializers.FloatField,
    Any: serializers.JSONField,
    bool: serializers.BooleanField,
    datetime: serializers.DateTimeField,
    Timestamp: serializers.DateTimeField,
}
_EVENT_ID = Annotated[int, "The event's number in its log: 1, 2, 3 and so on, with no gap."]


@cache
def serializer_for(shape: Any) -> Any:
    if shape is str:
        return shape
    if isinstance(shape, PageOf):
        name = serializer_for(shape.shape).__name__ + "Page"
        following = serializers.URLField(allow_null=True, help_text="The next page, or null on the last.")
        return _serializer(name, None, {"results": list[shape.shape]}, next=following)
    name = shape.__name__.removesuffix("Json")
    return _serializer(name, shape.__doc__, _hints(shape))


def _hints(shape: Any) -> dict[str, Any]:
    return get_type_hints(shape, include_extras=True)


def _serializer(name: str, about: str | None, hints: dict[str, Any], **more: Any) -> Any:
    fields = {field: _field(hint) for field, hint in hints.items()}
    return type(name, (serializers.Serializer,), {"__doc__": about, **fields, **more})


def _field(hint: Any, *notes: Any, **options: Any) -> Any:
    origin, inner = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _field(inner[0], *notes, *inner[1:], **options)
    if origin is NotRequired:
        return _field(inner[0], *notes, required=False, **options)
    schema = next((note for note in notes if isinstance(note, Schema)), None)
    if origin in (Union, UnionType) and not schema:
        [only] = set(inner) - {NoneType}
        return _field(only, *notes, allow_null=True, **options)
    if origin is None and isinstance(hint, type) and issubclass(hint, StrEnum):
        return _field(str, *notes, Values(tuple(hint), grows=not issubclass(hint, ClosedEnum)), **options)

    options["help_text"] = " ".join(note for note in notes if isinstance(note, str)) or None
    if schema:
        return extend_schema_field(dict(schema))(type("Given", (serializers.JSONField,), {}))(**options)
    for note in notes:
        if isinstance(note, EventTypes):
            return _event_field(note)()
        if isinstance(note, Values):
            return Choice(note.known, grows=note.grows, **options)
        if isinstance(note, Between):
            bounded = "length" if origin is list else "value"
            options |= {f"min_{bounded}": note.least, f"max_{bounded}": note.most}
    if origin is Literal:
        return serializers.ChoiceField(inner, **options)
    if origin is list:
        return serializers.ListField(child=_field(inner[0]), **options)
    if origin is dict:
        return serializers.DictField(child=_field(inner[1]), **options)
    return (_FIELDS.get(hint) or serializer_for(hint))(**options)


def _one_of(log: EventTypes) -> PolymorphicProxySerializer:
    """Any of these events, told apart by `type`."""
    shapes = sorted(log.shapes, key=lambda shape: shape.__name__)
    return PolymorphicProxySerializer(
        log.name,
        {type_of(shape): event_serializer(shape, log.prefix) for shape in shapes},
        resource_type_field_name="type",
    )


@cache
def event_serializer(shape: Any, prefix: str = "") -> Any:
    return _serializer(f"{prefix}{shape.__name__}Event", shape.__doc__, {"id": _EVENT_ID, **_hints(shape)})


@cache
def _event_field(log: EventTypes) -> Any:
    return extend_schema_field(_one_of(log))(type(log.name, (serializers.JSONField,), {}))
