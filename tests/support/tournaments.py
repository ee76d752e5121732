"""Tournaments for tests, and their standings worked out again from the manual alone."""

from collections import Counter, defaultdict
from contextlib import suppress
from unittest.mock import patch

import orjson

from core.sql import database_time
from games.engine.endings import end
from games.engine.state import Reason
from games.models import Tournament
from games.play import store
from games.play.loading import read_many
from games.records.queries import records_of
from games.tournaments import rounds
from games.tournaments.store import Busy
from tests.support import tasks
from tests.support.clock import sweep_after
from tests.support.players import ok


class Cup:
    def __init__(self, organiser, entrants=(), **settings):
        self.organiser, self.players = organiser, {player.username: player for player in entrants}
        made = ok(organiser.post("/tournaments", {"name": "The cup", "format": "swiss", **settings}), 201)
        self.id, self.path = made["id"], f"/tournaments/{made['id']}"
        for player in entrants:
            ok(self.act(player, "join"))

    def act(self, player, verb, **body):
        return player.post(f"{self.path}/{verb}", body)

    def look(self, player=None):
        return ok((player or self.organiser).get(self.path))

    def standings(self):
        return ok(self.organiser.get(f"{self.path}/standings"))["results"]

    def matches(self, **query):
        page = ok(self.organiser.get(f"{self.path}/matches", **query))
        found = page["results"]
        while page["next"]:
            page = ok(self.organiser.get(page["next"]))
            found += page["results"]
        return found

    def records(self):
        return [orjson.loads(line) for line in self.organiser.get(f"{self.path}/records").iter_lines()]

    def live(self):
        return [game for match in self.matches() for game in match["live_games"]]

    def withdrawn(self):
        return {row["username"] for row in self.standings() if row["withdrawn"]}

    def sitting_out(self):
        return {row["username"] for row in self.standings() if row["sitting_out"]}

    def history(self):
        """Oldest first."""
        return ok(self.organiser.get(f"{self.path}/history", limit=200))["results"][::-1]

    def edit(self, **changes):
        return self.organiser.patch(self.path, changes)

    def match_of(self, username):
        return self.matches(player=username)[-1]

    def correct(self, match, what, **body):
        return self.organiser.post(f"{self.path}/matches/{match['id']}/{what}", {"reason": "A slip", **body})

    def undo(self, match, what):
        return self.organiser.delete(f"{self.path}/matches/{match['id']}/{what}")

    def enter(self, player):
        self.players[player.username] = player
        return self.act(player, "join")

    # The rest is for tests with no worker.

    def check(self):
        matches = self.matches(limit=200)
        records = records_of(read_many([game for match in matches for game in match["games"]]), None)
        check_standings(self.look(), self.standings(), matches, records)

    def miss(self, game_id, username):
        """Their connection drops, and they do not come back."""
        seat = self.seated(game_id).index(username)
        with store.locked(game_id) as game:
            store.apply(game, end(game.state, 1 - seat, Reason.DISCONNECTED, game.now))

    def play_round(self, loser=max):
        for game in self.live():
            self.lose(game, loser(self.seated(game)))
        return self.advance()

    def start(self):
        ok(self.act(self.organiser, "start"))
        return self.advance()

    def reach_its_time(self):
        Tournament.objects.filter(id=self.id).update(starts_at=database_time())
        return self.advance()

    def advance(self):
        while rounds.advance(self.id):
            pass
        return self

    def visit(self):
        with suppress(Busy):
            self.advance()

    def seated(self, game):
        return [player["username"] for player in self.organiser.look(game)["players"]]

    def lose(self, game, username):
        ok(self.players[username].act(game, "leave"))

    def play_out(self, loser=max):
        """`loser` picks from each game's two names."""
        while self.advance().look()["status"] == "running":
            assert self.live(), "it is stuck"
            for game in self.live():
                self.lose(game, loser(self.seated(game)))
        return self


def let_the_clock_run_out():
    for _ in range(3):
        sweep_after(10_000)


def run_the_pass():
    """To its end, however busy the machine is. In service the next pass goes on where one ran out of time."""
    Tournament.objects.exclude(due_at=None).update(due_at=database_time())
    with patch.object(rounds, "SECONDS_A_PASS", 600):
        tasks.advance_tournaments()


