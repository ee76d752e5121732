"""Opening, joining and declining tables, and rematches."""

from dataclasses import astuple, dataclass, replace
from typing import Annotated, Literal

from django.db import transaction

from accounts.actions import lock_accounts, require_active
from accounts.models import Account, name_hash
from accounts.notifications import ACCOUNT_EVENTS, notify
from accounts.privacy import Named, Viewer
from core.ids import digest
from core.problems import Problem, bad_field
from core.shapes import Stamped, stamp
from games.engine.endings import end
from games.engine.placing import require_free
from games.engine.rules import CUSTOM, Options, Rules
from games.engine.state import Reason, Refused, Seat, Status, require_live
from games.lobby import idempotency
from games.lobby.challenges import count_challenge, require_unblocked, require_welcome
from games.lobby.seating import admit, may_meet, new_table, seat_account, start_game
from games.models import Game
from games.play.loading import LoadedGame, read, require_visible
from games.play.presence import welcome_back
from games.play.store import apply, locked


@ACCOUNT_EVENTS
class Challenged(Stamped, Named):
    """Join the game, or decline it."""

    type: Literal["challenged"]
    game: Annotated[str, "The game's id."]
    by: Annotated[str | None, "A username. Null for a guest."]


@dataclass(frozen=True, slots=True)
class GameRequest:
    """The table that someone asks for, with every default filled in. `invite` is a username."""

    rules: Rules
    options: Options
    visibility: str
    invite: str | None = None

    def fingerprint(self) -> str:
        asked = (self.rules if self.rules.name == CUSTOM else self.rules.name, *astuple(self.options))
        return digest(" ".join(map(str, (*asked, self.visibility, self.invite and name_hash(self.invite)))))


def open_table(
    account_id: str, requested: GameRequest, idempotency_key: str | None = None, address: str = ""
) -> LoadedGame:
    named = Viewer(account_id).find(requested.invite) if requested.invite else None
    with transaction.atomic():
        accounts = lock_accounts([account_id, named.id if named else None])
        host = require_active(accounts.get(account_id))
        earlier = idempotency.earlier_use(host, idempotency_key, requested.fingerprint())
        if earlier and earlier.game_id:
            return require_visible(read(earlier.game_id), account_id)
        invite = accounts.get(named.id) if named else None
        if requested.invite and not (verdict := may_meet(host, invite, heed_blocks=False)):
            raise bad_field("invite", verdict.code, verdict.detail)
        game = new_table(requested.rules, requested.options, requested.visibility, invite=invite)
        game = host_table(game, 0, host, invite, address)
        idempotency.remember(host, idempotency_key, requested.fingerprint(), game_id=game.id)
        return game


def host_table(
    game: LoadedGame, seat: Seat, host: Account, invite: Account | None, address: str
) -> LoadedGame:
    """Seat the maker of a `new_table`, and tell whoever is invited. Both accounts must be locked."""
    if invite:
        require_welcome(game, host, invite)
        count_challenge(game, host, invite, address)
    admit(host)
    if game.state.setup.options.computer:
        return start_game(game, host)
    if invite and invite.house:
        return start_game(game, host, invite)
    game = seat_account(game, seat, host)
    if invite:
        notify([invite.id], Challenged(type="challenged", at=stamp(game.now), game=game.id, by=host.id))
    return game


def join(game_id: str, account_id: str) -> LoadedGame:
    with locked(game_id) as game:
        return _join(require_visible(game, account_id), account_id)


def _join(game: LoadedGame, account_id: str) -> LoadedGame:
    if game.seat_of(account_id) is not None:
        return welcome_back(game, account_id)
    if game.invite and game.invite.id != account_id:
        raise Problem("not_invited")
    require_free(game.state, 1 if game.state.sides[0] else 0)
    accounts = lock_accounts([*game.account_ids, account_id])
    admit(require_active(accounts.get(account_id)))
    for host_id in accounts.keys() - {account_id}:
        require_unblocked(account_id, accounts[host_id])
    return start_game(game, *accounts.values())


def decline(game_id: str, account_id: str, reason: str | None = None) -> LoadedGame:
    with locked(game_id) as game:
        require_visible(game, account_id)
        if game.invite is None or game.invite.id != account_id:
            raise Problem("not_invited")
        if game.state.reason is Reason.DECLINED:
            return game
        require_live(game.state)
        if game.state.status is not Status.WAITING:
            raise Refused("wrong_phase", "You have already joined this game. To give it up, leave it.")
        Game.objects.filter(id=game_id).update(decline_reason=reason)
        game = replace(game, decline_reason=reason)
        return apply(game, end(game.state, None, Reason.DECLINED, game.now))


def rematch(game_id: str, account_id: str, address: str = "") -> LoadedGame:
    """The game after this one: made by the first player to ask, and joined by the second."""
    with locked(game_id) as previous:
        seat = require_visible(previous, account_id).require_seat(account_id)
        if not (previous.state.over and previous.state.full):
            raise Refused("wrong_phase", "A rematch needs an ended game in which both seats were filled.")
        if previous.rematch_id:
            with locked(previous.rematch_id) as game:
                if game.state.full or not game.state.over:
                    return _join(game, account_id)
        return _offer_rematch(previous, seat, account_id, address)


def _offer_rematch(previous: LoadedGame, seat: Seat, account_id: str, address: str) -> LoadedGame:
    accounts = lock_accounts(previous.account_ids)
    host = require_active(accounts.pop(account_id))
    opponent = next(iter(accounts.values()), None)
    if opponent and not may_meet(host, opponent, heed_blocks=False):
        raise Refused("wrong_phase", "Your opponent can no longer play. Open a new table.")
    setup = previous.state.setup
    game = new_table(setup.rules, setup.options, previous.visibility, invite=opponent, rematch_of=previous.id)
    Game.objects.filter(id=previous.id).update(rematch=game.id)
    return host_table(game, 1 - seat if opponent else seat, host, opponent, address)
