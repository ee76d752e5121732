"""Arranged games that are yet to start."""

from dataclasses import asdict
from typing import Any

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from core.sql import as_json
from games.engine.storage import load_setup
from games.models import ArrangedGame, AuditEntry
from games.play.rulesets import present_rules
from games.staff import names
from games.staff.actions.arranging import require_over_arranged
from games.staff.admin.base import DetailAdmin
from games.staff.declaring import StaffAction
from games.staff.queries import accounts_called, audit_log


def _matching(games: QuerySet[ArrangedGame], text: str) -> QuerySet[ArrangedGame]:
    people = accounts_called(text)
    return games.filter(Q(id=text) | Q(seat0__in=people) | Q(seat1__in=people))


class ArrangedGameAdmin(DetailAdmin):
    title = "Games that are yet to start"
    section = "Arranged"
    list_display = ["id", "players", "ruleset", "is_ranked", "starts"]
    parameters = set()
    ordering = ["starts_at", "id"]
    matching = staticmethod(_matching)
    search_help_text = "A game's id, or a player's whole name. To arrange games, go to Games."

    page_template = "admin/arranged.html"
    describe = staticmethod(str)
    authorise = staticmethod(require_over_arranged)

    def subject_for(self, request: HttpRequest, game_id: str) -> ArrangedGame | None:
        return self.get_queryset(request).filter(id=game_id).first()

    def details(self, game: ArrangedGame) -> dict[str, Any]:
        setup = load_setup(as_json(game.setup))
        return {
            "game": game,
            "players": [names.account_link(game.seat0), names.account_link(game.seat1)],
            "rules": present_rules(setup.rules),
            "options": asdict(setup.options),
        }

    def entries_about(self, game: ArrangedGame) -> QuerySet[AuditEntry]:
        return audit_log().filter(deed="arrange", game=None, detail__contains=game.id)

    def done(self, request: HttpRequest, subject: Any, action: StaffAction, answer: Any) -> HttpResponse:
        messages.success(request, f"{action.label}: done.")
        return redirect(self.list_url())

    def get_queryset(self, request: HttpRequest) -> QuerySet[ArrangedGame]:
        return ArrangedGame.objects.select_related("seat0", "seat1")

    def players(self, game: ArrangedGame) -> str:
        return f"{game.seat0} v {game.seat1}"

    @admin.display(description="ranked")
    def is_ranked(self, game: ArrangedGame) -> str:
        return "ranked" if game.ranked else ""

    @admin.display(description="starts (UTC)")
    def starts(self, game: ArrangedGame) -> str:
        return names.moment(game.starts_at)
