"""An example of each operation, for the schema."""

from core.api.examples import ANNE, GAME_ID, NOW, Example, page
from games.models import RatingChange
from games.ratings import queries as ratings


def examples() -> dict[str, Example]:
    rating = {"rating": 1607, "deviation": 218, "provisional": True, "games": 1, "wins": 1, "losses": 0}
    change = RatingChange(
        game_id=GAME_ID, ruleset="classic", before=1500, after=1607, deviation=218, created_at=NOW
    )
    return {
        "get_leaderboard": Example(
            reply=page({"rank": 1, "username": ANNE.username, "house": False, **rating})
        ),
        "list_player_ratings": Example(reply=page(ratings.present_change(change))),
    }
