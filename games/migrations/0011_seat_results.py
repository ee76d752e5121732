import json
from collections.abc import Iterator
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from games.migrations._roles import grant

BATCH = 2000
FILL = """
    UPDATE games_seat seat
    SET ended_at = game.ended_at, public = game.visibility = 'public', ruleset = game.ruleset,
        opponent_id = CASE WHEN game.seat0_id = seat.account_id THEN game.seat1_id ELSE game.seat0_id END,
        shots = new.shots, hits = new.hits, sank_all = new.sank_all
    FROM jsonb_populate_recordset(NULL::games_seat, %s::text::jsonb) new JOIN games_game game ON game.id = new.game_id
    WHERE seat.game_id = new.game_id AND seat.account_id = new.account_id
"""


def squares_of(fleet: str) -> Iterator[int]:
    for ship in fleet.split():
        _, start, direction, length = ship.split("/")
        first = (int(start[1:]) - 1) * 10 + "ABCDEFGHIJ".index(start[0])
        yield from (first + offset * (1 if direction == "across" else 10) for offset in range(int(length)))


def figures(state: Any, seat: int) -> dict[str, Any]:
    """From version 1 of the stored state. An empty seat, or a state that is damaged, gives none."""
    try:
        target = state["sides"][1 - seat]
        struck = int(target["struck"], 16)
        return {
            "shots": struck.bit_count(),
            "hits": sum(struck >> square & 1 for square in squares_of(target["fleet"])),
            "sank_all": (state["winner"], state["reason"]) == (seat, "sunk"),
        }
    except (LookupError, TypeError, ValueError, AttributeError):
        return {"shots": 0, "hits": 0, "sank_all": False}


def fill_seats(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    ended = apps.get_model("games.Game").objects.filter(ended_at__isnull=False).order_by("id")
    after = ""
    while games := list(ended.filter(id__gt=after).values_list("id", "state", "seat0", "seat1")[:BATCH]):
        seats = [
            {"game_id": game_id, "account_id": account_id, **figures(state, seat)}
            for game_id, state, *account_ids in games
            for seat, account_id in enumerate(account_ids)
        ]
        with schema_editor.connection.cursor() as cursor:
            cursor.execute(FILL, [json.dumps(seats)])
        after = games[-1][0]


class Migration(migrations.Migration):
    dependencies = [("games", "0010_people")]

    operations = [
        grant("Moderator", "games.Report", "view_report"),
        grant("Moderator", "games.Game", "close_report"),
        migrations.RunPython(fill_seats, migrations.RunPython.noop),
    ]
