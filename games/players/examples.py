"""An example of each operation, for the schema."""

from core.api.examples import ANNE, LOGIN, NOW, SECRET, Example
from games.engine.rules import RANKED
from games.ratings.queries import present_rating


def examples() -> dict[str, Example]:
    unrated = dict.fromkeys(RANKED, present_rating(None, NOW))
    identity = {**ANNE._asdict(), "house": False, "created_at": NOW, "ratings": unrated}
    account = {**identity, "last_event": 0, "upcoming_games": []}
    return {
        "create_account": Example(LOGIN, {"account": account, "token": SECRET}),
        "create_guest": Example(
            reply={"account": {**account, "username": None, "kind": "guest"}, "token": SECRET}
        ),
        "get_me": Example(reply=account),
        "delete_me": Example({"password": LOGIN["password"]}),
        "get_player": Example(
            reply={
                **identity,
                "record": {"wins": 12, "losses": 9},
                "trophies": [
                    {
                        "season": "2025-q4",
                        "season_name": "2025 Q4",
                        "ruleset": "classic",
                        "kind": "human",
                        "rank": 2,
                    }
                ],
                **dict.fromkeys(["online", "following", "blocked"], False),
            }
        ),
        "export_me": Example(reply={"type": "account", "data": account}),
    }
