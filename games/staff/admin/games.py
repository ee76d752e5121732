"""Finding a game, and putting it right."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from games.engine.state import SEATS
from games.models import Game
from games.play.loading import LoadedGame, UnreadableGame, read
from games.staff import names
from games.staff.actions import games as game_actions
from games.staff.actions.arranging import Arranged
from games.staff.actions.notes import notes_for
from games.staff.admin import filters
from games.staff.admin.base import DetailAdmin, staff_of
from games.staff.admin.game_page import game_page
from games.staff.authority import require_over_game
from games.staff.declaring import StaffAction
from games.staff.queries import games_matching, listed_games


def game_row(game: Game) -> dict[str, Any]:
    """For a game from `listed_games`."""
    players = [names.row_name(game, seat) for seat in SEATS]
    pause = names.pause_in(game)
    outcome = "Paused" if pause else names.outcome(game.result, players)
    return {"game": game, "players": " v ".join(players), "outcome": outcome, "pause": pause}


class GameAdmin(DetailAdmin):
    title = "Games"
    list_display = ["id", "players", "status", "ruleset", "is_ranked", "outcome", "started"]
    list_filter = [filters.ByStatus, filters.ByRuleset, filters.ByRanked, filters.ByDate]
    parameters = {"status", "ruleset", "ranked", "from", "to"}
    ordering = ["-created_at", "-id"]
    matching = staticmethod(games_matching)
    search_help_text = "A game's or a tournament's id, any part of a name, or two players, like anne v mary."

    page_template = "admin/game.html"
    authorise = staticmethod(require_over_game)

    def find(self, game_id: str) -> LoadedGame | Game | None:
        try:
            return read(game_id)
        except UnreadableGame:
            return listed_games(Game.objects.all()).get(id=game_id)

    def template_for(self, game: LoadedGame | Game) -> str:
        return "admin/unreadable_game.html" if isinstance(game, Game) else self.page_template

    def details(self, game: LoadedGame | Game) -> dict[str, Any]:
        return game_row(game) if isinstance(game, Game) else game_page(game)

    def describe(self, game: LoadedGame | Game) -> str:
        if isinstance(game, Game):
            return f"{self.players(game)} ({game.id})"
        return f"{' v '.join(names.seat_name(game, seat) for seat in SEATS)} ({game.id})"

    def page(self, request: HttpRequest, subject: Any, details: dict[str, Any]) -> HttpResponse:
        return super().page(request, subject, details | {"notes": notes_for(staff_of(request), subject)})

    def done(self, request: HttpRequest, subject: Any, action: StaffAction, answer: Any) -> HttpResponse:
        if action is game_actions.reveal:
            # No redirect: an address that showed the fleets could be opened again with no entry in the log.
            return self.page(request, subject, game_page(subject, revealed=answer))
        if isinstance(answer, Arranged):
            messages.success(
                request, f"Games {'started' if answer.started else 'arranged'}: {len(answer.games)}."
            )
            return redirect(self.list_url() if answer.started else "admin:games_arrangedgame_changelist")
        return super().done(request, subject, action, answer)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        return listed_games(super().get_queryset(request))

    def players(self, game: Game) -> Any:
        return game_row(game)["players"]

    @admin.display(description="ranked")
    def is_ranked(self, game: Game) -> str:
        return "ranked" if game.ranked else ""

    def outcome(self, game: Game) -> Any:
        return game_row(game)["outcome"]

    @admin.display(description="started (UTC)")
    def started(self, game: Game) -> str:
        return names.moment(game.created_at)
