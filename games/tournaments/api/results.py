"""A tournament's standings, matches, history and records."""

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from core.api.callers import Open
from core.api.inputs import Choice, Text
from core.api.paging import PageQuery, ShortListQuery, page, read_cursor, short_list
from core.api.routes import Operation
from core.shapes import PageOf
from core.spreadsheets import CSV, csv_reply
from games.records.api.games import NDJSON, DownloadRoute
from games.records.queries import Record
from games.tournaments import presenters, queries
from games.tournaments.api.base import TournamentRoute
from games.tournaments.standings import EntrantStanding, as_csv, standings


def _whole_number(**options: object) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=2**31 - 1, **options)  # type: ignore[arg-type]


class MatchesQuery(PageQuery):
    round = _whole_number(required=False, help_text="Only this round's.")
    player = Text(required=False, max_length=150, help_text="A username: only this entrant's.")
    status = Choice(
        ["running", "finished"], required=False, help_text="`running` gives all that have no result."
    )
    order = Choice(["oldest", "newest"], default="oldest", help_text="Which come first.")


class Standings(TournamentRoute):
    @Operation("get_standings", Open.TO_ANYONE, {200: PageOf(EntrantStanding)}, query=ShortListQuery)
    def get(self, request: Request, tournament_id: str) -> HttpResponse:
        """List the entrants, best first.

        Before the start they are in the order of entry.
        """
        return short_list(request, self.query, standings(self.find(tournament_id), self.onlooker))


class StandingsCsv(TournamentRoute):
    @Operation("export_standings", Open.TO_ANYONE, {(200, CSV): str})
    def get(self, request: Request, tournament_id: str) -> HttpResponse:
        """Download the standings, for a spreadsheet.

        A club's has a column `name`. A name that a spreadsheet would take for a formula gets a `'` before it.
        """
        tournament = self.find(tournament_id)
        sheet = as_csv(tournament, standings(tournament, self.onlooker))
        return csv_reply(sheet, f"standings-{tournament.id}.csv")


class Matches(TournamentRoute):
    @Operation("list_matches", Open.TO_ANYONE, {200: PageOf(presenters.MatchJson)}, query=MatchesQuery)
    def get(self, request: Request, tournament_id: str) -> HttpResponse:
        """List the matches that have been paired so far, round by round."""
        tournament = self.find(tournament_id)
        newest = self.query["order"] == "newest"
        matches = tournament.matches.order_by(*(["-round", "-position"] if newest else ["round", "position"]))
        if "status" in self.query:
            matches = matches.filter(over=self.query["status"] == "finished")
        if "round" in self.query:
            matches = matches.filter(round=self.query["round"])
        if name := self.query.get("player"):
            named = tournament.entrants.filter(account=self.onlooker.named_in("player", name))
            matches = matches.filter(players__overlap=list(named.values_list("seed", flat=True)))
        if place := read_cursor(self.query, _whole_number(), _whole_number()):
            on, back = ("lte", "gte") if newest else ("gte", "lte")
            matches = matches.filter(**{f"round__{on}": place[0]})
            matches = matches.exclude(round=place[0], **{f"position__{back}": place[1]})
        return page(
            request,
            self.query,
            matches,
            lambda found: presenters.present_matches(tournament, found, self.onlooker),
            lambda last: [last.round, last.position],
        )


class History(TournamentRoute):
    @Operation(
        "get_tournament_history", Open.TO_ANYONE, {200: PageOf(presenters.HistoryEntryJson)}, query=PageQuery
    )
    def get(self, request: Request, tournament_id: str) -> HttpResponse:
        """List the corrections that have been made, newest first. The latest 200 are kept."""
        tournament = self.find(tournament_id)
        entries = queries.history(tournament)
        if place := read_cursor(self.query, serializers.IntegerField(min_value=0, max_value=2**63 - 1)):
            entries = entries.filter(id__lt=place[0])
        return page(
            request,
            self.query,
            entries,
            lambda found: presenters.present_history(tournament, found, self.onlooker),
            lambda last: [last.id],
        )


class TournamentRecords(TournamentRoute, DownloadRoute):
    @Operation("export_tournament_records", Open.TO_ANYONE, {(200, NDJSON): Record})
    def get(self, request: Request, tournament_id: str) -> HttpResponse:
        """Download the record of every ended game, in the order that they started, one on each line."""
        return self.download(queries.records(self.find(tournament_id), self.onlooker))
