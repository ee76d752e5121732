"""Opening, joining and declining tables, and rematches."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models.functions import Now

from accounts.actions import lock_accounts, require_active
from accounts.models import Account, name_hash
from core.ids import digest
from core.problems import Problem, bad_field
from games.engine.endings import end
from games.engine.placing import require_free
from games.engine.rules import Options, Rules
from games.engine.state import Reason, Refused, Seat, Status, require_live
from games.lobby.seating import admit, announce_start, new_table, seat_account, seat_computer
from games.models import Game, IdempotencyKey
from games.play.loading import Table, read, require_visible
from games.play.news import tell
from games.play.presence import welcome_back
from games.play.store import apply, locked

KEYS_ARE_KEPT = timedelta(hours=24)


@dataclass(frozen=True, slots=True)
class Wish:
    """The table that someone asks for, with every default filled in. `invite` is a username."""

    rules: Rules
    options: Options
    visibility: str
    invite: str | None = None

    def fingerprint(self) -> str:
        options = self.options
        asked = (self.rules.name, options.after_hit, options.timer, options.first_shot, options.computer)
        return digest(" ".join(map(str, (*asked, self.visibility, self.invite and name_hash(self.invite)))))


def open_table(account_id: str, wish: Wish, idempotency_key: str | None = None) -> Table:
    named = Account.objects.named(wish.invite) if wish.invite else None
    with transaction.atomic():
        accounts = lock_accounts([account_id, named.id if named else None])
        host = require_active(accounts.get(account_id))
        if idempotency_key and (earlier := _made_with(host, idempotency_key, wish)):
            return earlier
        invite = accounts.get(named.id) if named else None
        if wish.invite and not (invite and invite.is_active):
            raise bad_field("invite", "unknown_player", "There is no player of that name who can play.")
        if invite == host:
            raise bad_field("invite", "yourself", "You cannot challenge yourself. Name another player.")
        table = _host(new_table(wish.rules, wish.options, wish.visibility, invite=invite), 0, host, invite)
        if idempotency_key:
            IdempotencyKey.objects.update_or_create(
                account=host,
                key_hash=digest(idempotency_key),
                defaults={"request_hash": wish.fingerprint(), "game_id": table.id, "created_at": table.now},
            )
        return table


def _made_with(host: Account, key: str, wish: Wish) -> Table | None:
    recent = IdempotencyKey.objects.filter(account=host, created_at__gt=Now() - KEYS_ARE_KEPT)
    earlier = recent.filter(key_hash=digest(key)).first()
    if earlier and earlier.request_hash != wish.fingerprint():
        raise Problem("idempotency_mismatch")
    return read(earlier.game_id) if earlier else None


def _host(table: Table, seat: Seat, host: Account, invite: Account | None) -> Table:
    admit(host)
    table = seat_account(table, seat, host)
    if table.state.setup.options.computer:
        table = seat_computer(table)
        announce_start(table, host)
    if invite:
        tell([invite.id], "challenged", table, by=host.id)
    return table


def join(game_id: str, account_id: str) -> Table:
    with locked(game_id) as table:
        return _join(require_visible(table, account_id), account_id)


def _join(table: Table, account_id: str) -> Table:
    if table.seat_of(account_id) is not None:
        return welcome_back(table, account_id)
    if table.invite and table.invite.id != account_id:
        raise Problem("not_invited")
    seat = 1 if table.state.sides[0] else 0
    require_free(table.state, seat)
    accounts = lock_accounts([*table.account_ids, account_id])
    account = require_active(accounts.get(account_id))
    admit(account)
    table = seat_account(table, seat, account)
    announce_start(table, *accounts.values())
    return table


def decline(game_id: str, account_id: str) -> Table:
    with locked(game_id) as table:
        require_visible(table, account_id)
        if table.invite is None or table.invite.id != account_id:
            raise Problem("not_invited")
        if table.state.reason is Reason.DECLINED:
            return table
        require_live(table.state)
        if table.state.status is not Status.WAITING:
            raise Refused("wrong_phase", "You have already joined this game. To give it up, leave it.")
        return apply(table, end(table.state, None, Reason.DECLINED, table.now))


def rematch(game_id: str, account_id: str) -> Table:
    """The game after this one: made by the first player to ask, and joined by the second."""
    with locked(game_id) as previous:
        seat = require_visible(previous, account_id).require_seat(account_id)
        if not (previous.state.over and previous.state.full):
            raise Refused("wrong_phase", "A rematch needs an ended game in which both seats were filled.")
        if previous.rematch:
            with locked(previous.rematch) as table:
                if table.state.full or not table.state.over:
                    return _join(table, account_id)
        return _offer_rematch(previous, seat, account_id)


def _offer_rematch(previous: Table, seat: Seat, account_id: str) -> Table:
    accounts = lock_accounts(previous.account_ids)
    host = require_active(accounts.pop(account_id))
    opponent = next(iter(accounts.values()), None)
    if opponent and not opponent.is_active:
        raise Refused("wrong_phase", "Your opponent can no longer play. Open a new table.")
    setup = previous.state.setup
    table = new_table(
        setup.rules, setup.options, previous.visibility, invite=opponent, rematch_of=previous.id
    )
    Game.objects.filter(id=previous.id).update(rematch=table.id)
    return _host(table, 1 - seat if opponent else seat, host, opponent)
