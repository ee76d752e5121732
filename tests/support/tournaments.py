"""Tournaments for tests, and their standings worked out again from the manual alone."""

from collections import Counter, defaultdict

import orjson

from core.sql import database_time
from games.models import Tournament
from games.tournaments import rounds
from tests.support import tasks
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

    # The rest is for tests with no worker.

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


def run_the_pass():
    Tournament.objects.exclude(due_at=None).update(due_at=database_time())
    tasks.advance_tournaments()


def check_standings(tournament, standings, matches, records):
    """Shares no code with the service. It takes the pairings, seeds and withdrawals as published."""
    knockout, swiss = tournament["format"] == "knockout", tournament["format"] == "swiss"
    games = {record["game"]["id"]: record for record in records}
    assert sorted(games) == sorted(game for match in matches for game in match["games"])
    out = {row["username"] for row in standings if row["withdrawn"]}
    seed = {row["username"]: row["seed"] for row in standings}
    points, passed, played, wins = Counter(), Counter(), Counter(), Counter()
    shots, met = defaultdict(list), defaultdict(list)
    for match in matches:
        names, won = match["players"], Counter()
        for number, game_id in enumerate(match["games"]):
            game, events = games[game_id]["game"], games[game_id]["events"]
            seats = [player["username"] for player in game["players"]]
            assert seats == names[:: -1 if number % 2 else 1]
            assert [event["turn"]["seat"] for event in events if event["type"] == "firing_started"] in (
                [],
                [0],
            )
            if (seat := game["result"]["winner"]) is not None:
                played.update(seats)
                won[seats[seat]] += 1
                if game["result"]["reason"] == "sunk":
                    fired = sum(e["type"] == "shot_fired" and e["shot"]["seat"] == seat for e in events)
                    shots[seats[seat]].append(fired)
        wins.update(won)
        assert match["score"] == [won[name] for name in names]
        if match["walkover"]:
            assert out & set(names)
            winner = match["winner"]
            assert [name for name in names if name != winner and name not in out] == []
        elif len(names) == 1:
            winner = names[0]
        else:
            assert knockout or len(match["games"]) == tournament["games_per_match"]
            level = won[names[0]] == won[names[1]]
            winner = (min(names, key=seed.get) if knockout else None) if level else won.most_common()[0][0]
        assert match["winner"] == winner
        passed[winner] += 1
        for name in names:
            gained = 0.5 if winner is None and not match["walkover"] else name == winner
            points[name] += gained * (swiss or len(names) == 2)
            met[name] += [(other, gained) for other in names if other != name]

    def row(name):
        share = wins[name] / played[name] if played[name] else 0
        buchholz = sum(points[other] for other, _ in met[name])
        berger = sum(points[other] * gained for other, gained in met[name])
        breaks = (
            [passed[name], share] if knockout else [buchholz, berger, share] if swiss else [share, berger]
        )
        mean = sum(shots[name]) / len(shots[name]) if shots[name] else None
        first = passed[name] if knockout else points[name]
        place = (-first, name in out, [-value for value in breaks], mean or 101, seed[name])
        return place, (name, points[name], breaks, played[name], wins[name], mean)

    expected = [shown for _, shown in sorted(map(row, seed))]
    assert [
        (r["username"], r["points"], list(r["tie_breaks"].values()), r["games"], r["wins"], r["mean_shots"])
        for r in standings
    ] == expected
    assert [r["rank"] for r in standings] == list(range(1, len(standings) + 1))
