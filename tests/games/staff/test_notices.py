"""Every call here goes to the test's own receiver, on loopback."""

import json
from datetime import timedelta

from django.utils import timezone
from standardwebhooks import Webhook as Verifier

from games.models import FairPlay, Game
from games.staff import notices
from games.staff.fair_play.measuring import refresh
from tests.accounts.test_webhooks import deliver, receiver  # noqa: F401
from tests.support.contract import check_shape
from tests.support.players import firing, ok, problem


def heard(receiver):  # noqa: F811
    for _ in range(2):
        notices.queue_notices()
    deliver()
    events = [json.loads(call.body) for call in receiver.calls]
    for event in events:
        check_shape(event, "WebhookEvent", for_staff=True)
    return events


def report(player, username):
    return ok(player.post("/reports", {"username": username, "reason": "abuse", "text": "Rude words"}))["id"]


def make_overdue():
    Game.objects.update(due_at=timezone.now() - timedelta(minutes=1))


def test_each_kind_of_news_is_told_once_signed_and_without_names(script, ada, bob, eve, receiver):  # noqa: F811
    report(eve, "bob")
    hook = ok(script.post("/webhooks", {"url": receiver.url}), 201)
    made, game = report(ada, "bob"), firing(ada, bob)
    report(ada, "mod")
    make_overdue()
    refresh(bob.account["id"])
    FairPlay.objects.update(knows_the_fleet=True)
    told = {event["type"]: event for event in heard(receiver)}
    assert len(receiver.calls) == 3
    assert (told["report_made"]["report"], told["game_overdue"]["game"]) == (made, game)
    assert told["fair_play_listed"]["url"].endswith(f"/admin/accounts/account/{bob.account['id']}/")
    for call in receiver.calls:
        words = Verifier(hook["secret"]).verify(call.body, call.headers)["text"].split()
        assert not {"ada", "bob", "Rude"} & set(words)


def test_a_webhook_hears_only_what_its_token_may_see_while_it_lasts(root, mod, ada, bob, receiver):  # noqa: F811
    script = mod.script("view_game")
    refused = script.post("/webhooks", {"url": receiver.url, "events": ["report_made"]})
    assert problem(refused) == (403, "not_permitted")
    ok(script.post("/webhooks", {"url": receiver.url}))
    assert ok(mod.player.get("/webhooks"))["results"] == []
    report(ada, "bob")
    firing(mod.player, ada)
    assert heard(receiver) == []
    root.did("set_roles", mod.player)
    make_overdue()
    assert heard(receiver) == []


def test_a_stopped_worker_does_not_flood_the_chat(script, ada, bob, receiver, monkeypatch):  # noqa: F811
    monkeypatch.setattr(notices, "OVERDUE_TOLD", 2)
    ok(script.post("/webhooks", {"url": receiver.url}))
    for _ in range(3):
        firing(ada, bob)
    make_overdue()
    assert ["3 in all" in event["text"] for event in heard(receiver)] == [True, True]
