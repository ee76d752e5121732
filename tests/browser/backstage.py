"""What no player can do, and what keeps these tests short: see a hidden fleet, and end a timer."""

from datetime import UTC, datetime, timedelta

import psycopg

from core.ids import digest, new_id
from core.shapes import stamp
from games.engine.storage import load_setup, load_state
from tests.games.staff.staff import Script


def hidden_fleet(service, game, seat=1):
    with psycopg.connect(service.database_url) as database:
        query = "SELECT setup::text, state::text FROM games_game WHERE id = %s"
        setup, state = database.execute(query, [game]).fetchone()
    return [ship.plain for ship in load_state(game, load_setup(setup), state).side(seat).fleet]


def run_out(service, *games):
    """Move the deadline into the past. The service's own sweep does the rest."""
    with psycopg.connect(service.database_url) as database:
        database.execute(
            "UPDATE games_game SET due_at = now(),"
            " state = jsonb_set(state, '{deadline}', to_jsonb(%s::text)) WHERE id = ANY(%s)",
            ["2020-01-01T00:00:00.000Z", list(games)],
        )


def set_moment(service, game, name, **from_now):
    """Change the game's `deadline` or `closes_at`. A page sees it when it next reads the game."""
    moment = stamp(datetime.now(UTC) + timedelta(**from_now))
    with psycopg.connect(service.database_url) as database:
        database.execute(
            "UPDATE games_game SET state = jsonb_set(state, %s, to_jsonb(%s::text)) WHERE id = %s",
            [[name], moment, game],
        )


def mark_online(service, player):
    """The service notes its visitors only every so often."""
    with psycopg.connect(service.database_url) as database:
        database.execute(
            "INSERT INTO accounts_lastseen (account_id, at) VALUES (%s, now()) ON CONFLICT DO NOTHING",
            [player.account["id"]],
        )


def set_site(service, sign_ups="open", guests="on", announcement="", maintenance="off"):
    """What `seabattle site` does, without the seconds that a command takes to start."""
    with psycopg.connect(service.database_url) as database:
        database.execute(
            "INSERT INTO accounts_sitesettings"
            " (id, sign_ups, guests, announcement, maintenance, visitors, name_salt)"
            " VALUES (1, %s, %s, %s, %s, 'auto', '') ON CONFLICT (id) DO UPDATE"
            " SET (sign_ups, guests, announcement, maintenance) ="
            " (excluded.sign_ups, excluded.guests, excluded.announcement, excluded.maintenance)",
            [sign_ups, guests, announcement, maintenance],
        )


def make_rated(service, tournament):
    with psycopg.connect(service.database_url) as database:
        database.execute("UPDATE games_tournament SET rated = true WHERE id = %s", [tournament])


def started_long_ago(service, tournament):
    with psycopg.connect(service.database_url) as database:
        query = "UPDATE games_tournament SET started_at = now() - interval '30 days' WHERE id = %s"
        database.execute(query, [tournament])


def rest(service, tournament):
    """As when too many of its organiser's games have been left."""
    with psycopg.connect(service.database_url) as database:
        query = "UPDATE games_tournament SET resting_until = now() + interval '1 hour' WHERE id = %s"
        database.execute(query, [tournament])


def staff_script(service, api):
    """What `seabattle staff-token` gives a superuser, without the seconds that a command takes to start."""
    owner, secret = api.account().account["id"], new_id()
    with psycopg.connect(service.database_url) as database:
        database.execute(
            "UPDATE accounts_account SET is_staff = true, is_superuser = true WHERE id = %s", [owner]
        )
        database.execute(
            "UPDATE accounts_token SET secret_hash = %s, scopes = '{}', staff_permissions = ARRAY("
            " SELECT app_label || '.' || codename FROM auth_permission"
            " JOIN django_content_type kind ON kind.id = content_type_id) WHERE account_id = %s",
            [digest(secret), owner],
        )
    return Script(api.http, secret)
