"""An example of each operation, for the schema."""

from accounts.models import Account
from accounts.privacy import Glimpse
from core.api.examples import ANNE, GAME_ID, MARY, NOW, Example, page
from games.models import Entrant, HistoryEntry, Match, Stage, Tournament
from games.records.examples import record
from games.tournaments import attendance, standings
from games.tournaments import presenters as tournaments
from games.tournaments.pauses import LONGEST_WAIT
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
    standing = standings.present_standing(
        Format.SWISS, tally, 1, standings.Listed(Glimpse(username=ANNE.username))
    )
    tournament.status = Stage.RUNNING
    match = tournaments.present_match(
        tournament,
        Match(id=41, round=1, position=0, players=[1, 2], wins=[0, 0]),
        {1: Glimpse(username=ANNE.username), 2: Glimpse(username=MARY.username)},
        [tournaments.GameOfMatch(GAME_ID)],
    )
    anne, mary = Account(username=ANNE.username), Account(username=MARY.username)
    paused = {
        **running,
        "paused": True,
        "pause": {"by": "organiser", "note": "Fire drill", "since": NOW, "until": NOW + LONGEST_WAIT},
    }
    ruled = {**match, "status": Stage.FINISHED, "points": [1, 0], "winner": ANNE.username, "winner_seed": 1}
    ruled |= {"set_by_organiser": True, "games": [], "live_games": [], "void_games": [GAME_ID]}
    removal = HistoryEntry(id=7, at=NOW, change="removed", role="organiser", by=anne, account=mary, round=1)
    series = {
        "id": "Xq3mB7vTn5Rd",
        "name": "Spring cup",
        "running": None,
        "next": made["id"],
        "tournaments": 4,
    }
    total = {"rank": 1, "username": ANNE.username, "points": 7.5, "tournaments": 3, "tournaments_won": 2}
    return {
        "edit_tournament": Example({"name": "Summer cup"}, {**made, "name": "Summer cup"}),
        "sit_out": Example({}, {**running, "sitting_out": True, "sitting_out_because": "asked"}),
        "reinstate_entrant": Example({"username": MARY.username}, running),
        "pause_tournament": Example({"reason": "Fire drill"}, paused),
        "resume_tournament": Example({"replay_missed": True}, running),
        "start_next_round": Example({"round": 2}, {**running, "round": 2, "rounds": 3}),
        "finish_tournament": Example(reply={**running, "status": Stage.FINISHED, "ended_at": NOW}),
        "reopen_tournament": Example({"round": 1}, paused),
        "add_organiser": Example(reply={**made, "co_organisers": [MARY.username]}),
        "remove_organiser": Example(reply=made),
        "get_attendance": Example(reply=page(attendance.present(Entrant(account=mary), True, None))),
        "replay_match": Example({"reason": "A laptop froze."}, match),
        "undo_replay": Example(reply=match),
        "set_match_result": Example({"winner": ANNE.username, "reason": "Mary had to leave."}, ruled),
        "undo_match_result": Example(reply=match),
        "get_tournament_history": Example(reply=page(tournaments.present_history_entry(removal, []))),
        "get_series": Example(reply=series),
        "list_series_tournaments": Example(reply=page({**made, "series": series["id"]})),
        "get_series_standings": Example(reply=page({**total, "games": 10, "wins": 7})),
        "create_tournament": Example(asked, made),
        "list_tournaments": Example(reply=page(made)),
        "list_my_tournaments": Example(reply=page(entered)),
        "get_tournament": Example(reply=running),
        "join_tournament": Example({}, entered),
        "enter_members": Example(
            {"usernames": ["brave-otter-482130", "keen-crab-571554"]},
            {**made, "club": "Zt6bR1mWq8Ks", "visibility": "private", "kind": "any", "entrants": 2},
        ),
        "withdraw_from_tournament": Example({"username": MARY.username}, made),
        "start_tournament": Example(reply=running),
        "cancel_tournament": Example(reply={**entered, "status": Stage.CANCELLED, "ended_at": NOW}),
        "get_standings": Example(reply=page(standing)),
        "export_standings": Example(reply=standings.as_csv(tournament, [standing])),
        "list_matches": Example(reply=page(match)),
        "export_tournament_records": record(),
    }
