"""Finding a tournament, and stepping in."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from games.models import StaffAction, Tournament
from games.staff.actions import tournaments as tournament_actions
from games.staff.admin import filters, names
from games.staff.admin.base import Button, DetailAdmin
from games.staff.admin.forms import EntrantForm
from games.staff.authority import require_over_tournament
from games.staff.queries import tournaments_matching
from games.tournaments import presenters, queries


class TournamentAdmin(DetailAdmin):
    title = "Tournaments"
    list_display = ["name", "organiser", "format", "kind", "status", "visibility", "made"]
    list_filter = [filters.ByStage, filters.ByDate]
    parameters = {"status", "from", "to"}
    ordering = ["-created_at", "-id"]
    matching = staticmethod(tournaments_matching)
    search_help_text = "Any part of its name, its id, or the whole name of its organiser or an entrant."

    page_template = "admin/tournament.html"
    describe = staticmethod(str)
    authorise = staticmethod(require_over_tournament)
    buttons = {
        StaffAction.START: Button(
            tournament_actions.start,
            tournament_actions.can_be_started,
            "Entries close, and its first games start now. Whoever is not there loses on time.",
        ),
        StaffAction.REMOVE_ENTRANT: Button(
            tournament_actions.remove_entrant,
            lambda tournament: (
                not tournament.ended_at and tournament.entrants.filter(withdrawal=None).exists()
            ),
            "They forfeit their live games, cannot enter again and cannot win. Their results so far stand.",
            EntrantForm,
        ),
        StaffAction.MAKE_RATED: Button(
            tournament_actions.make_rated,
            tournament_actions.can_be_made_rated,
            "Its games between two people, or two bots, change their ratings. It cannot be undone.",
        ),
        StaffAction.CANCEL: Button(
            tournament_actions.cancel,
            lambda tournament: not tournament.ended_at,
            "Its live games are aborted, and it has no winner. It cannot be resumed.",
        ),
    }

    def find(self, tournament_id: str) -> Tournament | None:
        return queries.tournaments().filter(id=tournament_id).first()

    def details(self, tournament: Tournament) -> dict[str, Any]:
        entrants = {
            entrant.account.username: entrant for entrant in tournament.entrants.select_related("account")
        }
        rows = [
            {**row, "entrant": entrants.get(row["username"] or "")}
            for row in presenters.standings(tournament)
        ]
        matches = tournament.matches.filter(round=tournament.round).order_by("position")
        return {
            "tournament": tournament,
            "standings": rows,
            "matches": presenters.present_matches(tournament, list(matches)),
        }

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tournament]:
        return queries.tournaments()

    @admin.display(description="made (UTC)")
    def made(self, tournament: Tournament) -> str:
        return names.moment(tournament.created_at)
