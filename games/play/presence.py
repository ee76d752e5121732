"""A player's streams are their presence. They are away from the moment the last one closes."""

from datetime import timedelta

from django.db.models import Q
from django.db.models.functions import Now

from games.engine.absence import come_back, go_away
from games.models import Heartbeat, Presence, WebProcess
from games.play.loading import LoadedGame, read, require_visible
from games.play.store import apply, locked

LEASE = timedelta(seconds=15)
# A process that is running has renewed its lease within this time.
RUNNING_WITHIN = timedelta(seconds=4)


def visit(game_id: str, account_id: str | None) -> LoadedGame:
    """The game, for a request to it: any request of a player's ends their being away."""
    game = require_visible(read(game_id), account_id)
    seat = game.seat_of(account_id)
    if seat is None or game.state.side(seat).away_since is None:
        return game
    with locked(game_id) as game:
        return welcome_back(game, account_id)


def welcome_back(game: LoadedGame, account_id: str | None) -> LoadedGame:
    """For a game that is locked."""
    seat = game.seat_of(account_id)
    return game if seat is None else apply(game, come_back(game.state, seat, game.now))


def open_stream(stream_id: str, game_id: str, account_id: str, process_id: str) -> None:
    with locked(game_id) as game:
        seat = game.require_seat(account_id)
        Presence.objects.create(id=stream_id, game_id=game_id, seat=seat, process_id=process_id)
        welcome_back(game, account_id)


def close_stream(stream_id: str, game_id: str) -> None:
    """Safe to repeat, and to call for a stream that never opened."""
    with locked(game_id) as game:
        seats = dict(Presence.objects.filter(game=game_id).values_list("id", "seat"))
        seat = seats.pop(stream_id, None)
        if seat is None:
            return
        Presence.objects.filter(id=stream_id).delete()
        if seat not in seats.values():
            apply(game, go_away(game.state, seat, game.now))


def take_lease(process_id: str) -> None:
    WebProcess.objects.create(id=process_id, renewed_at=Now())


def renew_lease(process_id: str, listeners: int) -> bool:
    """False if it has lapsed: the process's streams no longer count, and it must close them."""
    return bool(
        WebProcess.objects.filter(id=process_id, lapsed=False).update(renewed_at=Now(), listeners=listeners)
    )


def others_are_running(process_id: str | None = None) -> bool:
    running = WebProcess.objects.filter(lapsed=False, renewed_at__gt=Now() - RUNNING_WITHIN)
    return running.exclude(id=process_id or "").exists()


def give_up_lease(process_id: str) -> None:
    """Its streams count for a whole lease from now, as if it had died just after renewing."""
    WebProcess.objects.filter(id=process_id, lapsed=False).update(lapsed=True, renewed_at=Now())


def abandoned_streams(limit: int) -> list[tuple[str, str]]:
    """Streams, with their games, whose process has gone. A process is forgotten once it has none."""
    stale = WebProcess.objects.filter(renewed_at__lt=Now() - LEASE)
    if not stale.exists():
        return []
    # In an outage no process can renew and no player can come back, so a lease runs from the end of that.
    unsteady = Q(beat_at__lt=Now() - RUNNING_WITHIN) | Q(outage_at__gt=Now() - LEASE)
    if Heartbeat.objects.filter(unsteady).exists():
        return []
    stale.update(lapsed=True)
    dead = stale.filter(lapsed=True)
    dead.filter(streams=None).delete()
    return list(Presence.objects.filter(process__in=dead).values_list("id", "game")[:limit])
