"""Query parameters that a route does not know. Released clients may send some, so by default they pass."""

import re
from collections.abc import Collection, Sequence
from urllib.parse import quote

from django.http import HttpRequest

from core.api.inputs import MAX_ERRORS, MAX_QUOTED
from core.problems import bad_input

# RFC 7240: preferences are separated by commas, and the first of a name counts.
_HANDLING = re.compile(r'(?:^|,)\s*handling\s*=\s*"?(\w+)', re.IGNORECASE)


def ignored_parameters(request: HttpRequest, unknown: Sequence[str], known: Collection[str]) -> str:
    """The header that names them, or a 422 if the client prefers strict handling."""
    names = [name[:MAX_QUOTED] for name in unknown[:MAX_ERRORS]]
    handling = _HANDLING.search(request.headers.get("Prefer", ""))
    if handling and handling[1].lower() == "strict":
        advice = f"Use only: {', '.join(known)}." if known else "This route takes none."
        detail = f"There is no such parameter. {advice}"
        raise bad_input([{"field": name, "code": "unknown_parameter", "detail": detail} for name in names])
    # Cut again once encoded, since a proxy refuses a reply whose headers are long.
    return ", ".join(quote(name, safe="")[:MAX_QUOTED] for name in names)
