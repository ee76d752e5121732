"""The HAProxy and Postgres of docs/running/several-machines.md, on loopback.

What needs network namespaces is in `tests.bench.cluster`.
"""

import os
import signal
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.conf import settings
from django.core.management import get_commands
from django.db import OperationalError
from environ import Env
from seabattle_client import Client

from config import dumps
from config import web as server
from config.celery import WORKERS
from config.postgres import base, hosts
from tests.bench.cluster import manual
from tests.bench.cluster.database import Database
from tests.bench.cluster.hosts import find_servers
from tests.bench.cluster.network import Host, accepts, kill, run
from tests.support.clock import sweep_after
from tests.support.players import firing, ok
from tests.support.service import eventually
from tests.support.tools import program
from tests.support.web import WebThread
from tests.support.websocket import Socket
from tools.serve.ports import free_port
from tools.serve.postgres import temporary_folder


@pytest.fixture
def folder():
    with temporary_folder() as folder:
        folder.chmod(0o711)
        yield folder


@pytest.fixture
def host(folder):
    made = []

    def host(name, address):
        made.append(Host(name, address, folder))
        return made[-1]

    yield host
    for each in made:
        for process in each.processes:
            if process.poll() is None:
                process.send_signal(signal.SIGQUIT if each.name.startswith("db") else signal.SIGKILL)
                process.wait()


def make_certificate(folder, address):
    """`site.pem` for the balancer. Gives the file that a client must trust."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    request = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={address} -addext"
    run(
        [
            program("openssl"),
            *request.split(),
            f"subjectAltName=IP:{address}",
            "-keyout",
            key,
            "-out",
            certificate,
        ]
    )
    (folder / "site.pem").write_text(certificate.read_text() + key.read_text())
    return certificate


def test_the_page_runs_every_process():
    [web], workers = manual.commands()
    assert {arguments[0] for arguments in (web, *workers)} <= get_commands().keys()
    assert workers == [["beat"], *(["worker", name] for name in WORKERS)]


def test_behind_its_haproxy_a_drain_fails_no_request_and_makes_nobody_away(
    web, api, ada, bob, folder, host, monkeypatch
):
    game, port, balancer = firing(ada, bob), free_port(), host("lb", "127.0.0.1")
    certificate = make_certificate(folder, balancer.address)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    url, trusting = f"https://127.0.0.1:{port}", ssl.create_default_context(cafile=certificate)
    with WebThread() as other, ThreadPoolExecutor() as threads, Client(url, bob.token) as client:
        [text] = manual.blocks("HAProxy", tls=f"ssl crt {folder}/site.pem")
        text = text.replace(":443", f"127.0.0.1:{port}").replace("maxconn 9000", "maxconn 100")
        for documented, running in (("10.0.0.11:8000", web), ("10.0.0.12:8000", other)):
            text = text.replace(documented, f"127.0.0.1:{running.port}")
        (balancer.folder / "haproxy.cfg").write_text(text)
        balancer.start([program("haproxy"), "-db", "-f", "haproxy.cfg"], "haproxy")
        eventually(lambda: accepts(balancer.address, port), "HAProxy")

        heard = threads.submit(lambda: [event.type for event in client.events(game, after=6)])
        try:
            stopping = eventually(
                lambda: next((w for w in (web, other) if w.router.hub.listeners), None), "it"
            )
            stopping.server.handle_exit(signal.SIGTERM, None)
            staying = other if stopping is web else web
            # This one is never sent twice, so any failure would be raised.
            eventually(
                lambda: client.request("POST", "/layouts", {}) and staying.router.hub.listeners, "a move"
            )
            assert stopping.has_stopped()
            sweep_after(0)
            with Socket(url, ada.token, ssl=trusting) as opened:
                ok(opened.player().fire(game, "J10"), 201)
        finally:
            ok(ada.act(game, "leave"))
        assert heard.result() == ["shot_fired", "game_ended"]
    assert f"| {server.NOTICE_SECONDS} s | Fails `/readyz`" in manual.PAGE.read_text()


def test_its_postgres_acknowledges_only_what_the_standby_has_and_is_found_after_promotion(
    folder, host, monkeypatch, django_db_blocker
):
    port, (programs, _) = free_port(), find_servers(folder / "finding")
    # The standby is the first in DATABASE_URL.
    standby, primary = host("db1", "127.0.0.41"), host("db2", "127.0.0.42")
    database = Database(primary, standby, programs, port, password="secret", network="127.0.0.")
    database.set_up()
    url = manual.settings(password="secret", network="127.0.0.")["DATABASE_URL"].replace("5432", str(port))
    given = Env.db_url_config(url.partition("?")[0])
    address = {key: given[key] for key in ("NAME", "USER", "PASSWORD", "HOST", "PORT")}
    ours = base.DatabaseWrapper(settings.DATABASES["default"] | address, "several")
    monkeypatch.setattr(base.DatabaseWrapper, "waits_are_limited", True)
    monkeypatch.setattr(hosts, "_last_reached", None)
    monkeypatch.setattr(dumps, "connection", ours)
    monkeypatch.setenv("PATH", str(programs), prepend=os.pathsep)

    def ask(statement):
        ours.close_if_unusable_or_obsolete()
        with ours.cursor() as cursor:
            cursor.execute(statement)
            return cursor.fetchall() if cursor.description else None

    with django_db_blocker.unblock(), closing(ours):
        ask("CREATE TABLE shots AS SELECT 1 AS number")
        assert ours.get_connection_params()["host"] == "127.0.0.42,127.0.0.41"

        kill(standby.processes.pop())
        ask("SET statement_timeout = 200")
        with monkeypatch.context() as patch:
            patch.setattr(base, "READ_SECONDS", 1)
            with pytest.raises(OperationalError, match="no answer"):
                ask("INSERT INTO shots VALUES (2)")
        assert ask("SELECT number FROM shots") == [(1,)]

        # The old primary stays up but takes no writes, which is the harder case to notice.
        database.ask("ALTER SYSTEM SET default_transaction_read_only = on")
        database.ask("SELECT pg_reload_conf()")
        eventually(lambda: ask("SHOW default_transaction_read_only") == [("on",)], "the reload")
        database.start(standby, "-c", "primary_conninfo=")
        database.promote()
        ask("INSERT INTO shots VALUES (3)")
        assert ask("SELECT number FROM shots") == [(1,), (3,)]
        dumps.dump_to(folder / "backup.dump")
        assert dumps._environment()["PGHOST"] == "127.0.0.41"


def test_threads_do_not_each_wait_for_a_host_that_has_just_been_silent(monkeypatch, django_db_blocker):
    monkeypatch.setattr(base.DatabaseWrapper, "waits_are_limited", True)
    monkeypatch.setattr(base.DatabaseWrapper, "silent_until", 0)
    with socket.create_server(("127.0.0.1", 0)) as silent, django_db_blocker.unblock():
        address = {"HOST": "127.0.0.1", "PORT": silent.getsockname()[1]}
        for error in ("timeout expired", "a moment ago"):
            with pytest.raises(OperationalError, match=error):
                base.DatabaseWrapper(settings.DATABASES["default"] | address, "silent").ensure_connection()
