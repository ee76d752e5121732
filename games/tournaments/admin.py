"""Finding a tournament, and stepping in."""

from dataclasses import asdict
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from accounts.privacy import StaffViewer
from games.models import Entrant, Stage, Tournament
from games.play.rulesets import present_rules
from games.staff import names
from games.staff.admin import filters
from games.staff.admin.base import DetailAdmin
from games.staff.queries import accounts_called
from games.tournaments import presenters, queries
from games.tournaments.staff_actions import require_over_tournament
from games.tournaments.staff_forms import MATCHES_OFFERED
from games.tournaments.standings import standings
from games.tournaments.store import options_of, rules_of


class ByStage(filters.OneOf):
    title = parameter_name = "status"
    options = {stage: Q(status=stage) for stage in Stage.values}


def tournaments_matching(tournaments: QuerySet[Tournament], text: str) -> QuerySet[Tournament]:
    people = accounts_called(text)
    entered = Entrant.objects.filter(account__in=people).values("tournament")
    return tournaments.filter(
        Q(name__icontains=text) | Q(id=text) | Q(club=text) | Q(organiser__in=people) | Q(id__in=entered)
    )


class TournamentAdmin(DetailAdmin):
    title = "Tournaments"
    list_display = ["name", "organiser", "format", "kind", "status", "visibility", "made"]
    list_filter = [ByStage, filters.ByDate]
    parameters = {"status", "from", "to"}
    ordering = ["-created_at", "-id"]
    matching = staticmethod(tournaments_matching)
    search_help_text = (
        "Any part of its name, its or its club's id, or the whole name of its organiser or an entrant."
    )

    page_template = "admin/tournament.html"
    describe = staticmethod(str)
    authorise = staticmethod(require_over_tournament)

    def find(self, tournament_id: str) -> Tournament | None:
        return queries.tournaments().filter(id=tournament_id).first()

    def details(self, tournament: Tournament) -> dict[str, Any]:
        staff = StaffViewer(None)
        entrants = {
            entrant.account.username: entrant for entrant in tournament.entrants.select_related("account")
        }
        rows = [
            {**row, "entrant": entrants.get(row["username"] or "")} for row in standings(tournament, staff)
        ]
        latest = tournament.matches.filter(round=tournament.round).order_by("-position")[:MATCHES_OFFERED]
        return {
            "tournament": tournament,
            "rules": present_rules(rules_of(tournament)),
            "options": asdict(options_of(tournament)),
            "standings": rows,
            "matches": presenters.present_matches(tournament, list(latest)[::-1], staff),
            "history": presenters.present_history(tournament, list(queries.history(tournament)), staff),
            "co_organisers": [each.account for each in tournament.co_organisers.select_related("account")],
        }

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tournament]:
        return queries.tournaments()

    @admin.display(description="made (UTC)")
    def made(self, tournament: Tournament) -> str:
        return names.moment(tournament.created_at)


PAGES = {Tournament: TournamentAdmin}
