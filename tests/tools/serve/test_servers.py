"""The Postgres and Redis that we run."""

import os
import stat
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import psycopg
import pytest
import redis

from config.data_folder import CannotStart, prepare_folder
from tests.support.service import clean_environment, eventually
from tests.support.throwaway import throwaway_services
from tools.serve.postgres import cluster_path, start_postgres, temporary_folder
from tools.serve.processes import is_alive
from tools.serve.supervisor import lock_folder, supervising

HOLD_THROWAWAY_SERVICES = """
from tests.support.throwaway import throwaway_services
with throwaway_services() as services:
    print(services.database_url, flush=True)
    input()
"""


def test_throwaway_servers_are_private_durable_and_gone_afterwards(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgresql://unset.invalid/mine")
    before = set(psutil.Process().children())
    with throwaway_services() as services:
        started = set(psutil.Process().children()) - before
        with psycopg.connect(services.database_url, autocommit=True) as database:
            settings = dict(database.execute("SELECT name, setting FROM pg_settings"))
            database.execute("CREATE DATABASE another")
        wanted = {"fsync": "on", "synchronous_commit": "on", "server_encoding": "UTF8", "TimeZone": "UTC"}
        assert wanted.items() <= settings.items()
        assert settings["listen_addresses"] == "127.0.0.1"
        with redis.Redis.from_url(services.redis_url) as client:
            assert client.config_get("bind") == {"bind": "127.0.0.1"}

        with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
            psycopg.connect(services.database_url, password="wrong")
        with pytest.raises(redis.AuthenticationError):
            redis.Redis("127.0.0.1", urlsplit(services.redis_url).port).ping()
        command_lines = " ".join(word for process in started for word in process.cmdline())
        assert all(urlsplit(url).password not in command_lines for url in vars(services).values())

    assert len(started) >= 2
    assert not any(map(is_alive, started))
    assert not Path(settings["data_directory"]).parent.exists()


def test_throwaway_servers_do_not_outlive_a_killed_test_run():
    with subprocess.Popen(
        [sys.executable, "-c", HOLD_THROWAWAY_SERVICES],
        env=clean_environment(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as run:
        with psycopg.connect(run.stdout.readline().strip()) as database:
            folder = Path(database.execute("SHOW data_directory").fetchone()[0]).parent
        started = psutil.Process(run.pid).children(recursive=True)
        run.kill()

    eventually(lambda: not any(map(is_alive, started)), "the servers to stop")
    assert not folder.exists()


def test_a_database_comes_back_from_whatever_a_crash_leaves(monkeypatch):
    def answers(url: str) -> bool:
        supervisor.restart_dead()
        try:
            with psycopg.connect(url) as database:
                return database.execute("SELECT square FROM shots").fetchall() == [("B7",)]
        except psycopg.OperationalError:
            return False

    with temporary_folder() as folder:
        prepare_folder(folder)
        (folder / "postgres.new" / "cluster").mkdir(parents=True)  # As after an interrupted first start.
        with supervising(folder, lock_folder(folder), "test") as supervisor:
            url = start_postgres(supervisor)
            with psycopg.connect(url, autocommit=True) as database:
                database.execute("CREATE TABLE shots AS SELECT 'B7' AS square")
                stuck = psutil.Process(database.info.backend_pid)
                stuck.suspend()
                supervisor.children["postgres"].process.kill()
                eventually(lambda: answers(url), "Postgres to return on the same port")
                assert not is_alive(stuck)
            pid_file = cluster_path(folder) / "postmaster.pid"
            owner, rest = pid_file.stat(), pid_file.read_text().partition("\n")[2]

        # After a power cut, the id in that file may belong to any program of the same user.
        run_as = supervisor.children["postgres"].spec.run_as
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE, cwd="/", **run_as) as stranger:
            pid_file.write_text(f"{stranger.pid}\n{rest}")
            os.chown(pid_file, owner.st_uid, owner.st_gid)
            with supervising(folder, lock_folder(folder), "test") as supervisor:
                assert answers(start_postgres(supervisor))
            assert stranger.poll() is None

        password = folder / "secrets" / "postgres-password"
        assert stat.S_IMODE(password.stat().st_mode) == 0o600
        password.unlink()
        with (
            supervising(folder, lock_folder(folder), "test") as supervisor,
            pytest.raises(CannotStart, match="Restore that file"),
        ):
            start_postgres(supervisor)
