"""Fills a database with accounts and games, for benchmarks. Call it once Django is set up.

The engine plays a hundred games, and each row is a copy of one of them with its own id, players, time
and rating change. The copies' events keep the original's times and show no change of rating, and their
fleet commitments do not verify.
"""

from datetime import timedelta
from random import Random
from typing import NamedTuple

import orjson
from django.db import connection, transaction
from django.utils import timezone

from accounts.models import Account, Kind, Token, name_hash
from ai.players import choose_square
from core.api.callers import Scope
from core.ids import digest, new_id
from games.engine import endings, firing, placing, timers
from games.engine.state import SEATS, Reason, Setup, Side, State, Step
from games.engine.storage import dump_setup, dump_state
from games.models import Game, Rating, RatingChange, Seat
from games.play.charts import chart_of
from games.play.packing import pack
from games.play.rulesets import timers_for
from games.play.store import due_at
from games.ratings.glicko import Strength, days_until_provisional, rate
from tests.support.engine import RANKED_RULESETS

PREFIX = "sailor"
HISTORY = timedelta(days=365)
PLAYED_OF_EACH = 5
# How far a game got and whom it was against, and how many in a thousand are like that.
MIX = {
    ("sunk", "ranked"): 250,
    ("left", "ranked"): 100,
    ("sunk", "casual"): 100,
    ("left", "casual"): 90,
    ("sunk", "computer"): 200,
    ("left", "computer"): 150,
    ("cancelled", "casual"): 100,
    ("waiting", "casual"): 2,
    ("placing", "casual"): 2,
    ("firing", "casual"): 6,
}


class Original(NamedTuple):
    number: int
    step: Step
    against: str
    setup_json: str
    state_json: str


def username(number):
    """Low numbers play most: the first has a seat in about one game in fifteen."""
    return f"{PREFIX}{number}"


def token_of(number):
    return f"sb_token-of-{username(number)}"


def populate(size):
    """Top the database up to `size` of these accounts and `size` games. It needs a Postgres superuser."""
    rng, now = Random(size), timezone.now()
    with transaction.atomic(), connection.cursor() as cursor:
        # Checking millions of foreign keys one at a time would take longer than all the rest.
        cursor.execute("SET LOCAL session_replication_role = replica")
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL statement_timeout = 0")
        _add_accounts(size, now)
        originals = _play_originals(rng, now)
        copies = _add_games(size - Game.objects.count(), originals, rng, now)
        _add_logs(originals, copies)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")


def _ours():
    return Account.objects.filter(username__regex=rf"^{PREFIX}\d+$")


def _add_accounts(size, now):
    accounts, tokens = [], []
    for number in range(_ours().count(), size):
        name, account_id = username(number), new_id()
        created_at = now - 2 * HISTORY + timedelta(seconds=number)
        kind = Kind.HUMAN.value
        accounts.append((account_id, name, name_hash(name), "!", kind, False, False, created_at, 0))
        tokens.append((new_id(), account_id, digest(token_of(number)), "", Scope.values, created_at))
    columns = "id username name_hash password kind is_staff is_superuser created_at last_event"
    _copy(Account._meta.db_table, columns, accounts)
    _copy(Token._meta.db_table, "id account_id secret_hash name scopes created_at", tokens)


def _play_originals(rng, now):
    originals, number = {}, 0
    for stage, against in MIX:
        for ruleset in [*RANKED_RULESETS.values()] * PLAYED_OF_EACH:
            step = _play(ruleset, stage, against, rng, now)
            stored = _json(dump_setup(step.state.setup)), _json(dump_state(step.state))
            originals.setdefault((stage, against), []).append(Original(number, step, against, *stored))
            number += 1
    return originals


def _play(ruleset, stage, against, rng, now):
    options = ruleset.against_computer if against == "computer" else ruleset.against_player
    setup = Setup(ruleset.rules, options, timers_for(options.timer))
    rating = 1500 if against == "ranked" else None
    step = placing.sit(State("original", setup), 0, Side(rating=rating), now, rng)
    if stage in ("waiting", "cancelled"):
        return step.then(endings.end, None, Reason.CANCELLED, now) if stage == "cancelled" else step
    step = step.then(placing.sit, 1, Side(computer=against == "computer", rating=rating), now, rng)
    if stage != "placing":
        for seat in SEATS:
            step = step.then(placing.declare_ready, seat, now, rng)
        last_shot = 200 if stage == "sunk" else rng.randrange(17)
        while (state := step.state).turn is not None and state.next_shot <= last_shot:
            square = choose_square(chart_of(setup.rules, state.side(1 - state.turn)), "normal", rng)
            step = step.then(firing.fire, state.turn, square, now)
    if stage == "left":
        return step.then(endings.leave, rng.choice(SEATS) if against != "computer" else 0, now)
    # A day's grace keeps a running sweep off the live games.
    return step if step.state.over else step.then(timers.extend, 24 * 3600, now)


