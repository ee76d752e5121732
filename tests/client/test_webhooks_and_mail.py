"""Webhooks and mail. Every call and every mail goes to the test's own listener, on loopback."""

import os
import subprocess
import sys
from base64 import b64encode
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest
from seabattle_client import BadSignature, Client, Email, errors, verify_webhook
from standardwebhooks import Webhook as Standard

from tests.client.examples import ROOT, examples
from tests.support.mail import link_in, token_in
from tests.support.players import PASSWORD, ok
from tests.support.receiver import Receiver
from tests.support.service import eventually

SECRET, OTHER = ("whsec_" + b64encode(letter * 32).decode() for letter in (b"a", b"b"))
BODY = '{"id":7,"type":"challenged","at":"2026-01-31T18:30:00.000Z","by":"Zoë"}'


def signed(secret=SECRET, seconds=0):
    """By the standard's own library."""
    at = datetime.now(UTC) + timedelta(seconds=seconds)
    signature = Standard(secret).sign("msg_1", at, BODY)
    return {
        "Webhook-Id": "msg_1",
        "Webhook-Timestamp": str(int(at.timestamp())),
        "Webhook-Signature": signature,
    }


@pytest.mark.parametrize("body", [BODY, BODY.encode()])
def test_what_the_standards_library_signs_is_accepted_also_among_other_signatures(body):
    headers = signed()
    headers["Webhook-Signature"] = (
        f"v1a,AAAA {signed(OTHER)['Webhook-Signature']} {headers['Webhook-Signature']}"
    )
    event = verify_webhook(SECRET, headers, body)
    assert (event.id, event.type, event.data["by"]) == (7, "challenged", "Zoë")


def test_a_call_that_is_forged_changed_or_stale_is_refused():
    changes = [("Id", "msg_2"), ("Id", "é"), ("Timestamp", "1"), ("Timestamp", "soon"), ("Signature", "")]
    changed = [signed() | {f"Webhook-{name}": value} for name, value in changes]
    for headers in [{}, signed(OTHER), signed(seconds=-310), signed(seconds=310), *changed]:
        with pytest.raises(BadSignature):
            verify_webhook(SECRET, headers, BODY)
    with pytest.raises(BadSignature):
        verify_webhook(SECRET, signed(), BODY + " ")
    assert verify_webhook(SECRET, signed(seconds=-310), BODY, tolerance=600).id == 7


@pytest.mark.parametrize("secret", ["", "whsec_", "not a secret"])
def test_a_missing_secret_is_the_programs_mistake(secret):
    with pytest.raises(ValueError, match="not a webhook's secret"):
        verify_webhook(secret, signed(), BODY)


@pytest.mark.xdist_group("shared_serve")
def test_a_webhook_is_added_tested_called_and_deleted(shared_serve):
    service, api = shared_serve
    owner, rival = api.account(), api.account()
    with Client(service.url, owner.token) as client, Receiver() as receiver:
        hook = client.create_webhook(receiver.url, events="challenged")
        assert hook.secret not in repr(hook)
        assert [(each.id, each.events, each.secret) for each in client.webhooks()] == [
            (hook.id, ("challenged",), None)
        ]
        assert client.test_webhook(hook.id).status == "pending"
        game = rival.create(invite=owner.username)
        eventually(
            lambda: {each.status for each in client.deliveries(hook.id)} == {"delivered"}, "both calls"
        )
        test, challenge = (verify_webhook(hook.secret, call.headers, call.body) for call in receiver.calls)
        assert (test.type, challenge.data["game"]) == ("webhook_test", game)
        assert [each.event for each in client.deliveries(hook.id)] == [challenge.id, None]
        client.delete_webhook(hook.id)
        assert client.webhooks() == []


@pytest.mark.xdist_group("shared_serve")
def test_an_address_is_confirmed_and_resets_a_password(shared_serve, mailbox):
    service, api = shared_serve
    owner = api.account()
    address = f"{owner.username}@mail.invalid"
    with Client(service.url, owner.token) as client:
        assert client.site().mail
        assert client.set_email(address, PASSWORD) == Email(email=None, pending=address)
        client.confirm_email(link_in(mailbox.wait_for(address)))
        assert client.email() == Email(email=address, pending=None)
        assert not client.set_preferences(mail_notices=False).mail_notices
        for typed in (address, owner.username):
            client.request_password_reset(typed)
        first, second = (token_in(mailbox.wait_for(address)) for _ in range(2))
        assert client.reset_password(first, "another passphrase") == owner.username
        with pytest.raises(errors.LinkExpired):
            client.reset_password(second, "a third passphrase")
        client.sign_in(owner.username, "another passphrase")
        client.remove_email("another passphrase")
        assert client.email() == Email(email=None, pending=None)


@pytest.mark.xdist_group("shared_serve")
def test_two_of_the_manuals_bots_are_woken_only_by_webhooks_and_finish_a_game_by_plans(
    shared_serve, tmp_path
):
    service, api = shared_serve
    page = ROOT / "docs/building/webhook-bot.md"
    (source,) = [each for each in examples(page) if each.language == "python"]
    (tmp_path / "webhook_bot.py").write_text(source.at(service.url))
    env = {"PATH": os.defpath, "SEABATTLE_PASSWORD": PASSWORD}

    def printed(name, start):
        text = (tmp_path / name).read_text()
        assert "Traceback" not in text, text
        return [line for line in text.splitlines() if line.startswith(start)]

    names = ["hook-ada", "hook-bob"]
    with ExitStack() as stack:
        for index, name in enumerate(names):
            sink = stack.enter_context((tmp_path / name).open("w"))
            command = [sys.executable, "webhook_bot.py", name, *names[:index]]
            bot = subprocess.Popen(command, cwd=tmp_path, env=env, stdout=sink, stderr=sink)
            stack.enter_context(bot)
            stack.callback(bot.kill)
            eventually(lambda name=name: printed(name, "listening"), f"{name} to listen")
        eventually(lambda: all(printed(name, ("won", "lost")) for name in names), "the game to end", 180)
    (game,) = ok(api.get("/players/hook-ada/games"))["results"]
    assert (game["pace"], game["result"]["reason"]) == ("slow", "sunk")
    assert printed(game["players"][game["result"]["winner"]]["username"], "won") == [f"won {game['id']}"]
    plans = sum(len(printed(name, "planning")) for name in names)
    shots = ok(api.get(f"/games/{game['id']}/shots", limit=200))["results"]
    assert plans < len(shots)
    assert not any(shot["automatic"] for shot in shots)
