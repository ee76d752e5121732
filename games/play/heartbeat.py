"""The heartbeat says up to when moves have been getting through. A long gap in it is an outage."""

import time
from collections.abc import Sequence
from contextlib import closing
from datetime import timedelta

from django.db import DEFAULT_DB_ALIAS, connections

from accounts.models import Token
from core import sql
from core.backend import Stalled
from core.ids import new_id
from core.sql import database_time
from games.models import Heartbeat, Seat, Stall
from games.play.presence import others_are_running

OUTAGE_SECONDS = 5
# While no web process ran, nothing noted who was turned away. So a new process counts a shorter gap.
RESTART_SECONDS = 1
# So long does a new process watch for the beat of another that seems to be running.
WATCH_SECONDS = 2.5
# A player who was refused has this long to try again, on the service's time.
RETRY_SECONDS = 5

# One write both finds the gap and moves the beat past it, so no sweep sees one without the other.
# It changes no game, but needs the same locks on tables as a move does.
_BEAT = """
    WITH games AS (UPDATE games_game SET last_event = 0 FROM accounts_token, accounts_account WHERE false),
         events AS (DELETE FROM games_event WHERE false),
         earlier AS (SELECT beat_at FROM games_heartbeat),
         beat AS (
        INSERT INTO games_heartbeat AS heart (id, beat_at, lateness)
        SELECT %s, clock_timestamp() - make_interval(secs => %s), 0 WHERE %s
        ON CONFLICT (id) DO UPDATE SET
            outage_at = CASE WHEN excluded.beat_at - heart.beat_at > make_interval(secs => %s)
                             THEN excluded.beat_at ELSE heart.outage_at END,
            beat_at = greatest(excluded.beat_at, heart.beat_at)
        RETURNING outage_at
    )
    INSERT INTO games_outage (began_at, ended_at)
    SELECT beat_at, outage_at FROM earlier, beat WHERE outage_at > beat_at ON CONFLICT DO NOTHING
"""
# A shot that is too big for the room left in any page, so that a full disk cannot take it.
_REHEARSE = """
    INSERT INTO games_event (game_id, number, data)
    SELECT %s, 0, jsonb_build_object('shot', jsonb_build_object('automatic', false),
                                     'padding', string_agg(md5(random()::text), ''))
    FROM generate_series(1, 1000)
"""


def rehearse_a_move() -> None:
    """Raises unless Postgres gives one more connection, and takes a write. It is never committed."""
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as database:
        database.set_autocommit(False)
        with database.cursor() as cursor:
            cursor.execute(_REHEARSE, [new_id()])


def beat(
    as_of: float | None = None,
    stalled: Sequence[Stalled] = (),
    getting_through: bool = True,
    first: bool = False,
) -> None:
    """Stalls are stored first, so that a sweep which sees the beat sees them too."""
    if stalled:
        _store(stalled)
    gap = RESTART_SECONDS if first and not _another_is_beating() else OUTAGE_SECONDS
    waited = time.monotonic() - as_of if as_of else 0.0
    sql.run(_BEAT, [Heartbeat.ID, waited, getting_through, gap])


def _another_is_beating() -> bool:
    """A fresh lease does not prove it, since that may be of the process that this one replaces."""
    beats = Heartbeat.objects.values_list("beat_at", flat=True)
    before, stop = beats.first(), time.monotonic() + WATCH_SECONDS
    while time.monotonic() < stop and others_are_running():
        time.sleep(0.1)
        if beats.first() != before:
            return True
    return False


def _store(stalled: Sequence[Stalled]) -> None:
    tokens = Token.objects.filter(secret_hash__in={each.token_hash for each in stalled})
    accounts = dict(tokens.values_list("secret_hash", "account"))
    seats = Seat.objects.filter(game__in={each.game_id for each in stalled}, live=True)
    players = set(seats.values_list("game", "account"))
    zero = database_time() - timedelta(seconds=time.monotonic())
    stalls = {
        player: Stall(
            game_id=each.game_id,
            account_id=accounts[each.token_hash],
            since=zero + timedelta(seconds=each.since),
            until=zero + timedelta(seconds=each.until + RETRY_SECONDS),
        )
        for each in stalled
        if (player := (each.game_id, accounts.get(each.token_hash))) in players
    }
    Stall.objects.bulk_create(
        [stalls[player] for player in sorted(stalls)],
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["game", "account"],
        update_fields=["until"],
    )
