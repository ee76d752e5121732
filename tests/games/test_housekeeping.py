from datetime import timedelta

from django.db.models import F

from accounts.models import Account, AccountEvent, Token
from core import old_rows
from core.sql import database_time
from games.models import IdempotencyKey
from tests.support import tasks
from tests.support.players import ok


def age(rows, **span):
    rows.update(created_at=F("created_at") - timedelta(**span))


def test_only_old_guests_who_never_played_are_cleared(api, ada, monkeypatch):
    monkeypatch.setattr(old_rows, "BATCH", 2)
    idle, played = [api.guest() for _ in range(3)], api.guest()
    played.create()
    age(Account.objects, days=7)
    new = api.guest()
    tasks.clear_old_rows()
    assert [each.get("/me").status_code for each in (*idle, played, new, ada)] == [401] * 3 + [200] * 3
    assert Account.objects.count() == 3


def test_expired_tokens_old_events_and_old_keys_are_cleared(ada, monkeypatch):
    monkeypatch.setattr(old_rows, "BATCH", 2)
    for name in ("expired", "working"):
        ada.with_token(name=name, expires_at="2999-01-01T00:00:00Z")
    Token.objects.filter(name="expired").update(expires_at=database_time())
    games = [ok(ada.post("/games", headers={"Idempotency-Key": str(number)}))["id"] for number in range(4)]
    age(AccountEvent.objects, days=29)
    age(AccountEvent.objects.filter(number__lte=3), days=1)
    age(IdempotencyKey.objects.exclude(game=games[3]), hours=24)
    tasks.clear_old_rows()
    assert sorted(Token.objects.values_list("name", flat=True)) == ["", "working"]
    assert [event["id"] for event in ada.news()] == [4]
    assert IdempotencyKey.objects.get().game_id == games[3]
    assert len(ada.events(games[0])) == 4
