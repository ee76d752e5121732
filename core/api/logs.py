"""Numbered logs of events: as JSON, held until there is something, or as a stream."""

import math
from typing import Any, NamedTuple

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers

from core.api.inputs import Input, read
from core.api.replies import no_content, reply
from core.api.routes import Route
from core.problems import Problem, bad_field
from core.shapes import Event

MAX_WAIT = 30
PAGE = 500
LAST_EVENT_ID = OpenApiParameter(
    "Last-Event-ID", int, OpenApiParameter.HEADER, description="Overrides `after`, as a resumed stream needs."
)


class WaitQuery(Input):
    wait = serializers.FloatField(
        min_value=0,
        default=0,
        help_text=f"Seconds to hold the request for. Over {MAX_WAIT} means {MAX_WAIT}.",
    )

    def validate_wait(self, wait: float) -> float:
        if math.isnan(wait):
            raise serializers.ValidationError("Give a number of seconds.")
        return min(wait, MAX_WAIT)


class LogPage(NamedTuple):
    """`cursor` is the number of the last event here, and `more` whether the log goes on past it."""

    events: list[Event]
    cursor: int
    more: bool


def numbered_event(number: int, data: Event) -> Event:
    return {"id": number, "type": data["type"], "at": data["at"], **data}


class LogQuery(WaitQuery):
    after = serializers.IntegerField(
        min_value=0, required=False, help_text="Give the events above this number."
    )


class LogRoute(Route):
    tag = "Events"

    @property
    def streaming(self) -> bool:
        return "text/event-stream" in self.request.headers.get("Accept", "").lower()

    @property
    def after(self) -> int | None:
        resumed = self.request.headers.get("Last-Event-ID", "").strip()
        try:
            after: int | None = (read(LogQuery, {"after": resumed}) if resumed else self.query).get("after")
        except Problem:
            raise bad_field(
                "Last-Event-ID", "invalid", "Send the `id` of the last event that you had."
            ) from None
        return after

    def deliver(self, topic: str, page: LogPage, *, over: bool = False, **how: Any) -> HttpResponse:
        if self.streaming and over and not page.events:
            return no_content()
        if self.streaming:
            self.hold(topic, page.cursor, more=page.more, **how)
        elif self.query["wait"] and not page.events and not over:
            self.hold(topic, page.cursor, seconds=self.query["wait"], for_events=True, **how)
        return reply({"events": page.events, "last_event": page.cursor})
