from accounts.data_parts import Batches, Part, batches
from accounts.models import Account
from games.engine.state import Status
from games.lobby.queries import ANY_LIVE, seats_of
from games.models import Game, IdempotencyKey
from games.play.loading import read_many
from games.play.presenters import GameJson, game_detail


def _challenges_not_taken(account: Account) -> Batches:
    """Those to the account that are open, or that it declined or let close. It has no seat in them."""
    to_it = Game.objects.filter(invite=account)
    unseated = to_it.filter(status=Status.WAITING) | to_it.filter(status=Status.ABORTED)
    for games in batches(unseated.exclude(seats__account=account).only("id")):
        yield _shown([game.id for game in games], account)


def _live_games(account: Account) -> Batches:
    yield _shown(list(seats_of(account.id, ANY_LIVE).values_list("game", flat=True)), account)


def _shown(game_ids: list[str], account: Account) -> list[GameJson]:
    return [game_detail(game, account.id) for game in read_many(game_ids)]


DOWNLOAD: dict[str, Part] = {"challenge": _challenges_not_taken, "live_game": _live_games}


def erase(account: Account) -> None:
    IdempotencyKey.objects.filter(account=account).delete()
