"""Leaderboards, seasons and rating history."""

from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from rest_framework import serializers
from rest_framework.request import Request

from accounts.models import Kind
from accounts.privacy import Viewer
from core.api.callers import Open
from core.api.inputs import Choice, Text
from core.api.paging import PageQuery, ShortListQuery, page, read_cursor, short_list
from core.api.routes import Operation, Route
from core.problems import Problem
from core.rate_limits import charge
from core.shapes import PageOf
from core.sql import database_time
from games.engine.rules import DEFAULT_RULESET, RANKED
from games.models import Season
from games.ratings import queries, season_tables, seasons
from games.ratings.season_counting import catch_up


class LeaderboardQuery(PageQuery):
    ruleset = Choice(RANKED, grows=True, default=DEFAULT_RULESET)
    kind = Choice(
        [Kind.HUMAN.value, Kind.BOT.value], grows=True, required=False, help_text="By default `human`."
    )
    provisional = serializers.BooleanField(required=False, help_text="`true` adds provisional ratings.")
    around = Text(
        required=False,
        max_length=150,
        help_text="A username: start at the page that holds them. `kind` and `provisional` are then theirs "
        "by default.",
    )
    season = Text(
        required=False,
        max_length=100,
        help_text="A season's id, or `current`. Its table has those with enough rated games in it, by "
        "`score`. `games`, `wins` and `losses` are then the season's.",
    )

    def validate(self, query: dict[str, Any]) -> dict[str, Any]:
        if "season" in query and "provisional" in query:
            advice = "Leave it out: a season's table has everyone with enough games, provisional or not."
            raise serializers.ValidationError({"provisional": advice}, "conflict")
        return query


class HistoryQuery(PageQuery):
    ruleset = Choice(RANKED, grows=True, required=False)


class RankedRoute(Route):
    tag = "Ranked play"


class Leaderboard(RankedRoute):
    @Operation(
        "get_leaderboard",
        Open.TO_ANYONE,
        {200: PageOf(queries.Standing)},
        query=LeaderboardQuery,
        errors=["not_found"],
    )
    def get(self, request: Request) -> HttpResponse:
        """List the house bots and the accounts that have a rated game, best first."""
        if "season" in self.query:
            return self._season_table()
        query, now, above = self.query, timezone.now(), 0
        own = (
            queries.rating_of(Viewer(self.reader).named_in("around", query["around"]).id, query["ruleset"])
            if "around" in query
            else None
        )
        kind = query.get("kind", own.kind if own else Kind.HUMAN.value)
        provisional = query.get("provisional", bool(own) and queries.present_rating(own, now)["provisional"])
        rows = queries.leaderboard(query["ruleset"], kind, now, provisional=provisional)
        # The cursor carries the rank too: counting those above would make each page cost more than the last.
        if place := read_cursor(
            query, serializers.FloatField(), Text(), serializers.IntegerField(min_value=0, max_value=2**31)
        ):
            rating, account_id, above = place
            rows = rows.filter(rating__lte=rating).exclude(rating=rating, account__gte=account_id)
        elif "around" in query:
            if not (own and rows.filter(id=own.id).exists()):
                raise Problem("not_found", "That player is not on this leaderboard. They need a rated game.")
            better = rows.filter(rating__gte=own.rating).exclude(
                rating=own.rating, account__lte=own.account_id
            )
            above = better.count() // query["limit"] * query["limit"]
            rows = rows[above:]
        return page(
            request,
            query,
            rows,
            lambda found: [
                queries.present_standing(row, rank, now) for rank, row in enumerate(found, above + 1)
            ],
            lambda last: [last.rating, last.account_id, above + query["limit"]],
        )

    def _season_table(self) -> HttpResponse:
        charge("season_tables", self.caller.account_id if self.caller else self.address)
        query, now, above = self.query, database_time(), 0
        catch_up(now)
        season, kind = seasons.find_season(query["season"], now), Kind.HUMAN.value
        if own := "around" in query and Viewer(self.reader).named_in("around", query["around"]):
            kept = season.results.filter(account=own, ruleset=query["ruleset"]).first()
            kind = (kept and kept.kind) or own.kind
        rows = season_tables.table(season, query["ruleset"], query.get("kind", kind), now)
        if place := read_cursor(query, serializers.IntegerField(min_value=0, max_value=2**31)):
            [above] = place
        elif own:
            players = list(rows.values_list("account", flat=True))
            if own.id not in players:
                needed = f"They need {season.min_games} rated games in it."
                raise Problem("not_found", f"That player is not in this season's table. {needed}")
            above = players.index(own.id) // query["limit"] * query["limit"]
        return page(
            self.request,
            query,
            rows[above:],
            lambda found: [season_tables.present_result(row, n) for n, row in enumerate(found, above + 1)],
            lambda last: [above + query["limit"]],
        )


class Seasons(RankedRoute):
    @Operation("list_seasons", Open.TO_ANYONE, {200: PageOf(seasons.SeasonJson)}, query=ShortListQuery)
    def get(self, request: Request) -> HttpResponse:
        """List the seasons, latest first."""
        seasons.add_quarters(now := database_time())
        every = [seasons.present_season(each, now) for each in Season.objects.order_by("-starts_at")]
        return short_list(request, self.query, every)


class RatingHistory(RankedRoute):
    @Operation(
        "list_player_ratings", Open.TO_ANYONE, {200: PageOf(queries.RatingChangeJson)}, query=HistoryQuery
    )
    def get(self, request: Request, username: str) -> HttpResponse:
        """List a player's rating changes, newest first."""
        changes = queries.history(Viewer(self.reader).named(username).id, self.query.get("ruleset"))
        if place := read_cursor(self.query, serializers.IntegerField()):
            changes = changes.filter(number__lt=place[0])
        return page(
            request,
            self.query,
            changes,
            lambda found: [queries.present_change(change) for change in found],
            lambda last: [last.number],
        )
