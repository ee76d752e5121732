"""From JSON to models, by their annotations. Fields that a model lacks are passed over."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import datetime
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin

from seabattle_client.errors import BadReply

Model = TypeVar("Model")


def decode(model: type[Model], data: Any) -> Model:
    try:
        decoded: Model = _convert(model, data)
    except (AttributeError, TypeError, ValueError) as error:
        raise BadReply(f"The answer is not the API's {model.__name__}: {error}") from error
    return decoded


def field_of(reply: Any, name: str) -> Any:
    if not isinstance(reply, dict) or name not in reply:
        raise BadReply(f"The answer is not the API's: it has no `{name}`. Check the server's address.")
    return reply[name]


def _convert(kind: Any, value: Any) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return None if value is None else _convert(parts[0], value)
    if origin is tuple:
        return tuple(_convert(parts[0], item) for item in value)
    if origin is Mapping:
        return {key: _convert(parts[1], item) for key, item in value.items()}
    if kind is datetime:
        return datetime.fromisoformat(value)
    if isinstance(kind, type) and is_dataclass(kind):
        known = [field for field in fields(kind) if field.name in value]
        return kind(**{field.name: _convert(field.type, value[field.name]) for field in known})
    return value
