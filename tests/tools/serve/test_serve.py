"""The real `serve`. A start is costly, so the tests share one service, and each leaves it running."""

import signal
from collections.abc import Iterator

import httpx
import psutil
import psycopg
import pytest

from tests.support.players import PASSWORD, Api, Player, ok, unfired
from tests.support.service import ROLES, Service, eventually
from tests.support.throwaway import throwaway_services
from tools.serve.processes import RunState, is_alive

pytestmark = pytest.mark.xdist_group("serve")

DESCRIBE = """
from django.conf import settings
print(Account.objects.filter(is_superuser=True).get(), settings.SECRET_KEY)
"""


@pytest.fixture(scope="module")
def service() -> Iterator[Service]:
    with Service({"SEABATTLE_RATE_LIMITS": "off"}, durable=True) as service:
        yield service


@pytest.fixture
def player(service) -> Iterator[Player]:
    with Api(service.url) as api:
        yield api.guest()


def started_by(service: Service) -> list[psutil.Process]:
    processes = psutil.Process(service.pid("serve")).children(recursive=True)
    assert {service.pid(role) for role in ROLES} <= {process.pid for process in processes}
    return processes


def begin_game(player: Player) -> str:
    game = player.create(options={"computer": "easy", "timer": "off", "first_shot": "host"})
    ok(player.act(game, "ready"))
    return game


def exchange_shots(player: Player, game: str) -> list[dict]:
    """Fire, and wait for the computer's answer. Gives every shot so far."""
    ok(player.fire(game, unfired(player.look(game))[0]), 201)
    assert player.look(game, wait=30)["turn"]["seat"] == 0
    return shots(player, game)


def shots(player: Player, game: str) -> list[dict]:
    return ok(player.get(f"/games/{game}/shots"))["results"]


def is_ready(service: Service) -> bool:
    try:
        return httpx.get(f"{service.url}/readyz").json() == {"postgres": True, "redis": True, "sweep": True}
    except httpx.TransportError:
        return False


def test_it_prints_addresses_that_work(service):
    printed = [word for word in service.console.read_text().split() if word.startswith(service.url)]
    assert {url.removeprefix(service.url) for url in printed} == {"/", "/api/v1", "/api/docs", "/admin/"}
    for path in ("/", "/api/v1/rulesets", "/api/docs", "/admin/", "/static/admin/css/base.css"):
        assert httpx.get(service.url + path, follow_redirects=True).status_code == 200, path


def test_a_second_serve_is_refused_and_does_no_harm(service):
    second = service.manage("serve", "--port", "0", check=False)

    assert second.returncode == 1
    assert f"in use by `serve` (process {service.pid('serve')})" in second.stderr
    assert is_ready(service)


def test_whatever_dies_is_started_again_and_the_game_goes_on(service, player):
    game = begin_game(player)
    before = exchange_shots(player, game)

    killed = {role: service.pid(role) for role in ROLES}
    for pid in killed.values():
        psutil.Process(pid).kill()

    eventually(lambda: all(service.pid(role) != pid for role, pid in killed.items()), "every restart")
    eventually(lambda: is_ready(service), "the service to recover")
    after = exchange_shots(player, game)
    assert (after[:2], len(after)) == (before, 4)
    assert "The postgres process was ended by signal 9; starting it again" in service.console.read_text()


def test_ctrl_c_leaves_no_process_and_the_next_start_has_everything(service, player):
    game = begin_game(player)
    before = exchange_shots(player, game)
    service.env["DJANGO_SUPERUSER_PASSWORD"] = PASSWORD
    service.manage("createsuperuser", "--no-input", "--username", "admiral")
    processes = started_by(service)

    service.process.send_signal(signal.SIGINT)

    assert service.process.wait(timeout=60) == 0
    assert [process for process in processes if is_alive(process)] == []
    assert "Traceback" not in service.console.read_text()
    secret_key = (service.folder / "secrets" / "secret-key").read_text()
    assert service.manage("shell", "-c", DESCRIBE).stdout.split()[-2:] == ["admiral", secret_key]

    service.start()
    assert shots(player, game) == before
    ok(player.post("/tokens", {"username": "admiral", "password": PASSWORD}), 201)


def test_after_kill_9_the_next_start_stops_the_orphans_and_has_the_games(service, player):
    game = begin_game(player)
    before = exchange_shots(player, game)
    serve = psutil.Process(service.pid("serve"))
    orphans = [psutil.Process(service.pid(role)) for role in ROLES]
    (watchdog,) = set(serve.children()) - set(orphans)

    watchdog.kill()
    serve.kill()
    service.process.wait()
    assert all(map(is_alive, orphans))
    service.start()

    assert not any(map(is_alive, orphans))
    after = exchange_shots(player, game)
    assert (after[:2], len(after)) == (before, 4)


def test_it_uses_the_servers_that_it_is_given_and_leaves_them_running():
    with throwaway_services() as given:
        with Service({"DATABASE_URL": given.database_url, "REDIS_URL": given.redis_url}) as service:
            assert not {"postgres", "redis"} & RunState.read(service.folder).children.keys()
            with Api(service.url) as api:
                player = api.account("ada")
                assert len(exchange_shots(player, begin_game(player))) == 2
        with psycopg.connect(given.database_url) as database:
            users = database.execute("SELECT username FROM accounts_account WHERE house IS NULL")
            assert users.fetchall() == [("ada",)]
