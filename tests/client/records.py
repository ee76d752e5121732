"""Games that end in every way, played through the real API."""

from itertools import islice

from games.engine import absence, timers
from games.engine.endings import end
from games.engine.state import Reason
from games.play import computer
from games.play import finish as annulment
from games.play.store import apply, locked
from tests.support.clock import sweep_after
from tests.support.fleets import FLEETS, OCCUPIED, OPEN_WATER
from tests.support.players import PASSWORD, firing, ok, placing, sink_all, unfired
from tests.support.ranked import ranked, rated_win

ENDINGS = {}


def ending(reason):
    def register(play):
        ENDINGS[play.__name__] = (play, reason)
        return play

    return register


def _change(game, step, *arguments):
    with locked(game) as table:
        apply(table, step(table.state, *arguments, table.now))
    return game


def _act(player, game, verb):
    return ok(player.act(game, verb))["id"]


def _let_time_out(game, player):
    for _ in range(10):
        sweep_after(8 * 24 * 3600)
        if player.look(game)["result"]:
            break
    return game


@ending("sunk")
def classic(ada, bob):
    return sink_all(firing(ada, bob), ada, bob)["id"]


@ending("sunk")
def ten_ship(ada, bob):
    return sink_all(firing(ada, bob, "ten_ship"), bob, ada)["id"]


@ending("sunk")
def rated(ada, bob):
    game = ranked(ada, bob, "ten_ship")
    for player in (ada, bob):
        ok(player.place(game, FLEETS["ten_ship"], ready=True))
    return sink_all(game, ada, bob)["id"]


@ending("sunk")
def against_the_computer(ada, bob):
    game = ada.create(ruleset="ten_ship", options={"computer": "normal"})
    seen = ok(ada.act(game, "ready"))
    while turn := seen["turn"]:
        if turn["seat"] == 0:
            ok(ada.fire(game, unfired(seen)[0]))
        else:
            computer.take_shot(game, turn["number"])
        seen = ada.look(game)
    return game


@ending("sunk")
def salvos(ada, bob):
    """Seat 0 sinks the last ship with the second square of its fourth salvo."""
    game, squares = firing(ada, bob, "salvo"), iter([*OCCUPIED["classic"], *OPEN_WATER])
    while turn := ok(ada.salvo(game, list(islice(squares, 5))))["game"]["turn"]:
        ok(bob.salvo(game, unfired(bob.look(game))[-turn["shots"] :]))
    return game


def _three_shots(ada, bob, timer="normal", **rules):
    options = {"first_shot": "host", "timer": timer}
    game = ada.create(opponent="player", rules={"shots": 3, **rules}, options=options)
    ok(bob.act(game, "join"))
    for player in (ada, bob):
        ok(player.place(game, FLEETS["classic"], ready=True))
    return game


@ending("timeout")
def timed_out_after_a_named_hit(ada, bob):
    game = _three_shots(ada, bob, hits_name_ship=True)
    ok(ada.fire(game, "A1"))
    return _let_time_out(game, ada)


@ending("timeout")
def planned_salvos(ada, bob):
    game = _three_shots(ada, bob, "daily", together=True)
    for player in (bob, ada):
        ok(player.put(f"/games/{game}/plan", {"squares": OPEN_WATER[:7]}))
    return _let_time_out(game, ada)


@ending("left")
def left_in_the_middle_of_a_turn(ada, bob):
    game = _three_shots(ada, bob)
    ok(ada.fire(game, "A1"))
    return _act(ada, game, "leave")


@ending("left")
def left_at_once(ada, bob):
    return _act(bob, placing(ada, bob), "leave")


@ending("left")
def left_while_placing(ada, bob):
    return _act(bob, _act(ada, placing(ada, bob), "ready"), "leave")


@ending("left")
def left_after_an_eventful_game(ada, bob):
    game = firing(ada, bob)
    _change(_change(game, absence.go_away, 1), absence.come_back, 1)
    _change(_change(game, timers.extend, 1), timers.restart_timers)
    sweep_after(45)
    return _act(bob, game, "leave")


@ending("left")
def annulled(ada, bob):
    game = rated_win(ada, bob)
    with locked(game) as table:
        annulment.annul(table)
    return game


@ending("left")
def account_deleted(ada, bob):
    game = firing(ada, bob)
    ok(bob.delete("/me", {"password": PASSWORD}))
    return game


@ending("timeout")
def timed_out_firing(ada, bob):
    return _let_time_out(firing(ada, bob), ada)


@ending("timeout")
def timed_out_from_placing_on(ada, bob):
    return _let_time_out(placing(ada, bob), ada)


@ending("timeout")
def nobody_played(ada, bob):
    return _let_time_out(ranked(ada, bob), ada)


@ending("disconnected")
def disconnected(ada, bob):
    return _let_time_out(_change(placing(ada, bob), absence.go_away, 1), ada)


@ending("adjudicated")
def adjudicated(ada, bob):
    return _change(firing(ada, bob), end, 1, Reason.ADJUDICATED)


@ending("staff")
def stopped_by_staff(ada, bob):
    return _change(firing(ada, bob), end, None, Reason.STAFF)


@ending("cancelled")
def cancelled(ada, bob):
    return _act(ada, ada.create(opponent="player"), "leave")


@ending("declined")
def rematch_declined(ada, bob):
    return _act(bob, _act(ada, _act(bob, placing(ada, bob), "leave"), "rematch"), "decline")


@ending("expired")
def nobody_joined(ada, bob):
    return _let_time_out(ada.create(opponent="player"), ada)


@ending("expired")
def abandoned_with_the_timer_off(ada, bob):
    return _let_time_out(_act(ada, ada.create(ruleset="ten_ship"), "ready"), ada)
