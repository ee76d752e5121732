"""Finding a game, and putting it right."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from games.engine.state import SEATS
from games.models import Deed, Game
from games.play.loading import Table, read
from games.staff.actions import games as on_games
from games.staff.admin import filters, names
from games.staff.admin.details import Offer, SubjectAdmin
from games.staff.admin.forms import AwardForm, ExtendForm
from games.staff.admin.game_page import game_page
from games.staff.authority import IN_PLAY, require_over_game
from games.staff.queries import games_matching, listed_games


def _in_play(table: Table) -> bool:
    return table.state.status in IN_PLAY


def game_row(game: Game) -> dict[str, Any]:
    """For a game from `listed_games`."""
    players = [names.row_name(game, seat) for seat in SEATS]
    return {"game": game, "players": " v ".join(players), "outcome": names.outcome(game.result, players)}


class GameAdmin(SubjectAdmin):
    title = "Games"
    list_display = ["id", "players", "status", "ruleset", "is_ranked", "outcome", "started"]
    list_filter = [filters.ByStatus, filters.ByRuleset, filters.ByRanked, filters.ByDate]
    parameters = {"status", "ruleset", "ranked", "from", "to"}
    ordering = ["-created_at", "-id"]
    matching = staticmethod(games_matching)
    search_help_text = "A game's id, a player's whole name or id, or two names for the games between them."

    page_template = "admin/game.html"
    find = staticmethod(read)
    details = staticmethod(game_page)
    authorise = staticmethod(require_over_game)
    offers = {
        Deed.EXTEND: Offer(
            on_games.extend,
            lambda table: _in_play(table) and table.state.setup.timers,
            "Every timer that is running now gets this much longer. The next turn has its usual time.",
            ExtendForm,
        ),
        Deed.AWARD: Offer(
            on_games.award,
            _in_play,
            "The game ends now, and both fleets are shown. A ranked game is rated like any other win.",
            AwardForm,
        ),
        Deed.ABORT: Offer(
            on_games.abort,
            lambda table: not table.state.over,
            "The game ends now, with no winner and no rating change. It cannot be resumed.",
        ),
        Deed.REVEAL: Offer(
            on_games.reveal,
            _in_play,
            "You will see both fleets once, while the game goes on. The audit log will say that you looked.",
        ),
        Deed.ANNUL: Offer(
            on_games.annul,
            lambda table: table.result and table.result["rated"],
            "What this game added to each rating, or took from it, is undone for good. Later games stand.",
        ),
    }

    def describe(self, table: Table) -> str:
        return f"{' v '.join(names.seat_name(table, seat) for seat in SEATS)} ({table.id})"

    def done(self, request: HttpRequest, subject: Any, deed: Deed, answer: Any) -> HttpResponse:
        if deed is Deed.REVEAL:
            # No redirect: an address that showed the fleets could be opened again with no entry in the log.
            return self.page(request, subject, game_page(subject, revealed=answer))
        return super().done(request, subject, deed, answer)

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
