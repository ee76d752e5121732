"""An example of each operation, for the schema."""

from accounts.models import Preferences
from core.api.examples import ANNE, GAME_ID, MARY, NOW, Example, page
from games.community import queries as community
from games.engine.rules import RANKED
from games.ratings import queries as ratings


def examples() -> dict[str, Example]:
    preferences = community.present_preferences(Preferences(), ANNE.kind)
    listed = {"username": MARY.username, "kind": MARY.kind, "house": False, "online": True}
    unrated = dict.fromkeys(RANKED, ratings.present_rating(None, NOW))
    said = {"username": MARY.username, "reason": "cheating", "text": "She never missed.", "game": GAME_ID}
    report = {"id": "n4LcY7hQs0Bv", **said, "status": "open", "created_at": NOW, "closed_at": None}
    blocked = {"id": MARY.id, "username": MARY.username, "kind": MARY.kind, "created_at": NOW}
    return {
        "get_preferences": Example(reply=preferences),
        "set_preferences": Example({"challenges": "accounts"}, {**preferences, "challenges": "accounts"}),
        "list_blocks": Example(reply=page(blocked)),
        "list_follows": Example(reply=page({**listed, "playing": [GAME_ID], "created_at": NOW})),
        **dict.fromkeys(["block_player", "unblock_player", "follow_player", "unfollow_player"], Example()),
        "create_report": Example(said, report),
        "list_my_reports": Example(reply=page(report)),
        "search_players": Example(reply=page({**listed, "ratings": unrated, "blocked": False})),
    }
