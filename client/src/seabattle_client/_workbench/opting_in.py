"""Trial games, which decide the rules that `run` lets its account be challenged under."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from seabattle_client._client import Client
from seabattle_client._offline.game import SHOT_TIME, OfflineGame
from seabattle_client._offline.house_rules import rules_of
from seabattle_client._retries import log
from seabattle_client._rulesets import CUSTOM, SALVO, SMALL, HouseRules, Ruleset
from seabattle_client._workbench.bots import Contender
from seabattle_client._workbench.process import BotFailed
from seabattle_client._workbench.trial import GameFailed

# Real games may be waiting, so a trial stops at the first move that ends after this long.
TRIAL_SECONDS = 2

# Between them, the two custom ones depart from `classic` in every way that house rules can.
TRIALS: Mapping[str, Sequence[HouseRules]] = {
    SALVO.name: [SALVO],
    SMALL.name: [SMALL],
    CUSTOM: [
        {
            "board": {"columns": 13, "rows": 6},
            "ships": [{"length": 7}, {"name": "sloop", "length": 3, "count": 2}, {"length": 1}],
            "touching": False,
            "shots": 3,
            "together": True,
        },
        {
            "board": {"columns": 5, "rows": 12},
            "ships": [{"length": 6}, {"length": 4}, {"length": 2, "count": 3}],
            "shots": "afloat",
            "hits_name_ship": True,
        },
    ],
}


def opt_in(client: Client, bot: Contender, only: str | None) -> None:
    """Accept challenges under the rules whose trials the bot passes, and not under those that it fails.

    With `only`, that ruleset alone is tried. The account's other preferences stay as they are.
    """
    passed = {name: _passes(bot, name) for name in TRIALS if only in (None, name)}
    if not passed:
        return
    before = client.preferences().rulesets
    kept = [name for name in before if passed.get(name, True)]
    added = [name for name in passed if passed[name] and name not in before]
    # The service takes no empty list.
    after = (*kept, *added) or before
    if after != before:
        client.set_preferences(rulesets=after)
    dropped = [name for name in before if name not in after]
    changes = [
        f"Opted {way} {', '.join(names)}. " for way, names in (("in to", added), ("out of", dropped)) if names
    ]
    log.info("%sThe account can be challenged in %s.", "".join(changes), ", ".join(after))


def play_trial(bot: Contender, rules: Ruleset) -> None:
    """Raises `GameFailed` unless the bot places a legal fleet and fires legal shots in good time."""
    game = OfflineGame(rules, seed=1)
    game_id = game.chart.game.id
    try:
        bot.place(game_id, rules)
        stop = time.monotonic() + TRIAL_SECONDS
        while not game.over and (now := time.monotonic()) < stop:
            game.move(bot.aim)
            if time.monotonic() - now > SHOT_TIME.total_seconds():
                raise BotFailed(f"took over {SHOT_TIME.total_seconds():g} s for one move.")
    except BotFailed as error:
        raise GameFailed(bot, error, "Trial game", game.chart) from None
    finally:
        with suppress(BotFailed):
            bot.forget(game_id)
        bot.take_output()


def _passes(bot: Contender, name: str) -> bool:
    try:
        for changes in TRIALS[name]:
            play_trial(bot, rules_of(CUSTOM, changes))
    except GameFailed as failure:
        log.warning("The bot failed its trial under %s rules.", name, exc_info=failure)
        return False
    return True
