import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from django.db import connections, transaction
from seabattle_client import Client

from games.play import store
from games.play.computer import take_shot
from tests.client.gateway import Gateway
from tests.client.terminal import COMMAND, Terminal, heed_ctrl_c
from tests.client.workbench import Workbench


@pytest.fixture
def computer(web, monkeypatch):
    """The computer takes its shots on a thread of this process, in place of a worker."""
    with ThreadPoolExecutor(1) as worker:

        def send(job, *arguments, **asker):
            transaction.on_commit(lambda: worker.submit(take_shot, *arguments))

        monkeypatch.setattr(store, "send_after_commit", send)
        yield
        worker.submit(connections.close_all)


@pytest.fixture
def background():
    threads = ThreadPoolExecutor()
    yield threads.submit
    threads.shutdown(wait=False)


@pytest.fixture
def bots(web):
    return [web.api.account(name, kind="bot") for name in ("ada", "bob")]


@pytest.fixture
def gateway():
    with Gateway() as gateway:
        yield gateway


@pytest.fixture
def connect(web, gateway):
    """Makes a client for a player of `web.api`, whose requests pass through the gateway."""
    gateway.upstream = web.url
    with ExitStack() as stack:
        yield lambda player=None, **options: stack.enter_context(
            Client(gateway.url, player and player.token, **options)
        )


@pytest.fixture
def workbench(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return Workbench(capsys)


@pytest.fixture
def play(tmp_path):
    env = {"PATH": os.defpath, "TERM": "xterm", "XDG_STATE_HOME": str(tmp_path / "state")}
    with ExitStack() as stack:

        def start(*arguments):
            terminal = Terminal(
                COMMAND, list(arguments), env=env, encoding="utf-8", timeout=90, preexec_fn=heed_ctrl_c
            )
            terminal.delaybeforesend = None
            return stack.enter_context(terminal)

        yield start
