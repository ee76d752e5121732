"""An example of each operation, for the schema."""

from accounts.models import Account
from core.api.examples import ANNE, GAME_ID, MARY, NOW, Example, page
from games.models import Entrant, Match, Stage, Tournament
from games.records.examples import record
from games.tournaments import presenters as tournaments
from games.tournaments.rules.matches import Format
from games.tournaments.rules.standings import Tally


def examples() -> dict[str, Example]:
    asked = {"name": "Spring cup", "format": "swiss", "kind": "bot", "games_per_match": 20}
    tournament = Tournament(
        **asked,
        id="Kd8sE4jWp2Zc",
        organiser=Account(username=ANNE.username),
        ruleset="classic",
        options={"after_hit": "alternate", "timer": "normal", "first_shot": "random"},
        games_at_once=1,
        max_players=554,
        visibility="public",
        created_at=NOW,
    )
    made = tournaments.present_tournament(tournament, 0, None)
    entered = tournaments.present_tournament(tournament, 2, Entrant())
    running = {**entered, "status": Stage.RUNNING, "round": 1, "rounds": 1, "started_at": NOW}
    tally = Tally(1, sinkings=13, shots=598, points=1, games=20, wins=13)
    standing = tournaments.present_standing(Format.SWISS, tally, 1, ANNE.username)
    tournament.status = Stage.RUNNING
    match = tournaments.present_match(
        tournament,
        Match(round=1, position=0, players=[1, 2], wins=[0, 0]),
        {1: ANNE.username, 2: MARY.username},
        {GAME_ID: False},
    )
    return {
        "create_tournament": Example(asked, made),
        "list_tournaments": Example(reply=page(made)),
        "list_my_tournaments": Example(reply=page(entered)),
        "get_tournament": Example(reply=running),
        "join_tournament": Example(reply=entered),
        "withdraw_from_tournament": Example({"username": MARY.username}, made),
        "start_tournament": Example(reply=running),
        "cancel_tournament": Example(reply={**entered, "status": Stage.CANCELLED, "ended_at": NOW}),
        "get_standings": Example(reply=page(standing)),
        "export_standings": Example(reply=tournaments.as_csv(Format.SWISS, [standing])),
        "list_matches": Example(reply=page(match)),
        "export_tournament_records": record(),
    }
