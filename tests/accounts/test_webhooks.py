"""Every call here goes to the test's own receiver, on loopback."""

import socket
import ssl
import subprocess
import time
from collections import Counter
from datetime import timedelta
from ipaddress import ip_network

import pytest
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.http import http_date
from standardwebhooks import Webhook as Verifier
from standardwebhooks import WebhookVerificationError

from accounts.models import Account, Delivery, Token, Webhook
from accounts.webhooks import calling, delivery, outcomes
from accounts.webhooks.delivery import Courier
from core.sql import database_time
from games.lobby import actions as lobby
from tests.accounts.mailing import ADA, confirm, send_all
from tests.support.players import PASSWORD, at_address, errors, ok, placing, problem
from tests.support.receiver import HANG, PROCESSING, Receiver
from tests.support.service import eventually

HOUR = timedelta(hours=1)


@pytest.fixture
def receiver(settings):
    settings.WEBHOOK_NETWORKS = [ip_network("127.0.0.0/8")]
    with Receiver() as receiver:
        yield receiver


def add(player, url, **more):
    return ok(player.post("/webhooks", {"url": url, **more}), 201)


def deliver(*, retries=False):
    """All that is due. With `retries`, as if their time had come."""
    if retries:
        Delivery.objects.filter(due_at__isnull=False).update(due_at=F("created_at"))
    Webhook.objects.update(rests_until=F("created_at"))
    courier = Courier()
    while courier.step(1):
        pass


def deliveries(player, hook):
    return ok(player.get(f"/webhooks/{hook['id']}/deliveries"))["results"]


def listed(player):
    return ok(player.get("/webhooks"))["results"]


def test_each_event_arrives_as_in_the_log_and_the_standards_library_checks_it(ada, bob, receiver):
    hook = add(ada, receiver.url + "?key=1")
    ok(ada.act(bob.create(invite="ada"), "decline"))
    placing(ada, bob, timer="daily")
    deliver()
    assert [Verifier(hook["secret"]).verify(call.body, call.headers) for call in receiver.calls] == ada.news()
    assert [event["type"] for event in ada.news()] == [
        "challenged",
        "game_ended",
        "game_started",
        "your_turn",
    ]
    call = receiver.calls[0]
    assert (call.path, call.headers["content-type"]) == ("/hook?key=1", "application/json")
    with pytest.raises(WebhookVerificationError):
        Verifier(add(ada, receiver.url)["secret"]).verify(call.body, call.headers)
    assert [(each["id"], each["status"]) for each in deliveries(ada, hook)] == [
        (call.headers["webhook-id"], "delivered") for call in receiver.calls[::-1]
    ]
    assert hook["secret"] not in ada.get("/webhooks").text


def test_only_the_types_that_were_asked_for_arrive(ada, bob, receiver):
    add(ada, receiver.url, events=["Your turn"])
    placing(ada, bob, timer="daily")
    deliver()
    assert [event["type"] for event in receiver.taken()] == ["your_turn"]
    assert errors(ada.post("/webhooks", {"url": receiver.url, "events": ["shot"]})) == [
        ("events[0]", "invalid_choice")
    ]


def test_a_delivery_is_stored_with_its_event_or_not_at_all(ada, bob, receiver):
    add(ada, receiver.url)
    table = ada.create(opponent="player")
    with transaction.atomic():
        lobby.join(table, bob.account["id"])
        assert Delivery.objects.count() == 1
        transaction.set_rollback(True)
    assert Delivery.objects.count() == 0


def test_retries_back_off_from_under_ten_seconds_and_keep_their_id(ada, bob, receiver):
    hook, receiver.answer, pauses = add(ada, receiver.url), 500, []
    bob.create(invite="ada")
    for _ in range(3):
        deliver(retries=True)
        row = Delivery.objects.get()
        rest = row.webhook.failures * outcomes.REST_FOR_EACH_FAILURE
        pauses.append((row.due_at - (row.webhook.rests_until - rest)).total_seconds())
    shares = [pause / longest for pause, longest in zip(pauses, [2, 4, 8], strict=True)]
    assert (min(shares) >= 0.75, max(shares) <= 1, len(set(shares))) == (True, True, 3)
    [failing] = deliveries(ada, hook)
    assert (failing["status"], failing["attempts"], failing["response_status"]) == ("pending", 3, 500)
    assert listed(ada)[0]["failing_since"]

    receiver.answer = 200
    bob.create(invite="ada")
    deliver()
    assert sorted(event["id"] for event in receiver.taken()) == [1, 2]
    assert len({call.headers["webhook-id"] for call in receiver.calls}) == 2
    assert listed(ada)[0]["failing_since"] is None


