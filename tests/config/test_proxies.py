"""Whose address a request counts against, behind a proxy."""

import httpx
import pytest

from core.api import routes
from tests.support.web import WebThread

MANUAL_OF_0_2 = ["127.0.0.1", "172.16.0.0/12"]
CASES = [
    (MANUAL_OF_0_2, "203.0.113.9, 172.16.4.4", "172.16.4.4"),
    (["0.0.0.0/0"], "203.0.113.9, 198.51.100.1", "198.51.100.1"),
    (["127.0.0.1", "10.0.0.7"], "203.0.113.9, 198.51.100.1, 10.0.0.7", "198.51.100.1"),
    (["127.0.0.1", "104.16.0.0/13"], "203.0.113.9, 198.51.100.1, 104.16.0.1", "198.51.100.1"),
    (["127.0.0.1"], "198.51.100.1:4711", "198.51.100.1"),
    (["127.0.0.1"], "[2001:db8::1]:4711", "2001:db8::/64"),
    (["127.0.0.1"], "203.0.113.9, unknown", "127.0.0.1"),
    (["10.0.0.7"], "203.0.113.9", "127.0.0.1"),
]


@pytest.mark.parametrize(("trusted", "chain", "client"), CASES)
def test_a_client_cannot_choose_its_address(api, settings, monkeypatch, trusted, chain, client):
    charged = []
    monkeypatch.setattr(routes, "charge", lambda _, address: charged.append(address))
    settings.TRUSTED_PROXIES = trusted
    with WebThread() as web:
        httpx.get(f"{web.url}/api/v1/rulesets", headers={"X-Forwarded-For": chain})
    assert charged == [client]
