"""An example of each operation, for the schema."""

from datetime import UTC, datetime

from core.api.examples import ANNE, GAME_ID, NOW, Example, page
from games.models import RatingChange, Season
from games.ratings import queries as ratings
from games.ratings.seasons import present_season


def examples() -> dict[str, Example]:
    rating = {"rating": 1607, "deviation": 218, "provisional": True, "games": 1, "wins": 1, "losses": 0}
    change = RatingChange(
        game_id=GAME_ID, ruleset="classic", before=1500, after=1607, deviation=218, created_at=NOW
    )
    start, end = datetime(2026, 1, 1, tzinfo=UTC), datetime(2026, 4, 1, tzinfo=UTC)
    season = Season(id="2026-q1", name="2026 Q1", starts_at=start, ends_at=end)
    return {
        "get_leaderboard": Example(
            reply=page({"rank": 1, "username": ANNE.username, "house": False, **rating})
        ),
        "list_seasons": Example(reply=page(present_season(season, NOW))),
        "list_player_ratings": Example(reply=page(ratings.present_change(change))),
    }
