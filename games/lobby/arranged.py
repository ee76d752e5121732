"""Games that staff have arranged for a later time, as their players see them."""

from datetime import datetime
from typing import Annotated, Literal, NotRequired, TypedDict

from django.db.models import Q

from accounts.notifications import ACCOUNT_EVENTS
from accounts.privacy import Viewer
from core.shapes import Stamped, Timestamp
from games.engine.rules import RulesetName
from games.models import ArrangedGame

SHOWN = 50


@ACCOUNT_EVENTS
class GameArranged(Stamped):
    """Staff have arranged a game for you, or called one off. `game_started` follows at its time."""

    type: Literal["game_arranged"]
    game: Annotated[str, "The id that the game will have."]
    starts_at: Annotated[Timestamp | None, "Null if it has been called off."]


class UpcomingGame(TypedDict):
    id: Annotated[str, "The id that the game will have."]
    opponent: str | None
    opponent_name: NotRequired[
        Annotated[str, "Their `name`, if they are a managed member of a club of yours."]
    ]
    ruleset: RulesetName
    ranked: bool
    starts_at: datetime


def upcoming_games(account_id: str) -> list[UpcomingGame]:
    viewer = Viewer(account_id)
    own = ArrangedGame.objects.filter(Q(seat0=account_id) | Q(seat1=account_id))
    soonest = own.select_related("seat0", "seat1").order_by("starts_at", "id")[:SHOWN]
    return [_upcoming(game, viewer) for game in soonest]


def _upcoming(game: ArrangedGame, viewer: Viewer) -> UpcomingGame:
    opponent = game.seat1 if game.seat0_id == viewer.account_id else game.seat0
    shown: UpcomingGame = {
        "id": game.id,
        "opponent": viewer.username(opponent),
        "ruleset": game.ruleset,
        "ranked": game.ranked,
        "starts_at": game.starts_at,
    }
    if named := viewer.name(opponent):
        shown["opponent_name"] = named["name"]
    return shown
