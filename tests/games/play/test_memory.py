"""What Expert is told of an account."""

from games.lobby import seating
from games.play import computer
from games.play import expert_memory as memory
from games.play.loading import read
from tests.ai.charts import squares
from tests.support import tasks
from tests.support.fleets import FLEETS, OCCUPIED, OPEN_WATER
from tests.support.players import ok

EXPERT = {"options": {"computer": "expert", "first_shot": "host"}}


def started(player, ruleset="classic", **table):
    game = player.create(ruleset=ruleset, **(table or EXPERT))
    ok(player.place(game, FLEETS[ruleset], ready=True))
    return game


def ended(player, ruleset="classic", **table):
    game = started(player, ruleset, **table)
    ok(player.act(game, "leave"))
    return game


def known(player):
    return memory.opponent_in(read(player.create(**EXPERT)))


def trade_shots(player, game, own):
    for square in own:
        ok(player.fire(game, square))
        computer.take_shot(game, read(game).state.next_shot)


def test_only_this_accounts_ended_games_against_expert_in_this_ruleset_count(ada, bob):
    tasks.sync_house_bots()
    ended(bob)
    ended(ada, "ten_ship")
    ended(ada, options={"computer": "hard"})
    ended(ada, invite="house-hard")
    ok(ada.act(ada.create(**EXPERT), "leave"))
    live = started(ada)
    assert known(ada).fleets == ()
    ended(ada)
    ended(ada, invite="house-expert")
    assert [sum(fleet) for fleet in known(ada).fleets] == [squares(" ".join(OCCUPIED["classic"]))] * 2
    assert memory.opponent_in(read(live)).fleets == ()


def test_the_latest_are_kept_oldest_first(ada, monkeypatch):
    monkeypatch.setattr(memory, "MOST_FLEETS", 2)
    fleets = []
    for _ in range(3):
        game = ada.create(**EXPERT)
        ok(ada.act(game, "ready"))
        ok(ada.act(game, "leave"))
        fleets.append(tuple(ship.squares for ship in read(game).state.side(0).fleet))
    assert list(known(ada).fleets) == fleets[1:]


def test_a_guest_is_a_person_and_a_bot_is_not(api, ada):
    assert [known(one).human for one in (ada, api.guest(), api.account(kind="bot"))] == [True, True, False]


def test_expert_fires_at_a_layout_that_it_has_seen(ada):
    for _ in range(3):
        ended(ada)
    game = started(ada)
    trade_shots(ada, game, OPEN_WATER[:8])
    own = read(game).state.side(0)
    assert (own.struck & own.occupied).bit_count() == 8


def test_expert_alone_hides_from_the_players_first_shots(ada, monkeypatch):
    monkeypatch.setattr(memory, "OPENING_SHOTS", 2)
    game = started(ada)
    trade_shots(ada, game, ["C3", "H8", "A1"])
    ok(ada.act(game, "leave"))
    told, hide = [], seating.hide_fleet
    monkeypatch.setattr(seating, "hide_fleet", lambda *asked: told.append(list(asked[2])) or hide(*asked))
    for level in ("expert", "hard"):
        ada.create(options={"computer": level})
    assert told == [[squares("C3 H8")], []]
