"""A request's body, read as JSON whatever its label says."""

import codecs
from typing import Any

import orjson
from django.http import HttpRequest

from accounts.problems import MAX_BODY_BYTES, Problem


def read_json(request: HttpRequest) -> Any:
    raw = request.read(MAX_BODY_BYTES + 1)
    if len(raw) > MAX_BODY_BYTES:
        raise Problem("too_large")
    # Windows PowerShell saves UTF-16 with a mark; other Windows programs mark their UTF-8.
    encoding = "utf-16" if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        return orjson.loads(raw.decode(encoding).strip() or "{}")
    except UnicodeDecodeError:
        raise Problem("malformed_json", "The body is not UTF-8. Save or send it as UTF-8.") from None
    except orjson.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise Problem("malformed_json", f"The body is not valid JSON: {error.msg} at {where}.") from None
