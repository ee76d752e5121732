"""An example for each operation. The games are really played and shown, so they cannot go out of date."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from random import Random
from typing import Any, NamedTuple

from accounts.api import token_info
from accounts.mail.api import REQUESTED
from accounts.models import Account, Delivery, Preferences, SiteSettings, Token, Webhook
from accounts.webhooks.api import present_delivery, present_webhook
from core.api.callers import Scope
from core.shapes import stamp
from games.api.index import directions
from games.community import queries as community
from games.engine import endings, firing, placing
from games.engine.fleets import random_fleet
from games.engine.rules import CLASSIC, RULESETS, FirstShot, Timer, Timers
from games.engine.state import Reason, Setup, Side, State, Step
from games.lobby.actions import Challenged
from games.models import Entrant, Match, RatingChange, Stage, Tournament
from games.play import log, presenters
from games.play.loading import LoadedGame, Person
from games.play.rulesets import describe
from games.ratings import queries as ratings
from games.tournaments import presenters as tournaments
from games.tournaments.rules.matches import Format
from games.tournaments.rules.standings import Tally

NOW = datetime(2026, 6, 1, 12, tzinfo=UTC)
GAME_ID = "Vq3nT8xLc1Rw"
SECRET = "sb_" + "x" * 43
ANNE, MARY = Person("p7GdZ2kQm9Ya", "anne", "human"), Person("Hs4wB6uNe0Jt", "mary", "human")
LOGIN = {"username": ANNE.username, "password": "a long passphrase"}


class Example(NamedTuple):
    request: Any = None
    reply: Any = None


@cache
def examples() -> dict[str, Example]:
    subjects = (_of_accounts, _of_games, _of_ranked_play, _of_tournaments, _of_people, _of_notices)
    return {name: example for subject in subjects for name, example in subject().items()}


def _page(*results: Any) -> dict[str, Any]:
    return {"results": results, "next": None}


def _of_accounts() -> dict[str, Example]:
    identity = {
        **ANNE._asdict(),
        "house": False,
        "created_at": NOW,
        "ratings": dict.fromkeys(RULESETS, ratings.present_rating(None, NOW)),
    }
    account = {**identity, "last_event": 0}
    token = Token(id="c5XfR1oLy8Kd", name="my bot", scopes=[Scope.PLAY.value], created_at=NOW)
    app = {"name": "Periscope", "redirect_uris": ["http://127.0.0.1/callback"]}
    registered = {"id": "T0aKe6vDy3Xg", "client_id": "T0aKe6vDy3Xg", **app, "created_at": NOW}
    challenge = {"id": 1, **Challenged(type="challenged", at=stamp(NOW), game=GAME_ID, by=MARY.username)}
    return {
        "create_account": Example(LOGIN, {"account": account, "token": SECRET}),
        "create_guest": Example(
            reply={"account": {**account, "username": None, "kind": "guest"}, "token": SECRET}
        ),
        "create_token": Example(
            {**LOGIN, "name": token.name, "scopes": token.scopes}, {**token_info(token), "token": SECRET}
        ),
        "list_tokens": Example(reply=_page(token_info(token, token.id))),
        "revoke_token": Example(),
        "get_me": Example(reply=account),
        "delete_me": Example({"password": LOGIN["password"]}),
        "change_password": Example(
            {"current_password": LOGIN["password"], "password": "a longer passphrase"}
        ),
        "get_player": Example(
            reply={
                **identity,
                "record": {"wins": 12, "losses": 9},
                **dict.fromkeys(["online", "following", "blocked"], False),
            }
        ),
        "export_me": Example(reply={"type": "account", "data": account}),
        "create_app": Example(app, registered),
        "list_apps": Example(reply=_page(registered)),
        "delete_app": Example(),
        "get_my_events": Example(reply={"events": [challenge], "last_event": 1}),
    }


def _of_games() -> dict[str, Example]:
    rng, rules = Random(1), CLASSIC.rules
    setup = Setup(rules, replace(CLASSIC.against_player, first_shot=FirstShot.HOST), Timers(90, 30, 60))
    fleet = random_fleet(rules, rng)
    waiting = placing.sit(State(GAME_ID, setup), 0, Side(), NOW, rng)
    joined = waiting.then(placing.sit, 1, Side(), NOW, rng)
    placed = joined.then(placing.place, 0, fleet, NOW)
    ready = placed.then(placing.declare_ready, 1, NOW, rng).then(placing.declare_ready, 0, NOW, rng)
    fired = ready.then(firing.fire, 0, ready.state.side(1).fleet[0].start, NOW + timedelta(seconds=3))
    left = fired.then(endings.leave, 0, NOW + timedelta(seconds=9))
    declined = waiting.then(endings.end, None, Reason.DECLINED, NOW)

    slow = Setup(rules, replace(setup.options, timer=Timer.DAILY), Timers(90, 30, 60).at(Timer.DAILY))
    planned = Step(replace(ready.state, setup=slow), ready.events).then(firing.plan, 0, [0, 11, 22], NOW)

    why = "I play only ten_ship."
    shot = fired.events[-1]["shot"]
    ships = [{part: ship.plain[part] for part in ("name", "start", "direction")} for ship in fleet]
    events = [log.game_event(_loaded(left), *numbered) for numbered in enumerate(left.events, 1)]
    events[-1] = {**events[-1], "result": _loaded(left).result}
    record = Example(reply={"format": 1, "game": _shown(left), "rules": describe(CLASSIC), "events": events})
    verdict = {"number": 1, "chance": 0.1435, "best_chance": 0.2136, "best_square": "E5"}
    skills = [{"seat": 0, "accuracy": 0.6717, "luck": 0.8565}, {"seat": 1, "accuracy": None, "luck": 0.0}]
    games = Example(reply=_page(presenters.game_summary(_loaded(fired), ANNE.id)))
    return {
        "get_index": Example(reply=directions("0.3.0", SiteSettings(), mail=True)),
        "list_rulesets": Example(reply=_page(*map(describe, RULESETS.values()))),
        "create_game": Example({"opponent": "player", "options": {"first_shot": "host"}}, _shown(waiting)),
        "list_games": games,
        "list_my_games": games,
        "list_player_games": games,
        "join_game": Example(reply=_shown(joined, MARY)),
        "decline_game": Example(
            {"reason": why}, _shown(declined, MARY, invite=MARY.username, decline_reason=why)
        ),
        "rematch": Example(reply=_shown(joined, rematch_of="b2MzW7sAh5Fu")),
        "get_game": Example(reply=_shown(fired)),
        "place_fleet": Example({"ships": ships}, _shown(placed)),
        "shuffle_fleet": Example(reply=_shown(joined)),
        "declare_ready": Example(reply=_shown(ready)),
        "fire": Example({"square": shot["square"], "number": 1}, {"shot": shot, "game": _shown(fired)}),
        "set_plan": Example({"squares": ["A1", "B2", "C3"]}, _shown(planned)),
        "list_shots": Example(reply=_page(shot)),
        "leave_game": Example(reply=_shown(left)),
        "get_game_events": Example(reply={"events": events[:-1], "last_event": len(events) - 1}),
        "get_record": record,
        "export_player_records": record,
        "export_tournament_records": record,
        "get_analysis": Example(reply={"shots": [verdict], "players": skills}),
    }


def _of_ranked_play() -> dict[str, Example]:
    matched = {"status": "matched", "ruleset": "classic", "game": GAME_ID, "last_game": GAME_ID}
    rating = {"rating": 1607, "deviation": 218, "provisional": True, "games": 1, "wins": 1, "losses": 0}
    change = RatingChange(
        game_id=GAME_ID, ruleset="classic", before=1500, after=1607, deviation=218, created_at=NOW
    )
    return {
        "join_queue": Example({"ruleset": "classic"}, matched),
        "get_ticket": Example(reply=matched),
        "leave_queue": Example(reply={"status": "idle", "ruleset": None, "game": None, "last_game": GAME_ID}),
        "get_leaderboard": Example(
            reply=_page({"rank": 1, "username": ANNE.username, "house": False, **rating})
        ),
        "list_player_ratings": Example(reply=_page(ratings.present_change(change))),
    }


def _of_tournaments() -> dict[str, Example]:
    asked = {"name": "Spring cup", "format": "swiss", "kind": "bot", "games_per_match": 20}
    tournament = Tournament(
        **asked,
        id="Kd8sE4jWp2Zc",
        organiser=Account(username=ANNE.username),
        ruleset="classic",
        after_hit="alternate",
        timer="normal",
        first_shot="random",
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
        "list_tournaments": Example(reply=_page(made)),
        "list_my_tournaments": Example(reply=_page(entered)),
        "get_tournament": Example(reply=running),
        "join_tournament": Example(reply=entered),
        "withdraw_from_tournament": Example({"username": MARY.username}, made),
        "start_tournament": Example(reply=running),
        "cancel_tournament": Example(reply={**entered, "status": Stage.CANCELLED, "ended_at": NOW}),
        "get_standings": Example(reply=_page(standing)),
        "export_standings": Example(reply=tournaments.as_csv(Format.SWISS, [standing])),
        "list_matches": Example(reply=_page(match)),
    }


def _of_people() -> dict[str, Example]:
    preferences = community.present_preferences(Preferences(), ANNE.kind)
    listed = {"username": MARY.username, "kind": MARY.kind, "house": False, "online": True}
    unrated = dict.fromkeys(RULESETS, ratings.present_rating(None, NOW))
    said = {"username": MARY.username, "reason": "cheating", "text": "She never missed.", "game": GAME_ID}
    report = {"id": "n4LcY7hQs0Bv", **said, "status": "open", "created_at": NOW, "closed_at": None}
    totals = {"games": 3, "wins": 2, "losses": 1, "mean_shots": 47.5, "hit_rate": 0.34}
    streaks = {"current": 2, "longest_win": 2, "longest_loss": 1}
    stats = {**totals, "streaks": streaks, "recent": [False, True, True], "by_ruleset": {"classic": totals}}
    blocked = {"id": MARY.id, "username": MARY.username, "kind": MARY.kind, "created_at": NOW}
    return {
        "get_preferences": Example(reply=preferences),
        "set_preferences": Example({"challenges": "accounts"}, {**preferences, "challenges": "accounts"}),
        "list_blocks": Example(reply=_page(blocked)),
        "list_follows": Example(reply=_page({**listed, "playing": [GAME_ID], "created_at": NOW})),
        **dict.fromkeys(["block_player", "unblock_player", "follow_player", "unfollow_player"], Example()),
        "create_report": Example(said, report),
        "list_my_reports": Example(reply=_page(report)),
        "search_players": Example(reply=_page({**listed, "ratings": unrated, "blocked": False})),
        "get_player_stats": Example(reply=stats),
        "get_my_heatmap": Example(reply={"ruleset": None, "games": 0, "squares": [[0] * 10] * 10}),
    }


def _of_notices() -> dict[str, Example]:
    asked = {"url": "https://bot.invalid/hook", "events": ["your_turn"]}
    hook = Webhook(id="w8RbN3cXt6Ye", created_at=NOW, **asked)
    test = Delivery(id=1, webhook=hook, type="webhook_test", created_at=NOW, due_at=NOW)
    delivered = Delivery(id=2, webhook=hook, event=7, type="your_turn", created_at=NOW)
    delivered.attempts, delivered.delivered, delivered.response_status = 1, True, 204
    address, token = "anne@example.org", f"{ANNE.id}.1wTz4k.{'x' * 43}"
    return {
        "create_webhook": Example(asked, {**present_webhook(hook), "secret": f"whsec_{'x' * 43}="}),
        "list_webhooks": Example(reply=_page(present_webhook(hook))),
        "test_webhook": Example(reply=present_delivery(test)),
        "list_deliveries": Example(reply=_page(present_delivery(delivered))),
        "get_email": Example(reply={"email": address, "pending": None}),
        "set_email": Example(
            {"email": address, "password": LOGIN["password"]}, {"email": None, "pending": address}
        ),
        "delete_webhook": Example(),
        "remove_email": Example({"password": LOGIN["password"]}),
        "confirm_email": Example({"token": token}),
        "request_password_reset": Example({"email": address}, REQUESTED),
        "reset_password": Example(
            {"token": token, "password": "a new passphrase"}, {"username": ANNE.username}
        ),
    }


def _shown(step: Step, viewer: Person = ANNE, **changes: Any) -> dict[str, Any]:
    return {**presenters.game_detail(_loaded(step), viewer.id), **changes}


def _loaded(step: Step) -> LoadedGame:
    state, last = step.state, step.events[-1]
    now = datetime.fromisoformat(last["at"])
    unrated = {"rated": False, "unrated_because": "casual" if state.full else "aborted", "rating_changes": ()}
    return LoadedGame(
        state=state,
        result=last["result"] | unrated if state.over else None,
        people=(ANNE, MARY if state.full else None),
        origin="table",
        ranked=False,
        visibility="public",
        last_event=len(step.events),
        created_at=NOW,
        ended_at=now if state.over else None,
        forgiven_at=NOW,
        now=now,
    )
