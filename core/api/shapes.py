"""Shapes of replies, for the schema alone: replies are built as plain dicts, and tests hold them to these."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from rest_framework import serializers


class Shape(serializers.Serializer[Any]):
    pass


def word(known: Iterable[str], about: str = "", *, null: bool = False) -> serializers.CharField:
    """A string whose set of values may grow, so that it cannot be an enum."""
    values = ", ".join(f"`{value}`" for value in known)
    return serializers.CharField(allow_null=null, help_text=f"{about} So far one of {values}.".strip())


@cache
def page_of(shape: type[Shape]) -> type[Shape]:
    fields = {
        "results": shape(many=True),
        "next": serializers.URLField(allow_null=True, help_text="The next page, or null on the last."),
    }
    return type(shape.__name__ + "Page", (Shape,), fields)


class FieldError(Shape):
    field = serializers.CharField(help_text="A path such as `ships[2].start`. Empty for the body as a whole.")
    code = serializers.CharField()
    detail = serializers.CharField()


class Problem(Shape):
    """An error, as in RFC 9457. Act on `code`, and show `detail` to people."""

    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    code = serializers.CharField(help_text="Stable. New codes may be added.")
    detail = serializers.CharField(help_text="What went wrong, and what to do.")
    errors = FieldError(many=True, required=False)  # type: ignore[assignment]
    limit = serializers.CharField(required=False, help_text="The name of the limit that was reached.")
    retry_after = serializers.IntegerField(required=False, help_text="Seconds, as in `Retry-After`.")
