"""Each hand-written statement against the ORM: `python -m tests.bench.handwritten_sql`."""

import json
import time
from statistics import median

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from tests.bench.rig import service

# isort: split
from accounts.actions import lock_accounts
from accounts.authentication import identify, stopped_tokens
from accounts.models import Account, AccountEvent, LastSeen, Token
from accounts.notifications import notify
from accounts.online import note_seen
from core import sql
from core.ids import digest
from core.shapes import stamp
from games.engine.endings import leave
from games.engine.state import Step
from games.engine.storage import dump_state, load_setup, load_state
from games.models import Event, Game, Rating, RatingChange, Seat
from games.play import finish, loading, log
from games.play.store import apply
from games.ratings import store
from tests.bench import population

CALLS = 100
LISTENERS = 2000


def pairs():
    """By name, the hand-written way and the ORM's."""
    change = RatingChange.objects.first()
    players, ruleset, now = [change.account_id, change.opponent_id], change.ruleset, sql.database_time()
    game = loading.read(Game.objects.filter(status="firing").first().id)
    events, secret = leave(game.state, 0, now).events, population.token_of(0)
    seats = list(finish._seat_results(game, leave(game.state, 0, now).state, False))
    notice = {"type": "game_started", "at": stamp(now)}
    game_ids, token_ids = (
        list(model.objects.values_list("id", flat=True)[:LISTENERS]) for model in (Game, Token)
    )
    heard = {log.game_topic(each): last for each, last in Game.objects.values_list("id", "last_event")}
    account_ids = list(Account.objects.values_list("id", flat=True)[:LISTENERS])
    ratings, columns = store.read_ratings(players, ruleset), store._RATING[2:]
    change.pk, change.reversal = None, True
    rows = Game.objects.select_related("seat0", "seat1", "invite").annotate(now=Now())

    def accounts():
        return Account.objects.filter(id__in=players)

    def orm_lock():
        return list(accounts().order_by("id").select_for_update(no_key=True))

    def orm_load():
        row = rows.select_for_update(no_key=True, of=["self"]).get(id=game.id)
        load_state(row.id, load_setup(json.dumps(row.setup)), json.dumps(row.state))

    def orm_save():
        Game.objects.filter(id=game.id).update(state=dump_state(game.state), last_event=game.last_event + 1)
        Event.objects.bulk_create([Event(game_id=game.id, number=game.last_event + 1, data=events[0])])

    def orm_notify():
        locked = orm_lock()
        accounts().update(last_event=F("last_event") + 1)
        AccountEvent.objects.bulk_create(
            AccountEvent(account=each, number=each.last_event + 1, data=notice, created_at=now)
            for each in locked
        )

    def by_hand_rate():
        store.pair_is_capped(*players, now)
        store.read_ratings(players, ruleset)
        store.save_ratings(ratings)
        store.save_changes([change])

    def orm_rate():
        RatingChange.objects.filter(account=players[0], opponent=players[1], created_at__gt=now).count()
        held = list(Rating.objects.filter(account__in=players, ruleset=ruleset))
        Rating.objects.bulk_create(held, update_conflicts=True, unique_fields=["id"], update_fields=columns)
        change.pk = None
        RatingChange.objects.bulk_create([change])

    return {
        "Find a token": (
            lambda: identify(secret),
            lambda: (
                Token.objects.exclude(expires_at__lte=Now())
                .select_related("account")
                .get(secret_hash=digest(secret))
            ),
        ),
        "Lock and load a game": (lambda: loading.lock(game.id), orm_load),
        "Save a move": (lambda: apply(game, Step(game.state, events)), orm_save),
        "Lock two accounts": (lambda: lock_accounts(players), orm_lock),
        "Notify two accounts": (lambda: notify(players, notice), orm_notify),
        "Close the seats": (
            lambda: sql.run(finish._CLOSE_SEATS, [json.dumps(seats, default=str), game.id]),
            lambda: [
                Seat.objects.filter(game=game.id, account=seat["account_id"]).update(live=False, **seat)
                for seat in seats
            ],
        ),
        "Rate a game": (by_hand_rate, orm_rate),
        "Note 2,000 online": (
            lambda: note_seen(account_ids),
            lambda: LastSeen.objects.bulk_create(
                [LastSeen(account_id=each, at=Now()) for each in account_ids],
                update_conflicts=True,
                unique_fields=["account"],
                update_fields=["at"],
            ),
        ),
        "Check 2,000 listeners": (
            lambda: (log.logs_ahead(heard), stopped_tokens(token_ids)),
            lambda: (
                list(Game.objects.filter(id__in=game_ids).values_list("id", "last_event")),
                list(Token.objects.filter(id__in=token_ids, account__suspended_at=None).values_list("id")),
            ),
        ),
    }


def milliseconds(call):
    with transaction.atomic():
        started = time.perf_counter()
        call()
        took = time.perf_counter() - started
        transaction.set_rollback(True)
    return took * 1000


def main():
    with service():
        population.populate(LISTENERS)
        for name, ways in pairs().items():
            times = [[milliseconds(way) for way in ways] for _ in range(CALLS)]
            by_hand, orm = map(median, zip(*times, strict=True))
            print(f"{name:24}by hand {by_hand:6.2f} ms, the ORM {orm:6.2f} ms")


if __name__ == "__main__":
    main()
