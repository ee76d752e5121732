"""An example of each operation, for the schema."""

from core.api.examples import Example
from games.engine.rules import CLASSIC
from games.play.rulesets import describe
from games.play.sample_game import events_of, sample, shown
from games.records.review import no_review


def examples() -> dict[str, Example]:
    verdict = {"number": 1, "chance": 0.1435, "best_chance": 0.2136, "best_square": "E5", "estimated": False}
    costly = {"number": 1, "cost": 0.21, "chances": [[0.08, 0.115], [0.115, 0.143]]}
    skills = [
        {
            "seat": 0,
            "accuracy": 0.6717,
            "luck": 0.8565,
            **no_review(),
            "costliest": [costly],
            "fleet_shots": 41.5,
        },
        {"seat": 1, "accuracy": None, "luck": 0.0, **no_review()},
    ]
    analysis = {"shots": [{**verdict, "shots_left": 41.2}], "players": skills, "estimated": False}
    totals = {"games": 3, "wins": 2, "losses": 1, "mean_shots": 47.5, "hit_rate": 0.34}
    streaks = {"current": 2, "longest_win": 2, "longest_loss": 1}
    stats = {**totals, "streaks": streaks, "recent": [False, True, True], "by_ruleset": {"classic": totals}}
    board = CLASSIC.rules.board
    return {
        "get_record": record(),
        "export_player_records": record(),
        "get_analysis": Example(reply={**analysis, "random_fleet_shots": 44.1}),
        "get_player_stats": Example(reply=stats),
        "get_my_heatmap": Example(
            reply={"ruleset": None, "games": 0, "squares": [[0] * board.columns] * board.rows}
        ),
    }


def record() -> Example:
    left = sample().left
    return Example(
        reply={"format": 1, "game": shown(left), "rules": describe(CLASSIC), "events": events_of(left)}
    )
