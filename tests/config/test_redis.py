"""REDIS_URL means the same to every library, and nothing waits for ever on the Redis that it names."""

import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, urlsplit

import psutil
import pytest
import redis
from django.core.exceptions import ImproperlyConfigured
from django.test import override_settings
from kombu.transport import redis as kombu_redis

from config import environment
from config.celery import app
from core import jobs, redis_client
from games.play.jobs import COMPUTER_SHOT
from tests.support.blackhole import Blackhole
from tests.support.players import Api, firing, ok
from tests.support.service import Service, eventually
from tests.support.throwaway import throwaway_services
from tests.support.tools import program
from tools.serve.ports import free_port
from tools.serve.postgres import temporary_folder

PASSWORD = "p@ss;w/rd#?+%41:é"
LOGIN = f":{quote(PASSWORD, safe='')}@"


@pytest.fixture(scope="module")
def doors(django_db_setup):
    """One Redis, with a plain port, a TLS port and a socket. The fixture above has found the program."""
    binary = next(each.exe() for each in psutil.Process().children(True) if "-server" in each.name())
    with temporary_folder() as folder:
        request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
        openssl = [program("openssl"), *request.split(), "-keyout", "key.pem", "-out", "ca.pem"]
        subprocess.run(openssl, cwd=folder, check=True)
        found = {"plain": free_port(), "tls": free_port(), "folder": folder, "login": LOGIN}
        options = (
            "--bind 127.0.0.1 --port {plain} --unixsocket {folder}/socket --tls-port {tls} "
            "--tls-cert-file ca.pem --tls-key-file key.pem --tls-auth-clients no"
        )
        command = [binary, *options.format(**found).split(), "--save", "", "--requirepass", PASSWORD]
        with subprocess.Popen(command, cwd=folder) as server:
            try:
                eventually((folder / "socket").exists, "Redis")
                yield found
            finally:
                server.terminate()


def send_a_task():
    with app.connection_for_write(transport_options={"max_retries": 0}) as connection:
        app.send_task("games.analyse", connection=connection, retry=False, ignore_result=True)


@pytest.mark.parametrize(
    "url",
    [
        "redis://{login}127.0.0.1:{plain}/3",
        "redis://default{login}127.0.0.1:{plain}?db=3",
        "redis://{login}127.0.0.1:{plain}/1?db=3&health_check_interval=5",
        "redis://:p@ss;w%2Frd%23%3F+%2541:é@127.0.0.1:{plain}/3",
        "unix://{login}{folder}/socket?db=3",
        "rediss://{login}localhost:{tls}/3?ssl_ca_certs={folder}/ca.pem",
        "rediss://{login}127.0.0.1:{tls}/3?ssl_cert_reqs=none",
    ],
)
def test_tasks_go_where_everything_else_goes(doors, settings, monkeypatch, url):
    monkeypatch.setenv("REDIS_URL", url.format(**doors))
    settings.REDIS_URL = environment.redis_url()
    monkeypatch.setenv("CELERY_BROKER_URL", "memory://")
    with redis.Redis("127.0.0.1", doors["plain"], db=3, password=PASSWORD) as third:
        third.flushall()
        send_a_task()
        assert third.llen("analysis") == redis_client.client().llen("analysis") == 1


@pytest.mark.parametrize(
    "url", ["rediss://{login}localhost:{tls}", "rediss://{login}127.0.0.1:{tls}?ssl_ca_certs={folder}/ca.pem"]
)
def test_a_certificate_from_a_stranger_or_for_another_name_is_refused(doors, settings, url):
    settings.REDIS_URL = url.format(**doors)
    for use in (send_a_task, redis_client.client().ping):
        with pytest.raises(Exception, match="certificate verify failed"):
            use()


@pytest.mark.parametrize(
    "url",
    [
        "127.0.0.1:6379",
        "redis://:hunter/2@127.0.0.1",
        "redis://:123#hunter@127.0.0.1",
        "redis://:hunter2@127.0.0.1/three",
        "redis://:hunter2@127.0.0.1?database=3",
        "rediss://:hunter2@127.0.0.1?ssl_cert_reqs=perhaps",
    ],
)
def test_a_url_that_cannot_be_read_is_refused_without_being_shown(monkeypatch, url):
    monkeypatch.setenv("REDIS_URL", url)
    with pytest.raises(ImproperlyConfigured, match="REDIS_URL must") as refused:
        environment.redis_url()
    assert "hunter" not in str(refused.value)


