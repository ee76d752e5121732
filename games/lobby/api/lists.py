"""Lists of games, and the filters that they and exports take."""

import re
from dataclasses import replace
from datetime import UTC, date, datetime, time
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from accounts.models import MAX_VERSION_LENGTH
from accounts.privacy import Viewer
from core.api.callers import Open, Scope
from core.api.inputs import Choice, Input, Line, Text
from core.api.logs import WaitQuery
from core.api.paging import PageQuery, newest_first, page, read_cursor
from core.api.routes import Operation, Route
from core.problems import bad_field
from core.shapes import PageOf
from games.engine.rules import RULESET_NAMES, Pace
from games.engine.state import Status
from games.lobby import queries
from games.lobby.queries import ANY_LIVE, GameFilter
from games.models import Game, Seat
from games.play import presenters
from games.play.loading import read_many
from games.play.presenters import GameSummary
from games.play.store import turn_topic

# Stricter than `datetime.fromisoformat`, which reads some Unix times as dates of the 18th century.
_MOMENT = re.compile(
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)"
    r"(?:[T ](?P<clock>\d\d:[\d:.,]++) *(?:Z|UTC|(?P<sign>[+-])?(?P<offset>\d\d(?::?\d\d)?))?)?"
)
_YEAR_LAST = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d\d")
# Turns are in no log, so nothing else would notice a wake-up that was lost.
LOOK_AGAIN_EVERY = 2
ANY_PACE = "any"
IS_SLOW = {Pace.LIVE: False, Pace.SLOW: True, ANY_PACE: None}
WON = {"won": True, "lost": False}


class DayOrTime(Text):
    """A date or a time. A date alone means `time_of_day` on it."""

    default_error_messages = {
        "invalid": "Give a date like 2026-01-31, or a time like 2026-01-31T18:30:00Z.",
        "ambiguous_date": "{typed} is ambiguous, since some put the day first and some the month. "
        "Write year-month-day, like 2026-01-31.",
    }

    def __init__(self, time_of_day: time, **kwargs: Any) -> None:
        super().__init__(required=False, **kwargs)
        self.time_of_day = time_of_day
        self.validators = []

    def to_internal_value(self, data: Any) -> Any:
        text = super().to_internal_value(data).upper()
        if _YEAR_LAST.match(text):
            self.fail("ambiguous_date", typed=text[:10])
        found = _MOMENT.fullmatch(text)
        if found is None:
            self.fail("invalid")
        # An offset has no sign when its `+` was not escaped in the address, and so arrived as a space.
        zone = f"{found['sign'] or '+'}{found['offset'] or '00'}"
        try:
            day = date(int(found["year"]), int(found["month"]), int(found["day"]))
            clock = time.fromisoformat(f"{found['clock'] or self.time_of_day}{zone}")
            return datetime.combine(day, clock).astimezone(UTC)
        except (ValueError, OverflowError):
            self.fail("invalid")


class StatsFilterQuery(Input):
    ruleset = Choice(RULESET_NAMES, grows=True, required=False)
    since = DayOrTime(
        time.min,
        help_text="Games whose `created_at` is this or later: a date like `2026-01-31`, or a time like "
        "`2026-01-31T18:30:00+01:00`. With no zone it is in UTC.",
    )
    until = DayOrTime(
        time.max, help_text="Games whose `created_at` is this or earlier. A date means all of it."
    )
    ranked = serializers.BooleanField(required=False, help_text="Only ranked games, or only the others.")
    version = Line(
        required=False,
        max_length=MAX_VERSION_LENGTH,
        help_text="Only the games that the player played with a token of this `version`. "
        "On `/games` that player is the one named by `opponent`.",
    )


class FilterQuery(StatsFilterQuery):
    result = Choice(
        list(WON),
        required=False,
        help_text="Only the games that the list's player won, or lost. Annulled games are neither. "
        "On `/games` that player is the one named by `opponent`.",
    )
    pace = Choice(list(IS_SLOW), default=ANY_PACE, help_text="`slow` games have a day or more for a move.")
    opponent = Text(
        required=False, max_length=150, help_text="A username: only games with that player, who must exist."
    )


