"""An example of each operation, for the schema."""

from random import Random

from accounts.privacy import Viewer
from core.api.examples import ANNE, MARY, NOW, Example, page
from games.engine import endings
from games.engine.fleets import random_fleet
from games.engine.rules import SMALL
from games.engine.state import Reason
from games.play import presenters
from games.play.rulesets import describe
from games.play.sample_game import loaded, sample, shown


def examples() -> dict[str, Example]:
    waiting, joined, fired = sample().waiting, sample().joined, sample().fired
    declined = waiting.then(endings.end, None, Reason.DECLINED, NOW)
    why = "I play only ten_ship."
    games = Example(reply=page(presenters.game_summary(loaded(fired), Viewer(ANNE.id))))
    return {
        "create_game": Example({"opponent": "player", "options": {"first_shot": "host"}}, shown(waiting)),
        "sample_layout": Example(
            {
                "rules": {
                    "board": {"columns": 7, "rows": 7},
                    "ships": [{"length": 4}, {"length": 3}, {"length": 2}],
                }
            },
            {
                "rules": describe(SMALL),
                "fleet": [ship.plain for ship in random_fleet(SMALL.rules, Random(1))],
            },
        ),
        "list_games": games,
        "list_my_games": games,
        "list_player_games": games,
        "join_game": Example(reply=shown(joined, MARY)),
        "decline_game": Example(
            {"reason": why}, shown(declined, MARY, invite=MARY.username, decline_reason=why)
        ),
        "rematch": Example(reply=shown(joined, rematch_of="b2MzW7sAh5Fu")),
    }
