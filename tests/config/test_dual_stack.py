"""`--host ::`, which takes IPv4 too."""

import socket

import httpx
import pytest

from config.data_folder import CannotStart
from config.web import listen
from core.rate_limits import LIMITS
from tests.support import web
from tools.serve.ports import Address, web_port

pytestmark = pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="This machine has no IPv6.")


@pytest.fixture
def port(database, settings, tmp_path, monkeypatch):
    settings.STATIC_ROOT, settings.TRUSTED_PROXIES = tmp_path, ["127.0.0.1"]
    monkeypatch.setattr(web, "listen", lambda _, port: listen("::", port))
    with web.WebThread() as running:
        yield running.port


def test_both_families_are_served_and_so_is_the_address_that_is_announced(port):
    for url in (f"http://127.0.0.1:{port}", Address("::", port).url):
        assert httpx.get(f"{url}/api/v1").status_code == 200


def test_a_proxy_is_trusted_by_its_ipv4_address(port):
    reply = httpx.get(
        f"http://127.0.0.1:{port}/.well-known/oauth-authorization-server",
        headers={"X-Forwarded-Proto": "https"},
    )
    assert reply.json()["issuer"].startswith("https:")


def test_ipv4_callers_do_not_share_one_limit(port, monkeypatch):
    monkeypatch.setitem(LIMITS, "anonymous_requests", LIMITS["anonymous_requests"]._replace(most=1))

    def status(source):
        with httpx.Client(transport=httpx.HTTPTransport(local_address=source)) as http:
            return http.get(f"http://127.0.0.1:{port}/api/v1/rulesets").status_code

    assert [status(source) for source in ("127.0.0.2", "127.0.0.3", "127.0.0.2")] == [200, 200, 429]


def test_a_port_that_is_taken_in_ipv4_is_reported_as_in_use():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(CannotStart, match="is in use"):
        web_port("::", taken.getsockname()[1])
