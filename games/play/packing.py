"""An ended game's events become one compressed row. Each batch is a transaction, so it may stop anywhere."""

import time
from pathlib import Path

import orjson
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.fields.json import KT

from core import sql
from core.compression import compress, decompress
from core.jobs import is_waiting
from core.shapes import Event
from games.models import Event as EventRow
from games.models import PackedLog
from games.play import jobs
from games.play.columns import from_columns, to_columns

# Of the stored format. Logs were first packed in version 2, which had no dictionary.
VERSION = 3
# Two games' logs, as columns. Never edit it.
DICTIONARY = Path(__file__).with_name("packing_dictionary.json").read_bytes()
BATCH = 50
# Analysis shares this worker. While one is waiting, a pass is a single batch.
SECONDS_A_PASS = 1

# As text, so that each event's keys stay in the order in which Postgres has always given them.
_TAKE = """
    WITH taken AS (DELETE FROM games_event WHERE game_id = ANY(%s) RETURNING game_id, number, data)
    SELECT game_id, '[' || string_agg(data::text, ',' ORDER BY number) || ']' FROM taken GROUP BY game_id
"""


def pack(events: list[Event]) -> bytes:
    return compress({"version": VERSION, **to_columns(events)}, DICTIONARY)


def unpack(data: bytes) -> list[Event]:
    packed = decompress(data, DICTIONARY)
    if packed["version"] > VERSION:
        raise ValueError(
            f"This log is packed in version {packed['version']}, which needs a newer Sea Battle."
        )
    return from_columns(packed)


def pack_ended_games() -> None:
    stop = time.monotonic() + SECONDS_A_PASS
    while _pack_a_batch() == BATCH and time.monotonic() < stop and not is_waiting(jobs.ANALYSE):
        pass


def endings() -> QuerySet[EventRow]:
    """Of unpacked logs. Newest first, so that an earlier release's never hold up one that has just ended."""
    return EventRow.objects.filter(data__type="game_ended").order_by(KT("data__at").desc())


@transaction.atomic
def _pack_a_batch() -> int:
    game_ids = list(endings().select_for_update(skip_locked=True).values_list("game", flat=True)[:BATCH])
    PackedLog.objects.bulk_create(
        PackedLog(game_id=game_id, data=pack(orjson.loads(events)))
        for game_id, events in (sql.run(_TAKE, [game_ids]) if game_ids else ())
    )
    return len(game_ids)