def game_filter(query: dict[str, Any], reader_id: str | None) -> GameFilter:
    since, until, name = query.get("since"), query.get("until"), query.get("opponent")
    if since and until and until < since:
        raise bad_field("until", "conflict", "The end of the span is before its start. Swap them.")
    return GameFilter(
        status=query.get("status"),
        ruleset=query.get("ruleset"),
        since=since,
        until=until,
        ranked=query.get("ranked"),
        slow=IS_SLOW[query.get("pace", ANY_PACE)],
        won=WON.get(query.get("result", "")),
        version=query.get("version"),
        opponent_id=Viewer(reader_id).named_in("opponent", name).id if name else None,
    )


class GamesQuery(PageQuery, FilterQuery):
    status = Choice([*Status, ANY_LIVE], required=False, help_text="`live` is waiting, placing or firing.")
    abandoned = serializers.BooleanField(
        required=False,
        help_text="`false` leaves out the live games that everyone has left, and `true` keeps only those. "
        "They are those whose players have all closed their streams, and untimed ones with no move for "
        "two minutes.",
    )


class PublicGamesQuery(GamesQuery):
    pace = Choice(
        list(IS_SLOW), default=Pace.LIVE.value, help_text="Slow games are listed only if asked for."
    )

    def validate(self, query: dict[str, Any]) -> dict[str, Any]:
        for name in ("result", "version"):
            if name in query and "opponent" not in query:
                advice = "Say whose: name the player in `opponent`, or use `/players/{username}/games`."
                raise serializers.ValidationError({name: advice}, "conflict")
        return query


class MyGamesQuery(GamesQuery, WaitQuery):
    status = Choice(
        [*Status, queries.ANY_LIVE, queries.INVITED, queries.MY_TURN],
        required=False,
        help_text="`live` finds the games to resume, `invited` the open challenges to you, and `my_turn` "
        "those in which you have a fleet to declare ready, or the turn.",
    )


class GameListRoute(Route):
    def list_games(self, rows: QuerySet[Game] | QuerySet[Seat]) -> HttpResponse:
        viewer, column = Viewer(self.viewer), "id" if rows.model is Game else "game_id"

        def summaries(found: list[Any]) -> list[Any]:
            return [
                presenters.game_summary(game, viewer)
                for game in read_many([getattr(row, column) for row in found])
            ]

        return newest_first(self.request, self.query, self.filtered(rows, column), summaries, tie=column)

    def filtered(self, rows: QuerySet[Any], game_column: str) -> QuerySet[Any]:
        if (abandoned := self.query.get("abandoned")) is None:
            return rows
        left = queries.is_abandoned(game_column)
        return rows.filter(left if abandoned else ~left)


class MyGames(GameListRoute):
    tag = "Accounts"

    @Operation("list_my_games", Scope.READ, {200: PageOf(GameSummary)}, query=MyGamesQuery)
    def get(self, request: Request) -> HttpResponse:
        """List your games, newest first.

        `status=my_turn` has the nearest deadline first, and each game whole, so that you can fire without
        reading it again. With `wait`, that list is held until it has a game.
        """
        if self.query.get("status") == queries.MY_TURN:
            return self._my_turn()
        listed = (
            queries.challenges_to if self.query.get("status") == queries.INVITED else queries.seats_matching
        )
        return self.list_games(listed(self.me.account_id, game_filter(self.query, self.reader)))

    def _my_turn(self) -> HttpResponse:
        account_id = self.me.account_id
        live = queries.seats_matching(
            account_id, replace(game_filter(self.query, self.reader), status=ANY_LIVE)
        )
        games = queries.games_that_need(account_id, self.filtered(live, "game_id"))
        if place := read_cursor(self.query, Text(), Text()):
            games = [game for game in games if queries.urgency(game) > place]
        elif self.query["wait"] and not games:
            self.hold(turn_topic(account_id), 0, seconds=self.query["wait"], every=LOOK_AGAIN_EVERY)
        return page(
            self.request,
            self.query,
            games,
            lambda found: [presenters.game_detail(game, account_id) for game in found],
            queries.urgency,
        )


class PlayerGames(GameListRoute):
    tag = "Accounts"

    @Operation(
        "list_player_games",
        Open.TO_ANYONE,
        {200: PageOf(GameSummary)},
        query=GamesQuery,
        errors=["missing_scope"],
    )
    def get(self, request: Request, username: str) -> HttpResponse:
        """List a player's public games, newest first.

        A managed member's club sees all of theirs.
        """
        viewer = Viewer(self.reader)
        account = viewer.named(username)
        return self.list_games(queries.seats_shown(account, viewer, game_filter(self.query, self.reader)))
