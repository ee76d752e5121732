"""The documented commands, from one real service to another."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import psycopg
import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from tests.support.fleets import OPEN_WATER
from tests.support.players import Api, Player, firing, ok, sink_all
from tests.support.service import Service


@pytest.mark.timeout(600)
def test_a_backup_taken_during_play_restores_into_an_empty_service_where_the_games_go_on(tmp_path):
    backup, taken = tmp_path / "seabattle.dump", Event()
    with Service({"SEABATTLE_SHOT_SECONDS": "600"}) as service, Api(service.url) as api:
        ada, bob = api.account(), api.account()
        duel, solo = firing(ada, bob), ada.create(ruleset="ten_ship", options={"computer": "hard"})

        def keep_firing():
            for square in OPEN_WATER[:-1]:
                for player in (ada, bob):
                    ok(player.fire(duel, square))
                if taken.wait(0.3):
                    return

        with ThreadPoolExecutor() as threads:
            playing = threads.submit(keep_firing)
            service.manage("backup", str(backup))
            taken.set()
            playing.result()
        log = api.events(duel)
        assert backup.stat().st_mode & 0o077 == 0
        assert "has accounts already" in service.manage("restore", str(backup), check=False).stderr

        # It reads as a sound backup, but no other connection may put its row back.
        rejected = tmp_path / "rejected.dump"
        with psycopg.connect(service.database_url, autocommit=True) as database:
            database.execute("CREATE TABLE mine (pid int CHECK (pid = pg_backend_pid()))")
            database.execute("INSERT INTO mine VALUES (pg_backend_pid())")
        service.manage("backup", str(rejected))

        service.stop()
        service.folder.rename(service.home / "lost")
        cut_short = tmp_path / "cut-short.dump"
        cut_short.write_bytes(backup.read_bytes()[:-200])
        assert "pg_restore failed" in service.manage("restore", str(cut_short), check=False).stderr
        assert "violates check constraint" in service.manage("restore", str(rejected), check=False).stderr
        service.manage(
            "shell", "--command", "from games.matchmaking.tasks import sync_house_bots; sync_house_bots()"
        )
        assert "Restored 2 accounts" in service.manage("restore", str(backup)).stdout
        service.start()

        ada, bob = (Player(api.http, player.token) for player in (ada, bob))
        restored = [event for event in api.events(duel) if event["type"] != "deadline_extended"]
        assert restored == log[: len(restored)]
        assert restored[-1]["type"] == "shot_fired"
        assert ada.play_out(solo)["result"]["reason"] == "sunk"
        assert sink_all(duel, ada, bob)["result"]["reason"] == "sunk"


def test_a_database_with_other_tables_is_not_restored_over(database):
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE invoices ()")
        try:
            with pytest.raises(CommandError, match="not Sea Battle's, such as invoices"):
                call_command("restore", "any.dump")
        finally:
            cursor.execute("DROP TABLE invoices")