@pytest.mark.parametrize(("answer", "days", "why"), [(503, 3, "failed for 3 days"), (410, 0, "410")])
def test_a_dead_address_is_turned_off_with_a_reason_until_a_test_arrives(
    ada, bob, receiver, post, answer, days, why
):
    confirm(ada, post)
    hook, receiver.answer = add(ada, receiver.url), answer
    bob.create(invite="ada")
    now = timezone.now()
    Webhook.objects.update(failures=1, failing_since=now - timedelta(days=days), failed_at=now - HOUR)
    deliver()
    bob.create(invite="ada")
    assert (listed(ada)[0]["active"], why in listed(ada)[0]["disabled_reason"]) == (False, True)
    assert [each["status"] for each in deliveries(ada, hook)] == ["failed"]
    [told] = [event for event in ada.news() if event["type"] == "webhook_turned_off"]
    assert (told["webhook"], why in told["reason"]) == (hook["id"], True)
    send_all()
    assert "was turned off" in post.take(ADA).get_content()

    receiver.answer = 204
    ok(ada.post(f"/webhooks/{hook['id']}/test"), 202)
    deliver()
    assert ([event["type"] for event in receiver.taken()], listed(ada)[0]["active"]) == (
        ["webhook_test"],
        True,
    )


STOPS = {
    "deleting it": lambda ada, app, hook: ok(ada.delete(f"/webhooks/{hook['id']}")),
    "revoking its token": lambda ada, app, hook: ok(app.delete("/tokens/current")),
    "a new password": lambda ada, app, hook: ok(
        ada.put("/me/password", {"current_password": PASSWORD, "password": PASSWORD + "!"})
    ),
    "deleting the account": lambda ada, app, hook: ok(ada.delete("/me", {"password": PASSWORD})),
    "its token's expiry": lambda ada, app, hook: Token.objects.update(expires_at=database_time()),
    "its app's being off": lambda ada, app, hook: Token.objects.update(paused=True),
    "a suspension": lambda ada, app, hook: Account.objects.update(suspended_at=timezone.now()),
}


@pytest.mark.parametrize("stop", STOPS)
def test_retries_stop_too(ada, bob, receiver, stop):
    app, receiver.answer = ada.with_token(scopes=["play"]), 500
    hook = add(app, receiver.url)
    bob.create(invite="ada")
    deliver()
    calls = len(receiver.calls)
    STOPS[stop](ada, app, hook)
    deliver(retries=True)
    assert len(receiver.calls) == calls > 0


def test_a_receiver_that_hangs_delays_no_other_and_is_given_up_on(ada, bob, eve, receiver, monkeypatch):
    monkeypatch.setattr(calling, "ANSWER_SECONDS", 30)
    courier = Courier()
    with Receiver(HANG) as hanging:
        add(ada, hanging.url)
        add(bob, receiver.url)
        for name in ("ada", "ada", "bob", "bob"):
            eve.create(invite=name)
        eventually(lambda: courier.step(0.01) and len(receiver.taken()) == 2 and hanging.calls, "the calls")
        assert len(hanging.calls) == 1
        assert Delivery.objects.filter(webhook__account=ada.account["id"], attempts=0).count() == 2
        monkeypatch.setattr(calling, "ANSWER_SECONDS", 0.2)
        call = calling.Call(hanging.url, Webhook.objects.first().secret, "msg", b"{}")
        assert calling.make_call(call) == (None, "There was no answer in 0.2 s.", 0)


@pytest.mark.parametrize("status", [302, 307])
def test_no_redirect_is_followed(ada, bob, receiver, status):
    with Receiver(status, {"Location": receiver.url}) as redirecting:
        hook = add(ada, redirecting.url)
        bob.create(invite="ada")
        deliver()
    assert (receiver.calls, "No redirect" in deliveries(ada, hook)[0]["error"]) == ([], True)


