"""The manual's pgbouncer.ini and DATABASE_URL, with a real PgBouncer."""

import re
import subprocess
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psycopg
import pytest

from config.postgres.base import TIMEOUTS
from tests.support.oauth import hidden_fields
from tests.support.players import PASSWORD, Api, firing, ok, problem
from tests.support.service import Service, clean_environment, eventually
from tests.support.throwaway import throwaway_services
from tests.support.tools import program
from tools.serve.ports import free_port
from tools.serve.postgres import postgres_user, temporary_folder
from tools.serve.processes import module_command

SECTION = (Path(__file__).parents[2] / "docs/running/operations.md").read_text().partition("## PgBouncer")[2]

pytestmark = pytest.mark.xdist_group("pgbouncer")


@pytest.fixture(scope="module")
def urls():
    """Straight to a migrated Postgres, through PgBouncer, and Redis."""
    pgbouncer = program("pgbouncer")
    with throwaway_services(migrated=True) as given, temporary_folder() as folder:
        direct, port = urlsplit(given.database_url), free_port()

        def here(text):
            changes = {
                "5432": direct.port,
                "6432": port,
                "/etc/pgbouncer": folder,
                "PASSWORD": direct.password,
            }
            return re.sub("|".join(changes), lambda found: str(changes[found[0]]), text)

        (folder / "pgbouncer.ini").write_text(here(re.search(r"```ini\n(.*?)```", SECTION, re.DOTALL)[1]))
        (folder / "userlist.txt").write_text(here(re.search(r'`("seabattle" .*?)`', SECTION)[1]) + "\n")
        pooled = here(re.search(r"DATABASE_URL='(.*)'", SECTION)[1])
        account = postgres_user()  # Like Postgres, it refuses to run as root.
        for path in (folder, *folder.iterdir()):
            account.chown(path)

        def listening():
            with suppress(psycopg.OperationalError), connect(pooled):
                return True

        with subprocess.Popen([pgbouncer, "pgbouncer.ini"], cwd=folder, **account.run_as) as process:
            try:
                eventually(listening, "PgBouncer", 20)
                yield given.database_url, pooled, given.redis_url
            finally:
                process.kill()


def connect(url):
    return psycopg.connect(url.partition("?")[0], prepare_threshold=None)


def test_a_server_connection_has_the_services_bounds_though_nobody_set_them_on_it(urls):
    direct, pooled, _ = urls
    with connect(direct) as holder, connect(pooled) as waiter:
        settings = "SELECT name, setting::int FROM pg_settings WHERE name = ANY(%s)"
        assert dict(waiter.execute(settings, [list(TIMEOUTS)])) == TIMEOUTS
        holder.execute("LOCK games_game")
        with pytest.raises(psycopg.errors.LockNotAvailable):
            waiter.execute("SELECT FROM games_game")


@pytest.mark.timeout(600)
def test_games_are_played_timed_out_and_refused_when_locked(urls):
    direct, pooled, redis_url = urls
    env = {"DATABASE_URL": pooled, "REDIS_URL": redis_url, "SEABATTLE_SHOT_SECONDS": "1"}
    with Service(env) as service, Api(service.url) as api:
        ada, bob = api.account(), api.account()
        solo = ada.create(options={"computer": "normal", "timer": "off"})
        assert ada.play_out(solo)["result"]["reason"] == "sunk"
        eventually(lambda: api.get(f"/games/{solo}/analysis").status_code == 200, "the analysis")

        duel = firing(ada, bob)
        eventually(lambda: ada.look(duel)["result"], "the time-outs")
        assert "timed_out" in {event["type"] for event in api.events(duel)}
        assert '"level":"ERROR"' not in service.output()

        held = ada.create(options={"computer": "easy", "timer": "off"})
        with connect(direct) as holder:
            holder.execute("SELECT FROM games_game WHERE id = %s FOR UPDATE", [held])
            assert problem(ada.act(held, "ready")) == (503, "unavailable")
        ok(ada.act(held, "ready"))

        service.env["DJANGO_SUPERUSER_PASSWORD"] = PASSWORD
        service.manage("createsuperuser", "--no-input", "--username", "root")
        with httpx.Client(base_url=service.url) as browser:
            form = hidden_fields(browser.get("/admin/login/"))
            browser.post("/admin/login/", data={**form, "username": "root", "password": PASSWORD})
            page = f"/admin/accounts/account/{ada.account['id']}/set_roles/"
            assert all("Moderator" in browser.get(page).text for _ in range(20))


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_postgress_own_programs_are_not_run_through_it(urls, tmp_path, command):
    """pg_dump would leave an empty search path on a connection that the service then borrows."""
    environment = clean_environment() | {"DATABASE_URL": urls[1], "SECRET_KEY": "x"}
    arguments = module_command("manage", command, str(tmp_path / "dump"))
    done = subprocess.run(arguments, env=environment, capture_output=True, text=True)
    assert (done.returncode, "goes straight to Postgres" in done.stderr) == (1, True)
