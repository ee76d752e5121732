"""The logs of games and accounts: as JSON, held until there is something, or as a stream."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request

from core.api.callers import Scope
from core.api.inputs import read
from core.api.replies import no_content, reply
from core.api.routes import Open, Operation
from core.problems import Problem, bad_field
from core.rate_limits import charge
from games.play import log
from games.play.api.base import GameRoute, GamesRoute, WaitQuery
from games.play.api.event_shapes import AccountEvents, GameEvents

LAST_EVENT_ID = OpenApiParameter(
    "Last-Event-ID", int, OpenApiParameter.HEADER, description="Overrides `after`, as a resumed stream needs."
)


class LogQuery(WaitQuery):
    after = serializers.IntegerField(
        min_value=0, required=False, help_text="Give the events above this number."
    )


class GameLogQuery(LogQuery):
    presence = serializers.BooleanField(
        default=True, help_text="`false` keeps a player's stream from counting as their connection."
    )


class LogRoute(GamesRoute):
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

    def deliver(self, topic: str, page: log.LogPage, *, over: bool = False, **how: Any) -> HttpResponse:
        if self.streaming and over and not page.events:
            return no_content()
        if self.streaming:
            self.hold(topic, page.cursor, more=page.more, **how)
        elif self.query["wait"] and not page.events and not over:
            self.hold(topic, page.cursor, seconds=self.query["wait"], **how)
        return reply({"events": page.events, "last_event": page.cursor})


class GameLog(LogRoute, GameRoute):
    def lets_the_suspended_listen(self) -> bool:
        """A suspension ends the player's game, and a stream that is already open on it must tell them so."""
        return self.asked_again and self.game().seat_of(self.viewer) is not None

    @Operation(
        "get_game_events",
        Open.TO_ANYONE,
        {200: GameEvents, 204: None},
        query=GameLogQuery,
        headers=[LAST_EVENT_ID],
        errors=["cursor_expired", "missing_scope"],
    )
    def get(self, request: Request, game_id: str) -> HttpResponse:
        """Read or follow a game's events.

        The log is the same for every reader, and holds no secret before `game_ended`. With `wait`, the
        reply is held until there is an event, unless the game is over.

        With `Accept: text/event-stream` the events come as Server-Sent Events, until `game_ended`; asked
        again from there, the stream answers 204. A player's stream is their presence: from when their last
        one closes they have 60 seconds to come back.
        """
        game = self.game()
        onlooker, over = game.seat_of(self.viewer) is None, game.state.over
        plays = not onlooker and not over and self.me.may(Scope.PLAY)
        presence_in = game_id if plays and self.streaming and self.query["presence"] else None
        if presence_in and not self.asked_again:
            # Each coming and going is two events, and some readers load the whole log.
            charge("reconnections", self.me.account_id, game_id)
        page = log.game_events(game, self.after or 0)
        return self.deliver(
            log.game_topic(game_id), page, over=over, presence_in=presence_in, onlooker=onlooker
        )


class AccountLog(LogRoute):
    @Operation(
        "get_my_events",
        Scope.READ,
        {200: AccountEvents},
        query=LogQuery,
        headers=[LAST_EVENT_ID],
        errors=["cursor_expired"],
    )
    def get(self, request: Request) -> HttpResponse:
        """Read or follow your account's events.

        They are kept for 30 days, and read by default from the oldest. With `wait`, the reply is held
        until there is one. With `Accept: text/event-stream` they come as Server-Sent Events, without end.
        """
        account_id = self.me.account_id
        return self.deliver(log.account_topic(account_id), log.account_events(account_id, self.after))
