"""Each call here has a thread and a database connection of its own."""

from functools import partial

from games.models import Game
from tests.support import tasks
from tests.support.clock import let_pass
from tests.support.fleets import OPEN_WATER
from tests.support.players import firing, ok, placing, sink_all
from tests.support.races import at_once

ROUNDS = 10


def count(player, game, kind):
    return sum(event["type"] == kind for event in player.events(game))


def statuses(responses):
    return sorted(response.status_code for response in responses)


def test_both_players_can_declare_ready_at_the_same_instant(ada, bob):
    for _ in range(ROUNDS):
        game = placing(ada, bob)
        assert statuses(at_once(partial(ada.act, game, "ready"), partial(bob.act, game, "ready"))) == [
            200,
            200,
        ]
        assert [event["type"] for event in ada.events(game, after=3)] == ["player_ready"] * 2 + [
            "firing_started"
        ]


def test_twenty_shots_on_one_turn_give_one_shot(ada, bob):
    game = firing(ada, bob)
    assert (
        statuses(at_once(*[partial(ada.fire, game, square) for square in OPEN_WATER[:20]]))
        == [201] + [409] * 19
    )
    assert count(ada, game, "shot_fired") == 1


def test_twenty_copies_of_a_numbered_shot_give_one_shot_and_one_answer(ada, bob):
    game = firing(ada, bob, after_hit="fire_again")
    replies = at_once(*[partial(ada.fire, game, "A1", 1)] * 20)
    assert statuses(replies) == [200] * 19 + [201]
    assert all(reply.json()["shot"] == replies[0].json()["shot"] for reply in replies)
    assert count(ada, game, "shot_fired") == 1


def test_a_shot_racing_its_expiry_gives_one_shot(ada, bob):
    for _ in range(ROUNDS):
        game = firing(ada, bob)
        # At this deadline, and so short of the one that the next shot starts.
        let_pass(Game.objects.get(id=game).due_at)
        reply, *_ = at_once(partial(ada.fire, game, "J10", 1), tasks.sweep, tasks.sweep)
        [shot] = ok(ada.get(f"/games/{game}/shots"))["results"]
        assert (reply.status_code, count(ada, game, "timed_out")) == (
            (409, 1) if shot["automatic"] else (201, 0)
        )
        ok(ada.act(game, "leave"))


def test_one_of_many_gets_the_last_seat(api, ada):
    game = ada.create(opponent="player")
    assert statuses(at_once(*[partial(api.guest().act, game, "join") for _ in range(8)])) == [200] + [409] * 7


def test_leaving_as_the_winning_shot_lands_ends_the_game_once(ada, bob):
    for _ in range(3):
        game = firing(ada, bob, after_hit="fire_again")
        sink_all(game, ada, bob, spare=1)
        at_once(
            partial(ada.fire, game, "B5"), partial(bob.act, game, "leave"), partial(ada.act, game, "leave")
        )
        assert count(ada, game, "game_ended") == 1
        assert sum(event["type"] == "game_ended" and event["game"] == game for event in bob.news()) == 1


def test_both_asking_for_a_rematch_at_once_start_one_game(ada, bob):
    for _ in range(ROUNDS):
        game = placing(ada, bob)
        ok(ada.act(game, "leave"))
        [rematch] = {
            ok(reply)["id"] for reply in at_once(*[partial(p.act, game, "rematch") for p in (ada, bob)])
        }
        assert ada.look(rematch)["status"] == "placing"


def test_a_retry_racing_its_first_try_makes_one_game(ada):
    replies = at_once(*[partial(ada.post, "/games", headers={"Idempotency-Key": "once"})] * 8)
    assert len({ok(reply)["id"] for reply in replies}) == Game.objects.count() == 1


def test_crossed_challenges_and_endings_do_not_deadlock_or_skip_a_number(ada, bob):
    for _ in range(ROUNDS):
        one, other = placing(ada, bob), placing(bob, ada)
        replies = at_once(
            partial(ada.post, "/games", {"invite": "bob"}),
            partial(bob.post, "/games", {"invite": "ada"}),
            partial(ada.act, one, "leave"),
            partial(bob.act, other, "leave"),
        )
        assert statuses(replies) == [200, 200, 201, 201]
    assert [event["id"] for event in ada.news()] == list(range(1, 5 * ROUNDS + 1))