def test_connections_have_time_outs_and_keepalives(django_db_setup):
    with app.connection_for_write() as celery:
        for client in (redis_client.client(), celery.default_channel.client):
            connection = client.connection_pool.get_connection()
            assert 0 < connection._sock.gettimeout() == connection.socket_connect_timeout < 5
            assert connection._sock.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
            client.connection_pool.release(connection)


def through(proxy, url):
    return url.replace(f":{urlsplit(url).port}/", f":{proxy.port}/")


def test_one_failure_rids_a_process_of_all_its_dead_connections(django_db_setup, settings, monkeypatch):
    monkeypatch.setattr(redis_client, "SKIP_SECONDS", 0)
    with Blackhole(urlsplit(settings.REDIS_URL).port) as proxy, ThreadPoolExecutor(4) as threads:
        settings.REDIS_URL = through(proxy, settings.REDIS_URL)

        def ask(_):
            return redis_client.attempt(lambda: redis_client.client().blpop("nothing", 0.01) or "answered")

        list(threads.map(ask, range(8)))
        proxy.vanish()
        proxy.come_back()
        assert ask(0) is None
        assert set(threads.map(ask, range(4))) == {"answered"}


def test_a_threads_dead_connection_for_jobs_causes_no_second_failure(database, settings, monkeypatch):
    monkeypatch.setattr(redis_client, "SKIP_SECONDS", 0)
    with (
        Blackhole(urlsplit(settings.REDIS_URL).port) as proxy,
        override_settings(REDIS_URL=through(proxy, settings.REDIS_URL)),
    ):
        monkeypatch.setattr(jobs, "_thread", threading.local())
        jobs.send_after_commit(COMPUTER_SHOT, "game", 1)
        proxy.vanish()
        proxy.come_back()
        assert redis_client.attempt(redis_client.client().ping) is None
        jobs.send_after_commit(COMPUTER_SHOT, "game", 2)
        assert redis_client.client().llen("computer") == 2


@pytest.mark.timeout(600)
def test_timers_and_the_computer_go_on_after_redis_vanishes_whatever_celery_finds_in_the_environment():
    stray = dict.fromkeys(["CELERY_BROKER_URL", "CELERY_BROKER_READ_URL", "BROKER_URL"], "memory://")
    stray |= dict.fromkeys(["CELERY_RESULT_BACKEND", "CELERY_LOADER", "CELERY_CONFIG_MODULE", "APP"], "other")
    with throwaway_services(migrated=True) as given, Blackhole(urlsplit(given.redis_url).port) as proxy:
        env = {"DATABASE_URL": given.database_url, "REDIS_URL": through(proxy, given.redis_url)}
        with Service(env | stray | {"SEABATTLE_SHOT_SECONDS": "1"}) as service, Api(service.url) as api:
            roles = ("beat", "clock", "computer", "analysis")
            processes = [service.pid(role) for role in roles]
            ada, bob = api.guest(), api.guest()
            solo = ada.create(options={"computer": "easy", "timer": "off"})
            ok(ada.act(solo, "ready"))
            eventually(lambda: ada.look(solo)["turn"]["seat"] == 0, "our turn")

            proxy.vanish()
            duel = firing(ada, bob)
            ok(ada.fire(solo, "A1"))
            time.sleep(6)  # So that the first attempts to reconnect are swallowed too.
            assert (ada.look(solo)["turn"]["seat"], ada.look(duel)["status"]) == (1, "firing")
            proxy.come_back()

            eventually(lambda: ada.look(solo)["turn"]["seat"] == 0, "the computer's shot", 40)
            eventually(lambda: ada.look(duel)["result"], "the time-outs", 40)
            ok(ada.act(solo, "leave"))
            eventually(lambda: api.get(f"/games/{solo}/analysis").status_code == 200, "the analysis")
            assert [service.pid(role) for role in roles] == processes


@pytest.mark.parametrize("name", ["_brpop_start", "_connparams", "_in_poll"])
def test_kombu_still_has_the_private_name_that_the_broker_uses(name):
    assert hasattr(kombu_redis.Channel, name)
