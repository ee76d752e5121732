"""CSV for people to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable
from datetime import datetime

from django.http import HttpResponse

from core.shapes import stamp

CSV = "text/csv"
# Without it Excel reads UTF-8 as the machine's own encoding, and Zoë becomes ZoÃ«.
BYTE_ORDER_MARK = "\ufeff"
# Where a spreadsheet would start a formula. In much of the world it also starts a new cell after a `;`.
_FORMULA = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def csv_reply(text: str, filename: str) -> HttpResponse:
    sheet = (text if text.isascii() else BYTE_ORDER_MARK + text).encode()
    headers = {"Content-Disposition": f'attachment; filename="{filename}"', "Content-Length": len(sheet)}
    return HttpResponse(sheet, content_type=f"{CSV}; charset=utf-8", headers=headers)


def _cell(value: object) -> object:
    match value:
        case bool():
            return str(value).lower()
        case float():
            return f"{value:.4f}".rstrip("0").rstrip(".")
        case datetime():
            return stamp(value)
        case str():
            return _FORMULA.sub("'", value)
    return value
