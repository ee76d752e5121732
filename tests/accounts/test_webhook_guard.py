"""The guard as pure functions. No test here opens a connection or looks a name up."""

from ipaddress import ip_address, ip_network

import pytest

from accounts.webhooks.guard import Forbidden, callable_among, check_url, may_call

LAN = [ip_network("10.1.0.0/16")]
PUBLIC = ["1.2.3.4", "2a00:1:2::3", "::ffff:1.2.3.4"]
NOT_PUBLIC = """
    127.0.0.1 0.0.0.0 10.2.0.1 172.16.0.1 192.168.0.1 169.254.7.7 100.64.0.1 192.0.0.8 198.18.0.1 224.0.0.1
    240.0.0.1 255.255.255.255 :: ::1 fe80::1 fc00::1 fec0::1 ff0e::1 ::ffff:127.0.0.1 ::127.0.0.1
    64:ff9b::a00:1 2002:7f00:1:: 2001::1 2001:db8::1
"""


@pytest.mark.parametrize("allowed", [[], LAN])
def test_only_public_addresses_pass_and_only_with_https(allowed):
    assert [each for each in NOT_PUBLIC.split() if may_call(ip_address(each), "https", allowed)] == []
    for address in map(ip_address, PUBLIC):
        assert (may_call(address, "https", allowed), may_call(address, "http", allowed)) == (True, False)


def test_the_operators_networks_pass_with_either_scheme():
    for scheme in ("http", "https"):
        assert callable_among(["10.2.0.1", "10.1.0.1", "::ffff:10.1.0.2"], scheme, LAN) == [
            "10.1.0.1",
            "::ffff:10.1.0.2",
        ]


def test_of_a_names_addresses_only_those_that_pass_are_tried():
    assert callable_among(["127.0.0.1", "1.2.3.4"], "https", []) == ["1.2.3.4"]
    with pytest.raises(Forbidden):
        callable_among(["127.0.0.1", "::1"], "https", [])


@pytest.mark.parametrize(
    "url",
    [
        *["https://127.0.0.1/", "https://[::1]/", "https://2130706433/", "https://0x7f.1/", "https://127.1/"],
        *["https://localhost/", "https://LOCALHOST./", "https://a.localhost/", "https://[::ffff:10.0.0.1]/"],
        *[
            "http://bot.invalid/",
            "ftp://bot.invalid/",
            "file:///etc/hosts",
            "bot.invalid/hook",
            "https://",
            "//a",
        ],
        *[
            "https://a:b@bot.invalid/",
            "https://bot.invalid:99999/",
            "https://a..invalid/",
            "https://[fe80::1%25a]/",
        ],
        "https://bot.invalid/\r\nHost: a",
        "https://a b.invalid/",
    ],
)
def test_a_url_that_could_never_be_called_is_refused_at_once(url):
    with pytest.raises(Forbidden):
        check_url(url, [])


def test_a_url_is_kept_as_it_will_be_called():
    assert (
        check_url("HTTPS://Bücher.invalid:8443/a b?c=d", []) == "https://xn--bcher-kva.invalid:8443/a%20b?c=d"
    )
    assert check_url("http://10.1.0.1/", LAN) == "http://10.1.0.1/"
