"""How long the upgrade from 0.2.0 takes: `python -m tests.bench.upgrade [--games N]`.

`--build FOLDER` only builds the database, and keeps it. `--time FOLDER` upgrades a copy of that.
A million games need 11 GB of disk, as much again for a copy, and 3 GB for the backup.
"""

import shutil
import subprocess
import time
from argparse import ArgumentParser
from contextlib import contextmanager
from pathlib import Path
from random import Random

import psycopg

from config.data_folder import prepare_folder
from tests.support.service import clean_environment
from tools.serve.postgres import start_postgres, temporary_folder
from tools.serve.processes import module_command
from tools.serve.redis import start_redis
from tools.serve.supervisor import lock_folder, supervising

DUMP = Path(__file__).parents[1] / "compatibility/dumps/0.2.0.dump"
# In that dump: a rated game that was played out, one of its players, and a game that is being played.
ENDED, PLAYER, LIVE = "'byPCg7ci9WlV'", "'tFwZId0uzgio'", "'tv3BbHtFWfVP'"
LOG_BYTES = 1700
FOR_THE_BUILD = {"fsync": "off", "full_page_writes": "off", "autovacuum": "off", "max_wal_size": "4GB"}
COLUMNS = "SELECT attname FROM pg_attribute WHERE attrelid = %s::regclass AND attnum > 0 AND attidentity = ''"


def an_id(kind, number):
    return f"left(md5('{kind}' || {number}), 12)"