@pytest.fixture
def lookups(monkeypatch):
    """`bot.invalid` is 127.0.0.1. Each lookup of it is listed."""
    real, made = socket.getaddrinfo, []

    def look_up(host, *args, **kwargs):
        if host in ("bot.invalid", b"bot.invalid") and not kwargs.get("flags"):
            made.append(host)
            host = "127.0.0.1"
        return real(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return made


def test_a_name_is_looked_up_once_a_call_and_that_address_is_checked(ada, bob, receiver, settings, lookups):
    hook = add(ada, f"http://bot.invalid:{receiver.port}/")
    bob.create(invite="ada")
    deliver()
    assert (len(lookups), receiver.calls[0].headers["host"]) == (1, f"bot.invalid:{receiver.port}")

    settings.WEBHOOK_NETWORKS = []
    bob.create(invite="ada")
    deliver()
    assert (len(receiver.calls), "Only public" in deliveries(ada, hook)[0]["error"]) == (1, True)
    assert errors(ada.post("/webhooks", {"url": f"https://127.0.0.1:{receiver.port}/"})) == [
        ("url", "unsafe_url")
    ]


def test_a_proxy_in_the_environment_is_not_used(ada, bob, receiver, monkeypatch):
    add(ada, receiver.url)
    bob.create(invite="ada")
    with Receiver() as proxy:
        for name, value in {"http_proxy": proxy.url, "no_proxy": "", "NO_PROXY": ""}.items():
            monkeypatch.setenv(name, value)
        deliver()
    assert (len(receiver.calls), proxy.calls) == (1, [])


def test_https_checks_the_certificate_against_the_name(receiver, lookups, tmp_path, monkeypatch):
    pem = tmp_path / "bot.pem"
    make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=bot -addext subjectAltName=DNS:bot.invalid"
    subprocess.run([*make.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    with Receiver(tls=tls) as secure:

        def error(host):
            return calling.make_call(
                calling.Call(f"https://{host}:{secure.port}/", "whsec_", "1", b"{}")
            ).error

        assert error("bot.invalid") == "Its certificate is not trusted."
        monkeypatch.setattr(calling, "_trust", lambda: ssl.create_default_context(cafile=pem))
        assert (error("bot.invalid"), error("127.0.0.1")) == (None, "Its certificate is not trusted.")


def test_an_app_sees_only_its_own_and_an_account_has_ten(ada, receiver):
    app = ada.with_token(scopes=["play"])
    own = add(app, receiver.url)
    for _ in range(9):
        add(ada, receiver.url)
    assert ([hook["id"] for hook in listed(app)], len(listed(ada))) == ([own["id"]], 10)
    assert problem(app.post("/webhooks", {"url": receiver.url})) == (409, "too_many_webhooks")


def test_failures_that_are_days_apart_turn_nothing_off(ada, bob, receiver):
    hook, receiver.answer = add(ada, receiver.url), 500
    ok(ada.post(f"/webhooks/{hook['id']}/test"))
    deliver()
    long_ago = timezone.now() - timedelta(days=3, hours=5)
    Webhook.objects.update(failing_since=long_ago, failed_at=long_ago)
    bob.create(invite="ada")
    Delivery.objects.update(created_at=long_ago)  # As if it had waited through a suspension.
    deliver()
    assert (listed(ada)[0]["active"], deliveries(ada, hook)[0]["status"]) == (True, "pending")


@pytest.mark.parametrize("form", [str, lambda seconds: http_date(time.time() + seconds)])
def test_retry_after_holds_back_every_event_but_no_test(ada, bob, receiver, form):
    with Receiver(429, {"Retry-After": form(120)}) as busy:
        hook = add(ada, busy.url)
        bob.create(invite="ada")
        deliver()
        assert (Delivery.objects.get().due_at - timezone.now()).total_seconds() == pytest.approx(120, abs=20)
        bob.create(invite="ada")
        deliver()
        assert len(busy.calls) == 1
        busy.answer = 204
        ok(ada.post(f"/webhooks/{hook['id']}/test"))
        deliver()
        assert sorted(event["id"] for event in busy.taken()) == [0, 1, 2]


@pytest.mark.parametrize(("asked", "hours"), [("9" * 400, 24), ("soon", 0), ("-5", 0), ("²", 0)])
def test_retry_after_is_bounded_whatever_it_says(ada, bob, receiver, asked, hours):
    with Receiver(503, {"Retry-After": asked}) as odd:
        add(ada, odd.url)
        bob.create(invite="ada")
        deliver()
    assert round((Delivery.objects.get().due_at - timezone.now()) / HOUR) == hours


def test_a_call_may_take_as_long_as_the_standard_asks_and_no_other_worker_repeats_it(ada, bob, receiver):
    assert 15 <= calling.ANSWER_SECONDS <= 30
    courier = Courier()
    with Receiver(HANG) as slow:
        add(ada, slow.url)
        bob.create(invite="ada")
        courier.step(0)
        Webhook.objects.update(rests_until=database_time())
        courier._renewed_at -= delivery.RENEW_EVERY
        assert (courier.step(0), Courier().step(0)) == (True, False)


@pytest.mark.parametrize("endless", [PROCESSING, b"HTTP/1.1 200 OK" + b"x" * 99])
def test_a_receiver_that_sends_without_end_is_cut_off(ada, bob, receiver, endless):
    hook, receiver.answer = add(ada, receiver.url), endless
    bob.create(invite="ada")
    deliver()
    assert deliveries(ada, hook)[0]["error"] == "It sent over 32 KiB of headers, or 15 interim replies."


def test_one_addresses_calls_leave_room_for_everyone_elses(api, ada, bob, receiver):
    courier = Courier()
    with Receiver(HANG) as slow:
        for owner in [api.account() for _ in range(5)]:
            for _ in range(6):
                add(owner, slow.url)
            bob.create(invite=owner.username)
        courier.step(0)
        calls = Counter(each.webhook.account_id for each in courier.calls.values())
        assert sorted(calls.values()) == [4] * 5
        add(at_address(ada, "192.0.2.7"), receiver.url)
        bob.create(invite="ada")
        eventually(lambda: courier.step(0.01) and receiver.taken(), "the call", seconds=10)
