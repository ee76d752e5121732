"""Reading Server-Sent Events."""

import json
from contextlib import contextmanager

from tests.support.contract import check_shape

ACCEPT = {"Accept": "text/event-stream"}


@contextmanager
def stream(player, path, headers=None, **params):
    """The events, one by one, until the server ends the stream."""
    headers = {**player.headers, **ACCEPT, **(headers or {})}
    with player.http.stream("GET", "/api/v1" + path, headers=headers, params=params) as response:
        response.raise_for_status()
        yield _events(response, "AccountEvent" if path.startswith("/me") else "GameEvent")


def _events(response, shape):
    number = None
    for line in response.iter_lines():
        field, _, value = line.partition(": ")
        assert field in ("", "retry", "id", "data"), line
        if field == "id":
            number = int(value)
        elif field == "data":
            event = json.loads(value)
            check_shape(event, shape)
            assert event["id"] == number
            yield event
