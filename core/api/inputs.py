"""Input as people type it, but never of the wrong type, and never with a field that we do not know."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime
from difflib import get_close_matches
from functools import cache
from typing import Any
from unicodedata import category, normalize

import orjson
from django.http import HttpRequest, QueryDict
from rest_framework import serializers
from rest_framework.exceptions import ErrorDetail, ValidationError
from rest_framework.settings import api_settings

from core.problems import CODES, MAX_BODY_BYTES, FieldError, Problem, bad_field, bad_input

MAX_ERRORS = 20
MAX_QUOTED = 64
# jQuery and others add this parameter to get past caches.
CACHE_BUSTER = "_"


class Input(serializers.Serializer[Any]):
    # No docstring: the schema would show it on every input. Null in an optional field means "left out".
    default_error_messages = {"invalid": "Send a JSON object.", "null": "Send a JSON object."}

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, dict):
            return super().to_internal_value(data)
        unknown = [name for name in data if name not in self.fields][:MAX_ERRORS]
        if unknown:
            raise ValidationError({name[:MAX_QUOTED]: [self._unknown(name[:MAX_QUOTED])] for name in unknown})
        given = {
            name: value for name, value in data.items() if value is not None or self.fields[name].required
        }
        return super().to_internal_value(given)

    def _unknown(self, name: str) -> ErrorDetail:
        return ErrorDetail(f"There is no such field. {_advice(name, self.fields)}", "unknown_field")


class Text(serializers.CharField):
    default_error_messages = {"invalid": "Send a string."}

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


class Line(Text):
    """Text that others will read. Each run of spaces and line ends becomes one space."""

    default_error_messages = {"control_character": "Leave out the control characters."}

    def to_internal_value(self, data: Any) -> str:
        line = " ".join(super().to_internal_value(data).split())
        if any(category(character) == "Cc" for character in line):
            self.fail("control_character")
        return line


class Choice(serializers.ChoiceField):
    """`grows` is for a set that replies give as an `open_enum`, so that its values can be sent back."""

    default_error_messages = {"invalid_choice": "Choose one of: {choices}."}

    def __init__(
        self,
        choices: Sequence[str],
        synonyms: Mapping[str, str] | None = None,
        *,
        grows: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__([str(choice) for choice in choices], **kwargs)
        self.grows = grows
        self.meanings = {**{str(choice): choice for choice in choices}, **(synonyms or {})}

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str) or fold(data) not in self.meanings:
            self.fail("invalid_choice", choices=", ".join(self.choices))
        return self.meanings[fold(data)]


class WholeNumber(serializers.IntegerField):
    default_error_messages = {"invalid": "Send a whole number, without quotes."}

    def to_internal_value(self, data: Any) -> int:
        if isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


class Flag(serializers.BooleanField):
    default_error_messages = {"invalid": "Send true or false, without quotes."}

    def to_internal_value(self, data: Any) -> bool:
        if not isinstance(data, bool):
            self.fail("invalid")
        return data


class Ignored(serializers.JSONField):
    """A field that a reply has, so that what came can be sent back."""

    def __init__(self, help_text: str) -> None:
        super().__init__(required=False, help_text=help_text)

    def to_internal_value(self, data: Any) -> Any:
        raise serializers.SkipField


class Moment(serializers.DateTimeField):
    """A time that decides when something happens. With no offset it could be any of 26 hours."""

    default_error_messages = {
        "invalid": "Give a time with its offset, like 2026-01-31T18:30:00+01:00.",
        "no_offset": "This time has no time zone. Add its offset, as in 2026-01-31T18:30:00+01:00, "
        "or Z for UTC.",
    }

    def enforce_timezone(self, value: datetime) -> datetime:
        if value.tzinfo is None:
            self.fail("no_offset")
        return super().enforce_timezone(value)


def read(shape: type[Input], data: Any) -> dict[str, Any]:
    """The checked values, or a 422 that lists what is wrong."""
    try:
        values: dict[str, Any] = _reader(shape).run_validation(data)
    except ValidationError as error:
        errors = list(_flatten(error.detail, ""))[:MAX_ERRORS]
        # A field may fail with a problem's own code, as a square does.
        code = errors[0]["code"] if len({each["code"] for each in errors}) == 1 else "invalid"
        raise bad_input(errors, code if code in CODES else "invalid") from None
    return values


@cache
def _reader(shape: type[Input]) -> Input:
    """Making one copies all its fields, which costs more than reading does. Reading leaves it unchanged."""
    return shape()


def _flatten(detail: Any, path: str) -> Iterator[FieldError]:
    if isinstance(detail, ErrorDetail):
        yield {"field": re.sub(r"^\.", "", path), "code": detail.code or "invalid", "detail": str(detail)}
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        if isinstance(inner, ErrorDetail) or key == api_settings.NON_FIELD_ERRORS_KEY:
            yield from _flatten(inner, path)
        else:
            yield from _flatten(inner, f"{path}[{key}]" if isinstance(key, int) else f"{path}.{key}")


def read_json(request: HttpRequest) -> Any:
    raw = request.read(MAX_BODY_BYTES + 1)
    if len(raw) > MAX_BODY_BYTES:
        raise Problem("too_large")
    try:
        return orjson.loads(raw.decode(json.detect_encoding(raw)).strip() or "{}")
    except UnicodeDecodeError:
        raise Problem("malformed_json", "The body is not UTF-8. Save or send it as UTF-8.") from None
    except orjson.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise Problem("malformed_json", f"The body is not valid JSON: {error.msg} at {where}.") from None


def fold(word: str) -> str:
    """The one spelling of a name or choice: `Patrol Boat` and `patrol-boat` are `patrol_boat`."""
    return re.sub(r"[\s_-]+", "_", normalize("NFKC", word).strip().lower())


def preference(request: HttpRequest, name: str) -> str | None:
    """From `Prefer`. RFC 7240: preferences are separated by commas, and the first of a name counts."""
    found = re.search(rf'(?:^|,)\s*{name}\s*=\s*"?(\w+)', request.META.get("HTTP_PREFER", "").lower())
    return found[1] if found else None


def read_query(given: QueryDict, shape: type[Input] | None, body: type[Input] | None) -> dict[str, Any]:
    """The checked parameters. An empty one counts as left out. `body` is for advice alone."""
    known = (shape or Input)._declared_fields
    sent = {name: set(values) - {""} for name, values in given.lists() if name != CACHE_BUSTER}
    if unknown := [name[:MAX_QUOTED] for name in sent if name not in known][:MAX_ERRORS]:
        in_body = (body or Input)._declared_fields
        raise bad_input([_unknown_parameter(name, known, in_body) for name in unknown])
    for name, values in sent.items():
        if len(values) > 1:
            raise bad_field(name, "conflict", "This parameter was given twice. Give it one value.")
    return read(shape, {name: value for name in sent for value in sent[name]}) if shape else {}


def _unknown_parameter(name: str, known: Collection[str], in_body: Collection[str]) -> FieldError:
    if fold(name) in in_body:
        detail = f"This belongs in the JSON body, as `{fold(name)}`, and not in the address."
    else:
        detail = f"There is no such parameter. {_advice(name, known)}"
    return {"field": name, "code": "unknown_parameter", "detail": detail}


def _advice(unknown: str, known: Collection[str]) -> str:
    if near := get_close_matches(fold(unknown), known, n=1):
        return f"Did you mean {near[0]}?"
    return f"Use only: {', '.join(known)}." if known else "This route takes none."
