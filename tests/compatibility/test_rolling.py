"""This release runs beside the next, and migrates beside the one before."""

import re
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from io import StringIO
from pathlib import Path

import psycopg
import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connection

from config import schema
from config.data_folder import CannotStart
from config.management.commands import migrate
from config.schema import OLDEST_BESIDE, read_schema
from games.engine import storage
from games.play import packing
from tests.support.players import firing, ok, sink_all
from tests.support.service import eventually

ROOT = Path(__file__).parents[2]
# The newest versions of the stored forms that each release reads.
READS = {"0.3.0": {storage: 4, packing: 3}}

ADD_A_COLUMN = """
class Migration(migrations.Migration):
    operations = [migrations.RunSQL("ALTER TABLE games_game ADD later integer NOT NULL DEFAULT 0")]
"""
ADD_AN_INDEX = """
class Migration(migrations.Migration):
    atomic = False
    operations = [
        migrations.SeparateDatabaseAndState(state_operations=[
            migrations.CreateModel("Row", [("id", models.TextField(primary_key=True))], {"db_table": "games_game"})
        ]),
        AddIndexConcurrently("Row", models.Index(fields=["id"], name="later")),
    ]
"""  # noqa: E501


def query(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.description and cursor.fetchall()


def record(app, name):
    query(f"INSERT INTO django_migrations (app, name, applied) VALUES ('{app}', '{name}', now())")


def run_migrate(*arguments):
    """On the calling thread's own connection. Gives what it said."""
    with closing(connection):
        call_command("migrate", *arguments, skip_checks=True, stdout=(said := StringIO()), stderr=said)
    return said.getvalue()


@pytest.fixture
def undone(database):
    """Takes back each record of a migration, and each column or index called `later`."""
    [(last,)] = query("SELECT max(id) FROM django_migrations")
    yield
    query(f"DELETE FROM django_migrations WHERE id > {last}; DROP INDEX IF EXISTS later")
    for (table,) in query("SELECT table_name FROM information_schema.columns WHERE column_name = 'later'"):
        query(f"ALTER TABLE {table} DROP later")


@pytest.fixture
def add_migration(undone, settings, tmp_path, monkeypatch):
    def add(text):
        (folder := tmp_path / "later_migrations").mkdir()
        (folder / "__init__.py").touch()
        (folder / "0001_later.py").write_text(
            "from django.contrib.postgres.operations import AddIndexConcurrently\n"
            f"from django.db import migrations, models\n{text}"
        )
        monkeypatch.syspath_prepend(tmp_path)
        settings.MIGRATION_MODULES = {"manual": folder.name}

    monkeypatch.setattr(migrate, "RETRY_SECONDS", 0.05)
    yield add
    for name in ("later_migrations", "later_migrations.0001_later"):
        sys.modules.pop(name, None)


@pytest.fixture
def other(database):
    """Another session, in a transaction."""
    address = {key: connection.settings_dict[key.upper()] for key in ("user", "password", "host", "port")}
    with closing(psycopg.connect(dbname=connection.settings_dict["NAME"], **address)) as session:
        yield session


def test_the_oldest_release_beside_this_is_the_one_before_unless_the_changelog_says_to_stop():
    _, newest, notes, previous, *_ = re.split(r"(?m)^## (.+)$", (ROOT / "CHANGELOG.md").read_text())
    assert newest == settings.VERSION
    assert (newest if "Stop every process" in notes else previous) == OLDEST_BESIDE


def test_nothing_is_stored_in_a_form_that_the_oldest_release_beside_this_cannot_read():
    assert all(form.VERSION <= newest for form, newest in READS[OLDEST_BESIDE].items())  # noqa: SIM300


def test_no_statement_asks_for_every_column():
    """Once prepared, it would fail as soon as its table gained a column."""
    every_column = re.compile(r"(SELECT|RETURNING)\s+\*|\b[a-z_]+\.\*(,|\s+FROM)")
    files = [file for app in ("accounts", "config", "core", "games") for file in (ROOT / app).rglob("*.py")]
    assert [file for file in files if every_column.search(file.read_text())] == []


def test_play_goes_on_when_the_next_release_adds_a_column_to_every_table(undone, other, api, ada, bob):
    def play(game):
        assert sink_all(game, ada, bob)["result"]["reason"] == "sunk"
        packing.pack_ended_games()
        assert ok(bob.get(f"/games/{game}/record"))["events"][-1]["type"] == "game_ended"

    for _ in range(3):  # By now its statements are prepared.
        play(firing(ada, bob))
    begun = firing(ada, bob)
    prepared = query("SELECT name FROM pg_prepared_statements")

    for table in set(connection.introspection.table_names()) - {"django_migrations"}:
        other.execute(f"ALTER TABLE {table} ADD later integer NOT NULL DEFAULT 0")
    other.commit()
    record("games", "9999_later")

    assert len(prepared) > 10
    assert set(prepared) <= set(query("SELECT name FROM pg_prepared_statements"))
    play(begun)
    play(firing(ada, bob))
    api.account("carl")
    read_schema().refuse_unless_it_fits()
    assert "The next release has migrated" in run_migrate()
    with pytest.raises(CannotStart, match=r"games\.9999_later"):
        run_migrate("games", "0001")


def test_a_release_with_no_migration_still_shuts_out_those_two_behind(undone, settings, monkeypatch):
    this, settings.VERSION = settings.VERSION, "98.10.0"
    with monkeypatch.context() as later:
        later.setattr(schema, "OLDEST_BESIDE", "98.9.0")
        with pytest.raises(CannotStart, match=r"before 98\.9\.0, and run `seabattle upgrade`"):
            read_schema().refuse_unless_it_fits()
        run_migrate()
        read_schema().refuse_unless_it_fits()
    settings.VERSION = this
    with pytest.raises(CannotStart, match=r"now needs 98\.9\.0 or later"):
        read_schema().refuse_unless_it_fits()
    settings.VERSION = "98.9.0"
    read_schema().refuse_unless_it_fits()


def test_play_goes_on_while_two_migrators_wait_for_a_table(add_migration, other, ada, bob, monkeypatch):
    game = firing(ada, bob)
    add_migration(ADD_A_COLUMN)
    timed_out, is_lock_timeout = threading.Event(), migrate.is_lock_timeout
    monkeypatch.setattr(migrate, "is_lock_timeout", lambda error: timed_out.set() or is_lock_timeout(error))
    other.execute("LOCK games_game IN ACCESS SHARE MODE")  # As a backup does.
    with ThreadPoolExecutor() as threads:
        try:
            migrators = [threads.submit(run_migrate) for _ in range(2)]
            assert timed_out.wait(30)
            sink_all(game, ada, bob, spare=14)
            assert not any(migrator.done() for migrator in migrators)
        finally:
            other.rollback()
        said = sorted(
            ("... OK" in each.result(), "Waiting for a table" in each.result()) for each in migrators
        )
    assert said == [(False, False), (True, True)]
    assert query("SELECT later FROM games_game") == [(0,)]


def test_a_concurrent_index_waits_as_long_as_it_must_and_survives_an_interruption(add_migration, other):
    def builders():
        return query("SELECT pid FROM pg_stat_progress_create_index WHERE phase LIKE 'waiting%'")

    add_migration(ADD_AN_INDEX)
    other.execute("LOCK games_game IN ROW EXCLUSIVE MODE")
    with ThreadPoolExecutor() as threads:
        try:
            first = threads.submit(run_migrate)
            [(builder,)] = eventually(builders, "the build")
            time.sleep(3 * migrate.LOCK_MILLISECONDS / 1000)
            assert builders() == [(builder,)]
            query(f"SELECT pg_cancel_backend({builder})")
            assert "user request" in str(first.exception(30))
        finally:
            other.rollback()
    valid = "SELECT indisvalid FROM pg_index WHERE indexrelid = 'later'::regclass"
    assert query(valid) == [(False,)]
    run_migrate()
    assert query(valid) == [(True,)]
