from random import Random

import pytest
from django.utils import timezone

from core.ids import new_id
from games.models import Game, Heartbeat
from games.play import presence
from tests.support import tasks
from tests.support.clock import let_pass
from tests.support.fleets import FLEETS, OCCUPIED
from tests.support.players import ok
from tests.support.snapshots import advance, comparable


def random_snapshots(api, players, ruleset, rng):
    """A spectator's view after each of a game's random moves, time-outs, absences and outages."""
    game = players[0].create(opponent="player", ruleset=ruleset)
    presence.take_lease("process")

    def drop(player):
        presence.open_stream(stream := new_id(), game, player.account["id"], "process")
        presence.close_stream(stream, game)

    def time_out(_):
        let_pass(Game.objects.get(id=game).due_at)
        tasks.sweep()

    def outage(_):
        Heartbeat.objects.update_or_create(defaults={"outage_at": timezone.now(), "beat_at": None})
        tasks.sweep()

    moves = {
        lambda player: player.fire(game, rng.choice(OCCUPIED[ruleset])): 80,
        lambda player: player.fire(game, f"J{rng.randint(6, 10)}"): 5,
        lambda player: player.place(game, FLEETS[ruleset], ready=True): 15,
        drop: 8,
        time_out: 3,
        outage: 3,
    }
    yield api.look(game)
    ok(players[1].act(game, "join"))
    for _ in range(120):
        yield (seen := api.look(game))
        if seen["result"]:
            return
        [move] = rng.choices(list(moves), moves.values())
        move(rng.choice(players))
    ok(players[0].act(game, "leave"))
    yield api.look(game)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("ruleset", FLEETS)
def test_a_snapshot_plus_the_later_events_equals_a_later_snapshot(api, ada, bob, ruleset, seed):
    rng = Random(seed)
    snapshots = list(random_snapshots(api, (ada, bob), ruleset, rng))
    log = api.events(snapshots[0]["id"])
    for place, later in enumerate(snapshots):
        for earlier in (snapshots[0], snapshots[rng.randint(0, place)]):
            events = log[earlier["last_event"] : later["last_event"]]
            assert comparable(advance(earlier, events)) == comparable(later)
