"""For the organiser's desk: who is here, and whom the round is waiting for."""

from datetime import datetime
from typing import Annotated

from accounts.online import online_among
from accounts.privacy import VISITOR, Named, Viewer
from core.shapes import open_enum
from games.engine.state import Pauser
from games.models import Entrant, Tournament, Withdrawal
from games.models.tournaments import SittingOut
from games.play.loading import LoadedGame, read_many
from games.tournaments import queries
from games.tournaments.presenters import Username


class Attendance(Named):
    username: Username
    online: Annotated[bool, "As on their profile, so false for someone who hides it."]
    sitting_out: Annotated[str | None, "Why, if they do.", open_enum(SittingOut.values)]
    withdrawal: Annotated[str | None, "Why they are out, if they are.", open_enum(Withdrawal.values)]
    game: Annotated[str | None, "The id of their live game here, or of the oldest if they have several."]
    awaited: Annotated[bool, "Whether it waits for them to declare ready or to fire."]
    deadline: Annotated[datetime | None, "When their time for that runs out."]
    away: Annotated[bool, "Whether they have lost their connection to it."]
    timeouts: Annotated[int, "In a row, in it."]
    paused_by_staff: Annotated[bool, "Whether staff hold it, so that resuming the tournament will not help."]


def attendance(tournament: Tournament, viewer: Viewer = VISITOR) -> list[Attendance]:
    """In the order of entry, with those who were removed."""
    entrants = list(tournament.entrants.select_related("account").order_by("id"))
    live = queries.live_games(tournament).filter(void=None).order_by("-id").values_list("game", flat=True)
    game_of = {account_id: game for game in read_many(list(live)) for account_id in game.account_ids}
    online = online_among([each.account_id for each in entrants if viewer.sees(each.account)])
    return [
        present(each, each.account_id in online, game_of.get(each.account_id), viewer) for each in entrants
    ]


def present(entrant: Entrant, online: bool, game: LoadedGame | None, viewer: Viewer = VISITOR) -> Attendance:
    seat = game.require_seat(entrant.account_id) if game else 0
    side, awaited = game and game.state.side(seat), bool(game and game.state.awaits(seat))
    return {
        "username": viewer.username(entrant.account),
        **viewer.name(entrant.account),
        "online": online,
        "sitting_out": entrant.sitting_out,
        "withdrawal": entrant.withdrawal,
        "game": game.id if game else None,
        "awaited": awaited,
        "deadline": game.state.deadline if game and awaited else None,
        "away": bool(side and side.away_since),
        "timeouts": side.timeouts if side else 0,
        "paused_by_staff": bool(game and game.state.pause and Pauser.STAFF in dict(game.state.pause.notes)),
    }
