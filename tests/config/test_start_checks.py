"""A process that would be wrong refuses to start, and an upgrade leaves a way back."""

import os
import subprocess
from pathlib import Path
from select import select

import psycopg
import pytest

from tests.support.service import Service, clean_environment
from tests.support.throwaway import throwaway_services
from tools.serve.ports import free_port
from tools.serve.processes import module_command

pytestmark = pytest.mark.xdist_group("start_checks")

OLD_DUMP = Path(__file__).parents[1] / "compatibility/dumps/0.1.0.dump"
MAIL = {"EMAIL_URL": "smtp://127.0.0.1:1"}
LAST = ("sessions", "0001_initial")
EMPTY = """
from django.db import connection
connection.cursor().execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
"""
FROM_THE_FUTURE = """
    INSERT INTO django_migrations (app, name, applied)
    VALUES ('games', '9999_later', now()), ('oldest_release', '99.0.0', now())
"""


@pytest.fixture(scope="module")
def given():
    with throwaway_services(migrated=True) as services:
        yield {"DATABASE_URL": services.database_url, "REDIS_URL": services.redis_url, "SECRET_KEY": "x"}


@pytest.fixture
def postgres(given):
    with psycopg.connect(given["DATABASE_URL"], autocommit=True) as connection:
        yield connection


@pytest.fixture
def manage(given, tmp_path):
    def run(line, **changes):
        environment = clean_environment() | given | {"SEABATTLE_DATA": str(tmp_path)} | changes
        command = module_command("manage", *line.split())
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=30)
        return done.returncode, done.stdout + done.stderr

    return run


@pytest.mark.parametrize(
    ("line", "changes", "advice"),
    [
        ("worker analysis", {"SECRET_KEY": ""}, "Set SECRET_KEY"),
        ("web --port 0", {"SECRET_KEY": ""}, "Set SECRET_KEY"),
        ("web --port 0", {"REDIS_URL": ""}, "Set REDIS_URL"),
        ("worker clock", {"DATABASE_URL": ""}, "Set DATABASE_URL"),
        ("serve --port 0", MAIL, "set SEABATTLE_URL"),
        ("worker analysis", MAIL, "set SEABATTLE_URL"),
        (
            "serve --port 0",
            MAIL | {"SEABATTLE_URL": "http://a.example", "SEABATTLE_HOSTS": "b.example"},
            "Add it to SEABATTLE_HOSTS",
        ),
        (
            "web --host 0.0.0.0 --port 0",
            {"SEABATTLE_URL": "https://a.example"},
            "set SEABATTLE_TRUSTED_PROXIES",
        ),
        ("web --port 0", {"SEABATTLE_HTTPS": "on"}, "set SEABATTLE_TRUSTED_PROXIES"),
        ("web --port 0", {"SEABATTLE_TRUSTED_PROXIES": "nginx"}, "SEABATTLE_TRUSTED_PROXIES must list"),
    ],
)
def test_a_wrong_setting_is_refused_with_what_to_set(manage, tmp_path, line, changes, advice):
    status, said = manage(line, **changes)
    assert (status, advice in said, "Traceback" in said) == (1, True, False), said
    assert list(tmp_path.iterdir()) == []


def test_a_role_waits_for_postgres_before_it_starts(given):
    environment = clean_environment() | given | {"DATABASE_URL": f"postgres://127.0.0.1:{free_port()}/x"}
    command = module_command("manage", "beat")
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as beat:
        try:
            assert select([beat.stderr], [], [], 30)[0]
            assert "Waiting for Postgres" in beat.stderr.readline()
            assert beat.poll() is None
        finally:
            beat.kill()


@pytest.mark.parametrize(
    "line", ["web --port 0", "worker clock", "beat", "site", "migrate", "serve --port 0"]
)
def test_a_database_that_needs_a_later_version_is_refused(manage, postgres, line):
    postgres.execute(FROM_THE_FUTURE)
    try:
        status, said = manage(line)
    finally:
        postgres.execute("DELETE FROM django_migrations WHERE name IN ('9999_later', '99.0.0')")
    assert (status, "A later Sea Battle" in said, "needs 99.0.0 or later" in said) == (1, True, True), said


def test_an_earlier_database_is_refused_and_not_upgraded_without_a_backup(manage, postgres):
    postgres.execute("DROP TABLE django_session")
    postgres.execute("DELETE FROM django_migrations WHERE (app, name) = (%s, %s)", LAST)
    for line in ("web --port 0", "invite"):
        status, said = manage(line)
        assert (status, "run `seabattle upgrade`" in said) == (1, True), said

    status, said = manage("upgrade", PATH="")
    assert (status, "Nothing was migrated" in said, "pg_dump is not installed" in said) == (1, True, True)
    assert postgres.execute("SELECT to_regclass('django_session')").fetchone() == (None,)
    assert manage("migrate")[0] == manage("invite")[0] == 0


def test_serve_backs_up_before_it_migrates_says_where_and_keeps_three():
    class Upgraded(Service):
        def start(self):
            load = f"from config import dumps; dumps.restore({str(OLD_DUMP)!r})"
            self.manage("shell", "-c", f"{EMPTY}{load}")
            (self.folder / "backups" / ".unfinished-1").mkdir(parents=True)
            for age, name in enumerate(["before-c.dump", "before-b.dump", "before-a.dump", "mine.dump"]):
                (self.folder / "backups" / name).touch()
                os.utime(self.folder / "backups" / name, (100 - age, 100 - age))
            super().start()

    with Upgraded() as service:
        said = [line for line in service.console.read_text().splitlines() if line.startswith("Backed up to ")]
        assert len(said) == 1
        backup = Path(said[0].removeprefix("Backed up to ").removesuffix("."))
        kept = {file.name for file in (service.folder / "backups").iterdir()}
        assert kept == {backup.name, "before-c.dump", "before-b.dump", "mine.dump"}
        assert backup.stat().st_mode & 0o077 == 0
        # It has the tables of the old version, and none that the migrations added.
        assert (b"games_game" in backup.read_bytes(), b"games_tournament" in backup.read_bytes()) == (
            True,
            False,
        )
        assert service.manage("upgrade").stdout == ""


def test_an_https_address_brings_the_safe_settings_with_it(manage):
    shown = "s.SESSION_COOKIE_SECURE,s.STAFF_SECOND_FACTOR,s.ALLOWED_HOSTS[0]"
    line = f"shell -v0 -c s=__import__('django.conf').conf.settings;print({shown})"
    assert manage(line, SEABATTLE_URL="https://a.example") == (0, "True True a.example\n")
    assert manage(line, SEABATTLE_URL="http://a.example") == (0, "False False *\n")