def check_standings(tournament, standings, matches, records):
    """Shares no code with the service. It takes the pairings, seeds, walkovers and rulings as published."""
    form = tournament["format"]
    games = {record["game"]["id"]: record for record in records}
    void = {game for match in matches for game in match["void_games"]}
    assert sorted(games.keys() - void) == sorted(game for match in matches for game in match["games"])
    out = {row["username"] for row in standings if row["withdrawn"]}
    seed = {row["username"]: row["seed"] for row in standings}
    points, passed, played, wins, streak = (Counter() for _ in range(5))
    shots, met = defaultdict(list), defaultdict(list)
    for match in matches:
        names, won = match["players"], Counter()
        assert len(set(match["seeds"])) == len(names)
        for number, game_id in enumerate(match["games"]):
            game, events = games[game_id]["game"], games[game_id]["events"]
            seats = [player["username"] for player in game["players"]]
            assert seats == names[:: -1 if number % 2 else 1] or match["void_games"]
            assert [event["turn"]["seat"] for event in events if event["type"] == "firing_started"] in (
                [],
                [0],
            )
            if (seat := game["result"]["winner"]) is not None and not _nobody_moved(game, events):
                played.update(seats)
                won[seats[seat]] += 1
                if game["result"]["reason"] == "sunk":
                    fired = sum(e["type"] == "shot_fired" and e["shot"]["seat"] == seat for e in events)
                    shots[seats[seat]].append(fired)
        wins.update(won)
        assert match["score"] == [won[name] for name in names]
        if match["status"] != "finished":
            assert (match["winner"], set(match["points"])) == (None, {0})
            continue
        winner = _winner_of(match, tournament, won, seed)
        assert match["winner"] == winner
        passed[winner] += 1
        for place, name in enumerate(names):
            if form == "arena":
                gained = (name == winner) * (4 if streak[name] >= 2 else 2)
                streak[name] = streak[name] + 1 if name == winner else 0 if winner else streak[name]
            else:
                gained = 0.5 if winner is None and not match["walkover"] else name == winner
                gained *= form == "swiss" or len(names) == 2
            assert match["points"][place] == gained
            points[name] += gained
            met[name] += [(other, gained) for other in names if other != name]

    def row(name):
        share = wins[name] / played[name] if played[name] else 0
        buchholz = sum(points[other] for other, _ in met[name])
        berger = sum(points[other] * gained for other, gained in met[name])
        breaks = {
            "knockout": [passed[name], share],
            "swiss": [buchholz, berger, share],
            "round_robin": [share, berger],
            "arena": [share],
        }[form]
        mean = sum(shots[name]) / len(shots[name]) if shots[name] else None
        first = passed[name] if form == "knockout" else points[name]
        place = (-first, name in out, [-value for value in breaks], mean or 101, seed[name])
        return place, (name, points[name], breaks, played[name], wins[name], mean)

    expected = [shown for _, shown in sorted(map(row, seed))]
    assert [
        (r["username"], r["points"], list(r["tie_breaks"].values()), r["games"], r["wins"], r["mean_shots"])
        for r in standings
    ] == expected
    assert [r["rank"] for r in standings] == list(range(1, len(standings) + 1))


def _nobody_moved(game, events):
    moves = [event.get("shot", event) for event in events if event["type"] in ("player_ready", "shot_fired")]
    return game["result"]["reason"] in ("timeout", "disconnected") and all(m["automatic"] for m in moves)


def _winner_of(match, tournament, won, seed):
    names, form = match["players"], tournament["format"]
    if match["set_by_organiser"] or match["walkover"]:
        assert match["winner"] in [*names, None]
        if match["walkover"] and match["winner"] and form != "knockout":
            assert len(match["games"]) < tournament["games_per_match"]
        return match["winner"]
    if len(names) == 1:
        return names[0]
    assert form in ("knockout", "arena") or len(match["games"]) == tournament["games_per_match"]
    if won[names[0]] != won[names[1]]:
        return won.most_common()[0][0]
    return min(names, key=seed.get) if form == "knockout" else None
