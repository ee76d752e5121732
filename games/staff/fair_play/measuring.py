"""Measuring rated games for fair play, in the background."""

from collections.abc import Collection, Iterator
from dataclasses import asdict
from typing import Any

from django.db.models import Q, QuerySet

from accounts.models import Kind
from games.models import FairPlay, Seat
from games.play import log
from games.play.loading import LoadedGame, read_many
from games.records.charted_shots import shots_of
from games.records.ended_seats import work_through
from games.staff.fair_play.evidence import Figures, FiredShot, figures_of, weigh
from games.staff.fair_play.pairs import rivalries
from games.staff.fair_play.stored_figures import dump_figures, load_figures

LATEST_GAMES = 200


def measure_new_games() -> None:
    work_through(unmeasured(), _store_figures)


def _store_figures(game_id: str, account_id: str) -> None:
    figures = dump_figures(_figures(game_id, account_id))
    Seat.objects.filter(game=game_id, account=account_id).update(figures=figures)
    refresh(account_id)


def refresh(account_id: str) -> None:
    measured = Seat.objects.filter(account=account_id, figures__isnull=False).exclude(figures={})
    latest: Any = measured.order_by("-created_at").values_list("opponent", "figures")[:LATEST_GAMES]
    evidence = asdict(weigh([(opponent, load_figures(stored)) for opponent, stored in latest][::-1]))
    trades_wins = any(rivalry.stands_out for rivalry in rivalries(account_id))
    FairPlay.objects.update_or_create({**evidence, "trades_wins": trades_wins}, account_id=account_id)


def refresh_pairs(account_ids: Collection[str]) -> None:
    """After an annulment, which can only clear an account of trading wins."""
    for listed in FairPlay.objects.filter(account__in=account_ids, trades_wins=True):
        refresh(listed.account_id)


def standing_out() -> QuerySet[FairPlay]:
    """A bot is meant to play like a program, and someone who is suspended has been dealt with."""
    signs = (
        Q(knows_the_fleet=True) | Q(plays_like_a_program=True, account__kind=Kind.HUMAN) | Q(trades_wins=True)
    )
    listed = FairPlay.objects.filter(signs, account__suspended_at=None, account__deleted_at=None)
    return listed.select_related("account").order_by("-hits_score", "account_id")


def unmeasured() -> QuerySet[Seat]:
    return Seat.objects.filter(rated=True, figures__isnull=True).order_by("-ended_at")


def _figures(game_id: str, account_id: str) -> Figures:
    """Empty for a game that cannot be measured, so that it is not tried for ever."""
    for game in read_many([game_id]):
        enemy = game.state.side(1 - game.require_seat(account_id))
        return figures_of(list(_own_shots(game, account_id)), [ship.squares for ship in enemy.fleet])
    return {}


def _own_shots(game: LoadedGame, account_id: str) -> Iterator[FiredShot]:
    for shot, chart, square in shots_of(game.require_seat(account_id), game.state, log.shots(game.id)):
        if not shot["automatic"]:
            yield FiredShot(chart, square, shot["result"] != "miss")
