"""Whether a record's `game` says what its `events` do."""

from seabattle_client._verify.fleets import read_ships
from seabattle_client._verify.nodes import Node, require
from seabattle_client._verify.replay import Replay
from seabattle_client._verify.rules import Rules, Square
from seabattle_client._verify.sides import Side


def check_summary(last: Node, replay: Replay) -> None:
    game = replay.game
    game["status"].expect(last["status"].value)
    game["last_event"].expect(last["id"].value)
    game["turn"].expect(None)
    require(game["ended_at"].time() == last["at"].time(), "game.ended_at is not the time of the last event")
    _check_result(game["result"], last["result"])
    seated = [seat for seat, side in enumerate(replay.sides) if side.player]
    shown = [player["seat"].seat() for player in game["players"]]
    require(shown == seated, f"game.players has the seats {shown}, but the events give {seated}")
    for player in game["players"]:
        _check_player(player, replay.sides[player["seat"].seat()], replay.rules)


def _check_result(shown: Node, logged: Node) -> None:
    names = ["winner", "reason"]
    # Annulling changes the game's result and leaves its log alone.
    if shown["unrated_because"].value == "annulled" and logged["rated"].flag():
        shown["rated"].expect(False, "an annulled game has")
    else:
        names += ["rated", "unrated_because", "rating_changes"]
    for name in names:
        shown[name].expect(logged[name].value)


def _check_player(player: Node, side: Side, rules: Rules) -> None:
    assert side.player is not None
    for name in ("username", "kind", "rating"):
        player[name].expect(side.player[name].value)
    player["ready"].expect(side.commitment is not None)
    player["fleet_commitment"].expect(side.commitment)
    player["timeouts"].expect(side.timeouts)
    player["afloat"].expect(sum(rules.ships.values()) - len(side.sunk))
    fleet = [] if player["fleet"].null else read_ships(player["fleet"], rules)
    require(fleet == side.fleet, f"{player.path}.fleet is not the fleet that the last event shows")
    require(read_ships(player["sunk"], rules) == side.sunk, f"{player.path}.sunk is not what the shots sank")
    waters = list(player["waters"])
    require(len(waters) == rules.rows, f"{player.path}.waters has {len(waters)} rows, not {rules.rows}")
    for row, marks in enumerate(waters):
        marks.expect("".join(side.mark(Square(column, row)) for column in range(rules.columns)))
