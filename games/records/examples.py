"""An example of each operation, for the schema."""

from typing import Any

from core.api.examples import ANNE, LOGIN, NOW, SECRET, Example
from games.engine.rules import CLASSIC, RULESETS
from games.play.rulesets import describe
from games.play.sample_game import events_of, sample, shown
from games.ratings import queries as ratings


def examples() -> dict[str, Example]:
    account = own_account()
    identity = {name: value for name, value in account.items() if name != "last_event"}
    verdict = {"number": 1, "chance": 0.1435, "best_chance": 0.2136, "best_square": "E5"}
    skills = [{"seat": 0, "accuracy": 0.6717, "luck": 0.8565}, {"seat": 1, "accuracy": None, "luck": 0.0}]
    totals = {"games": 3, "wins": 2, "losses": 1, "mean_shots": 47.5, "hit_rate": 0.34}
    streaks = {"current": 2, "longest_win": 2, "longest_loss": 1}
    stats = {**totals, "streaks": streaks, "recent": [False, True, True], "by_ruleset": {"classic": totals}}
    board = CLASSIC.rules.board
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
                **dict.fromkeys(["online", "following", "blocked"], False),
            }
        ),
        "get_record": record(),
        "export_player_records": record(),
        "get_analysis": Example(reply={"shots": [verdict], "players": skills}),
        "get_player_stats": Example(reply=stats),
        "get_my_heatmap": Example(
            reply={"ruleset": None, "games": 0, "squares": [[0] * board.columns] * board.rows}
        ),
    }


def own_account() -> dict[str, Any]:
    unrated = dict.fromkeys(RULESETS, ratings.present_rating(None, NOW))
    return {**ANNE._asdict(), "house": False, "created_at": NOW, "ratings": unrated, "last_event": 0}


def record() -> Example:
    left = sample().left
    return Example(
        reply={"format": 1, "game": shown(left), "rules": describe(CLASSIC), "events": events_of(left)}
    )