def copies(games):
    """A table, the rows of the dump to copy, which values of `n` get copies, and the columns that differ.

    There is an account for every 10 games. Half of the games are rated, a tenth are in tournaments, and 1 in
    100 is being played. The newest fifth are still in their players' logs.
    """
    accounts, matches, ended = games // 10, games // 10, games - games // 100
    game, account, tournament = an_id("game", "n"), an_id("account", "n"), an_id("tournament", "n / 64")
    first, second = (
        an_id("account", f"({number}) % {accounts}") for number in ("n", f"n + 1 + n / {accounts}")
    )
    own = f"CASE account_id WHEN {PLAYER} THEN {second} ELSE {first} END"
    other = f"CASE account_id WHEN {PLAYER} THEN {first} ELSE {second} END"
    at = f"now() - ({games} - n) * interval '150 days' / {games}"
    salted = "jsonb_set(state, '{sides,0,salt}', to_jsonb(md5('0' || n)))"
    salted = f"jsonb_set({salted}, '{{sides,1,salt}}', to_jsonb(md5('1' || n)))"
    of_a_game = {"id": game, "seat0_id": first, "seat1_id": second, "created_at": at, "state": salted}
    of_a_seat = {"game_id": game, "account_id": own, "created_at": at}
    # Compressed logs are as good as random, and fair play's figures are partly so.
    noise = "(SELECT bytes FROM noise WHERE noise.id = n % 1000)"
    figures = f"figures || jsonb_build_object('pull', encode(substr({noise}, 1, 100), 'base64'))"
    each_account, each_match, mine = range(accounts), range(matches), f"account_id = {PLAYER}"
    return [
        (
            "accounts_account",
            f"id = {PLAYER}",
            each_account,
            {
                "id": account,
                "username": "CASE WHEN n % 100 > 0 THEN 'player_' || n END",
                "name_hash": "md5('name' || n)",
                "deleted_at": "CASE WHEN n % 100 = 0 THEN now() END",
            },
        ),
        (
            "accounts_token",
            mine,
            each_account,
            {"id": an_id("token", "n || id"), "account_id": account, "secret_hash": "md5(id || n)"},
        ),
        *(
            (table, mine, each_account, {"account_id": account})
            for table in ("accounts_lastseen", "games_rating", "games_fairplay")
        ),
        ("games_game", f"id = {ENDED}", range(ended), {**of_a_game, "ended_at": at, "ranked": "n % 2 = 0"}),
        ("games_packedlog", f"game_id = {ENDED}", range(ended), {"game_id": game, "data": noise}),
        (
            "games_seat",
            f"game_id = {ENDED}",
            range(ended),
            {
                **of_a_seat,
                "opponent_id": other,
                "ended_at": at,
                "rated": "n % 2 = 0",
                "figures": f"CASE WHEN n % 2 = 0 THEN {figures} END",
            },
        ),
        (
            "games_ratingchange",
            f"game_id = {ENDED}",
            range(0, ended, 2),
            {**of_a_seat, "opponent_id": other, "number": "n"},
        ),
        (
            "games_accountevent",
            f"data ->> 'game' = {ENDED}",
            range(games - games // 5, ended),
            {
                "account_id": own,
                "number": "100 * n + number",
                "created_at": at,
                "data": f"data || jsonb_build_object('game', {game})",
            },
        ),
        ("games_game", f"id = {LIVE}", range(ended, games), of_a_game),
        ("games_seat", f"game_id = {LIVE}", range(ended, games), of_a_seat),
        ("games_event", f"game_id = {LIVE}", range(ended, games), {"game_id": game}),
        ("games_tournament", "true", range(0, matches, 64), {"id": tournament}),
        (
            "games_entrant",
            "seed = 1",
            each_match,
            {"tournament_id": tournament, "account_id": account, "seed": "n"},
        ),
        ("games_match", "true", each_match, {"id": "n + 100", "tournament_id": tournament, "position": "n"}),
        (
            "games_matchgame",
            "true",
            each_match,
            {"match_id": "n + 100", "tournament_id": tournament, "game_id": game},
        ),
    ]


def fill(database, games):
    database.execute("CREATE TEMPORARY TABLE noise (id integer PRIMARY KEY, bytes bytea)")
    rng = Random(1)
    database.cursor().executemany(
        "INSERT INTO noise VALUES (%s, %s)", [(number, rng.randbytes(LOG_BYTES)) for number in range(1000)]
    )
    # Set aside first, since there is no index to find them by among the copies.
    for table in {table for table, *_ in copies(games)}:
        database.execute(f"CREATE TEMPORARY TABLE first_{table} AS TABLE {table}; ANALYZE first_{table}")
    for table, rows, numbers, changed in copies(games):
        values = {name: name for (name,) in database.execute(COLUMNS, [table])} | changed
        added = database.execute(f"""
            INSERT INTO {table} ({", ".join(values)}) SELECT {", ".join(values.values())}
            FROM generate_series({numbers.start}::bigint, {numbers.stop - 1}, {numbers.step}) n, first_{table}
            WHERE {rows}
        """)
        assert added.rowcount >= len(numbers), table
        print(f"{table}: {added.rowcount:,} rows", flush=True)


@contextmanager
def servers(folder):
    """Gives a connection, and the environment of a command that is to use them."""
    with supervising(folder, lock_folder(folder), "upgrade") as supervisor:
        urls = {"DATABASE_URL": start_postgres(supervisor), "REDIS_URL": start_redis(supervisor)}
        environment = clean_environment() | urls | {"SEABATTLE_DATA": str(folder), "PYTHONUNBUFFERED": "1"}
        environment["PATH"] = f"{supervisor.state.postgres_programs}:{environment['PATH']}"
        with psycopg.connect(urls["DATABASE_URL"], autocommit=True) as database:
            yield database, environment


def build(folder, games):
    prepare_folder(folder)
    with servers(folder) as (database, environment):

        def restore(*options):
            command = ["pg_restore", "--no-owner", f"--dbname={environment['DATABASE_URL']}", *options, DUMP]
            subprocess.run(command, env=environment, check=True)

        for name, value in FOR_THE_BUILD.items():
            database.execute(f"ALTER SYSTEM SET {name} = '{value}'")
        database.execute("SELECT pg_reload_conf()")
        restore("--section=pre-data", "--section=data")
        fill(database, games)
        restore("--section=post-data", "--jobs=2")
        database.execute("VACUUM ANALYZE")
        database.execute("CHECKPOINT")
        database.execute("ALTER SYSTEM RESET ALL")


def time_the_upgrade(folder):
    """The real command, with Postgres's own settings. Each line that it prints ends a step."""
    with servers(folder) as (database, environment):
        size = "SELECT pg_database_size(current_database()) / 1e9"
        print(f"Before: {database.execute(size).fetchone()[0]:.2f} GB")
        started = last = time.monotonic()
        command = module_command("manage", "upgrade")
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as upgrade:
            for line in upgrade.stdout:
                took, last = time.monotonic() - last, time.monotonic()
                print(f"{took:7.1f} s  {line.strip()}", flush=True)
        assert upgrade.returncode == 0
        [backup] = (folder / "backups").iterdir()
        print(
            f"{time.monotonic() - started:7.1f} s  in all. The backup is {backup.stat().st_size / 1e9:.2f} GB"
        )
        print(f"After: {database.execute(size).fetchone()[0]:.2f} GB")


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1_000_000)
    parser.add_argument("--build", type=Path, metavar="FOLDER")
    parser.add_argument("--time", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    if options.build:
        build(options.build.absolute(), options.games)
        return
    with temporary_folder() as folder:
        if options.time:
            shutil.copytree(options.time, folder, dirs_exist_ok=True)
        else:
            build(folder, options.games)
        subprocess.run(["sync", "--file-system", folder], check=True)
        time_the_upgrade(folder)


if __name__ == "__main__":
    main()