def _add_games(count, originals, rng, now):
    """Returns each new game's id, with the number of its original."""
    accounts = list(_ours().order_by("created_at").values_list("id", flat=True))
    ladder = _Ladder()
    games, seats, copies = [], [], []
    for place, kind in enumerate(rng.choices(list(MIX), list(MIX.values()), k=max(count, 0))):
        original, game_id = rng.choice(originals[kind]), new_id()
        state, ranked = original.step.state, original.against == "ranked"
        players = _draw_players(accounts, rng)
        if not state.full or original.against == "computer":
            players[1] = None
        created_at = now - HISTORY * (1 - place / count) if state.over else now
        ended_at = min(created_at + timedelta(minutes=8), now) if state.over else None
        changes = ladder.rate(game_id, state, players, ended_at) if ranked else []
        result = _json(_result(original, changes)) if state.over else None
        listed = (game_id, state.status.value, state.setup.rules.name, ranked, "public", *players)
        stored = (original.setup_json, original.state_json, result, len(original.step.events))
        games.append((*listed, *stored, created_at, ended_at, due_at(state, now), now))
        for seat, account_id in enumerate(filter(None, players)):
            won, target = (
                None if state.winner is None else state.winner == seat,
                state.sides[1 - seat] or Side(),
            )
            shots = target.struck.bit_count(), (target.struck & target.occupied).bit_count()
            figures = (
                ended_at,
                True,
                listed[2],
                players[1 - seat],
                *shots,
                won and state.reason is Reason.SUNK,
            )
            seats.append((game_id, account_id, created_at, not state.over, won, *figures))
        copies.append((game_id, original.number))
    columns = "id status ruleset ranked visibility seat0_id seat1_id setup state result last_event"
    _copy(Game._meta.db_table, f"{columns} created_at ended_at due_at compensated_until", games)
    figures = "ended_at public ruleset opponent_id shots hits sank_all"
    _copy(Seat._meta.db_table, f"game_id account_id created_at live won {figures}", seats)
    ladder.save()
    return copies


def _draw_players(accounts, rng):
    while True:
        first, second = (accounts[int(len(accounts) * rng.random() ** 3.5)] for _ in SEATS)
        if first != second:
            return [first, second]


def _result(original, changes):
    result = original.step.events[-1]["result"]
    unrated_because = "aborted" if result["winner"] is None else None if changes else original.against
    return {**result, "rated": bool(changes), "unrated_because": unrated_because, "rating_changes": changes}


class _Ladder:
    """The accounts' ratings, carried on from where an earlier call left them."""

    def __init__(self):
        self.ratings = {
            (row.account_id, row.ruleset): (
                Strength(row.rating, row.deviation, row.volatility),
                row.wins,
                row.losses,
                row.rated_at,
            )
            for row in Rating.objects.filter(account__in=_ours())
        }
        self.last_events = dict(_ours().values_list("id", "last_event"))
        self.history = []

    def rate(self, game_id, state, players, at):
        ruleset, changes = state.setup.rules.name, []
        stood = [self.ratings.get((account, ruleset), (Strength(), 0, 0, at)) for account in players]
        for seat, account in enumerate(players):
            (old, wins, losses, _), won = stood[seat], seat == state.winner
            new = rate(old, [(stood[1 - seat][0], float(won))])
            self.ratings[account, ruleset] = (new, wins + won, losses + (not won), at)
            self.last_events[account] += 1
            before, after = round(old.rating), round(new.rating)
            change = (False, before, after, round(new.deviation), self.last_events[account], at)
            self.history.append((account, players[1 - seat], game_id, ruleset, *change))
            changes.append({"seat": seat, "before": before, "after": after})
        return changes

    def save(self):
        rows = []
        for key, (strength, wins, losses, at) in self.ratings.items():
            settled_until = at + timedelta(days=days_until_provisional(strength))
            settled_until = settled_until if settled_until > timezone.now() else None
            numbers = (strength.rating, strength.deviation, strength.volatility, wins, losses)
            rows.append((*key, *numbers, at, Kind.HUMAN.value, True, settled_until))
        Rating.objects.filter(account__in=_ours()).delete()
        columns = "account_id ruleset rating deviation volatility wins losses rated_at kind listed"
        _copy(Rating._meta.db_table, f"{columns} settled_until", rows)
        columns = "account_id opponent_id game_id ruleset reversal before after deviation number created_at"
        _copy(RatingChange._meta.db_table, columns, self.history)
        with connection.cursor() as cursor:
            cursor.execute("""
                UPDATE accounts_account SET last_event = latest.number
                FROM (SELECT account_id, max(number) AS number FROM games_ratingchange GROUP BY 1) latest
                WHERE id = latest.account_id AND last_event < latest.number
            """)


def _add_logs(originals, copies):
    every = [original for alike in originals.values() for original in alike]
    logs = {each.number: each.step.events for each in every}
    packed = {
        each.number: pack([*each.step.events[:-1], {**each.step.events[-1], "result": _result(each, [])}])
        for each in every
        if each.step.state.over
    }
    _copy("games_packedlog", "game_id data", ((game, packed[of]) for game, of in copies if of in packed))
    events = (
        (game, number, _json(event))
        for game, of in copies
        if of not in packed
        for number, event in enumerate(logs[of], 1)
    )
    _copy("games_event", "game_id number data", events)


def _copy(table, columns, rows):
    statement = f"COPY {table} ({', '.join(columns.split())}) FROM STDIN"
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        for row in rows:
            copy.write_row(row)


def _json(value):
    return orjson.dumps(value).decode()
