"""Arranging games from a list of pairs, and starting them when their time comes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from accounts.actions import lock_accounts, lock_free_accounts
from accounts.models import Account
from accounts.notifications import notify_all
from accounts.site import in_maintenance
from core import sql
from core.ids import new_id
from core.shapes import stamp
from games.engine.rules import Options, Rules
from games.engine.state import Refused, Setup
from games.engine.storage import dump_setup, load_setup
from games.lobby.arranged import GameArranged
from games.lobby.paired import BATCH, Pairing, start_games
from games.lobby.seating import empty_table, may_meet
from games.models import ArrangedGame, AuditEntry, Game, Origin
from games.play.rulesets import timers_for
from games.staff import names
from games.staff.arrange_form import ArrangeForm
from games.staff.authority import require_permission
from games.staff.declaring import StaffAction, staff_action

ARRANGE = "games.arrange_games"


class Arranged(NamedTuple):
    games: list[ArrangedGame]
    started: bool


@staff_action(
    Game,
    "arrange",
    "Arrange games",
    permission=ARRANGE,
    warning="Each pair gets a game, without being asked, or else none does. Its timer runs from its start, "
    "so whoever is not there loses on time.",
    form=ArrangeForm,
    creates=True,
)
@transaction.atomic
def arrange(
    staff: Account,
    no_id: None,
    reason: str,
    pairs: Sequence[tuple[Account, Account]],
    rules: Rules,
    options: Options,
    visibility: str,
    rated: bool,
    starts_at: datetime | None,
) -> Arranged:
    require_permission(staff, arrange)
    accounts = lock_accounts(account.id for pair in pairs for account in pair)
    if staff.id in accounts and not staff.is_superuser:
        raise PermissionDenied("You would play in one of these games. Ask another member of staff.")
    if not starts_at and in_maintenance():
        raise Refused("wrong_phase", "No game starts during maintenance. Give them a start time.")
    now, setup = sql.database_time(), dump_setup(Setup(rules, options, timers_for(options.timer)))
    terms = {"setup": setup, "ruleset": rules.name, "ranked": rated, "visibility": visibility}
    games = [
        ArrangedGame(id=new_id(), seat0=one, seat1=other, starts_at=starts_at or now, created_at=now, **terms)
        for one, other in pairs
    ]
    faults = [(number, _why_not(game, accounts)) for number, game in enumerate(games, 1)]
    if why := " ".join(f"Pair {number}: {fault}" for number, fault in faults if fault):
        raise Refused("wrong_phase", why)
    if starts_at:
        sql.insert(games)
        _tell(games, accounts, now, starts_at)
    else:
        _start(games, accounts, now)
    AuditEntry.objects.bulk_create(
        AuditEntry(
            at=now,
            staff=staff,
            deed=arrange.name,
            game_id=None if starts_at else game.id,
            detail=f"Game {game.id}, for {names.moment(starts_at)} UTC" if starts_at else "",
            reason=reason,
        )
        for game in games
    )
    return Arranged(games, started=not starts_at)


def _why_not(game: ArrangedGame, accounts: Mapping[str, Account]) -> str | None:
    """A block does not count: the league chose the pair, and a refusal would tell staff of it."""
    one, other = accounts[game.seat0_id], accounts[game.seat1_id]
    if one == other:
        return "a player cannot meet themselves."
    if one.house or other.house:
        return "a house bot plays only those who ask for it."
    if not (one.is_active and other.is_active):
        return "a player is suspended or deleted."
    if not (verdict := may_meet(one, other, heed_blocks=False)):
        return verdict.detail
    if game.ranked and (one.managed_by_id or other.managed_by_id):
        return "a managed account's games are private, and so never rated."
    return "a person and a bot cannot play a rated game." if game.ranked and one.kind != other.kind else None


def _start(games: Sequence[ArrangedGame], accounts: Mapping[str, Account], now: datetime) -> None:
    pairings = []
    for game in games:
        setup = load_setup(sql.as_json(game.setup))
        table = empty_table(
            setup.rules, setup.options, game.visibility, now, origin=Origin.STAFF.value, ranked=game.ranked
        )
        table = replace(table, state=replace(table.state, game_id=game.id))
        pairings.append(Pairing(table, [accounts[game.seat0_id], accounts[game.seat1_id]]))
    start_games(pairings, offers=())


def _tell(
    games: Sequence[ArrangedGame], accounts: Mapping[str, Account], now: datetime, starts_at: datetime | None
) -> None:
    notify_all(
        (each, GameArranged(type="game_arranged", at=stamp(now), game=game.id, starts_at=stamp(starts_at)))
        for game in games
        for each in _players(game)
        if not accounts[each].deleted_at
    )


def _players(game: ArrangedGame) -> tuple[str, str]:
    return game.seat0_id, game.seat1_id


def require_over_arranged(staff: Account, action: StaffAction, game: ArrangedGame) -> None:
    require_permission(staff, action)
    if staff.id in _players(game) and not staff.is_superuser:
        raise PermissionDenied("You play in this game. Ask another member of staff.")


@staff_action(
    ArrangedGame,
    "call_off",
    "Call off",
    permission=ARRANGE,
    warning="The game will not start, and both players are told.",
    in_bulk=True,
)
@transaction.atomic
def call_off(staff: Account, game_id: str, reason: str) -> None:
    game = ArrangedGame.objects.select_for_update().filter(id=game_id).first()
    if game is None:
        raise Refused("wrong_phase", "This game has started, or has been called off.")
    require_over_arranged(staff, call_off, game)
    _call_off(staff, game, reason, lock_accounts(_players(game)))


def _call_off(
    staff: Account | None, game: ArrangedGame, reason: str, accounts: Mapping[str, Account]
) -> None:
    now = sql.database_time()
    _tell([game], accounts, now, None)
    AuditEntry.objects.create(
        at=now, staff=staff, deed=call_off.name, detail=f"Game {game.id}", reason=reason
    )
    game.delete()


def arranged_games_to_start() -> QuerySet[ArrangedGame]:
    return ArrangedGame.objects.filter(starts_at__lte=Now()).order_by("starts_at", "id")


@transaction.atomic
def start_arranged_games() -> None:
    """It waits for no lock. What it passes over, or has no room for, is left for the next pass."""
    games = list(arranged_games_to_start().select_for_update(skip_locked=True)[:BATCH])
    if not games or in_maintenance():
        return
    accounts, ready = lock_free_accounts(each for game in games for each in _players(game)), []
    for game in games:
        if accounts.keys() >= set(_players(game)):
            if why := _why_not(game, accounts):
                _call_off(None, game, f"It could not start: {why}", accounts)
            else:
                ready.append(game)
    _start(ready, accounts, sql.database_time())
    ArrangedGame.objects.filter(id__in=[game.id for game in ready]).delete()
