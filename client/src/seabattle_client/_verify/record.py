"""One record, checked in order: its events, its result, and the `game` that sums them up."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from seabattle_client._rulesets import Ruleset
from seabattle_client._verify.nodes import SEATS, Node, Unreadable, quoted, require
from seabattle_client._verify.replay import TIMEOUTS_TO_FORFEIT, Replay, Side
from seabattle_client._verify.rules import check_legal, first_difference, read_rules, read_ships, states_turns
from seabattle_client.errors import BadRecord

FORMAT = 1

_WINS = ("sunk", "left", "timeout", "disconnected", "adjudicated")
_ABORTS = ("cancelled", "declined", "expired", "staff")


def verify_record(record: Any, *, commitments: Iterable[str] = (), rules: Ruleset | None = None) -> None:
    """Raise `BadRecord` at the first thing wrong. `commitments` and `rules` are any that you kept."""
    _require_record(record)
    root = Node(record)
    stated, events = read_rules(root), list(root["events"])
    if rules and (field := first_difference(stated, rules)):
        raise BadRecord(f"rules.{field} is not as in the rules that you kept")
    corrections: list[Node] = []
    while events and events[-1]["type"].text() == "result_corrected":
        corrections.insert(0, events.pop())
    require(events and events[-1]["type"].text() == "game_ended", "the events do not end with game_ended")
    last = events[-1]
    replay = Replay(root["game"], stated, _sides(last, stated), states_turns=states_turns(root))
    for number, event in enumerate(events, 1):
        found = event["id"].number()
        try:
            if event is last:
                require(found == number, _gap(number, found))
                _check_ending(event, replay)
            else:
                require(event["type"].text() != "game_ended", "the game ends, and then goes on")
                require(event["type"].text() != "result_corrected", "a result is corrected before the end")
                # Replayed first, since "shot 2 is missing" tells more than "event 8 is missing".
                replay.take(event)
                require(found == number, _gap(number, found))
        except BadRecord as fault:
            raise BadRecord(f"event {found}: {fault}") from None
    for number, (previous, event) in enumerate(pairwise([last, *corrections]), len(events) + 1):
        found = event["id"].number()
        try:
            require(found == number, _gap(number, found))
            _check_correction(event, previous, last["result"], replay)
        except BadRecord as fault:
            raise BadRecord(f"event {found}: {fault}") from None
    _check_summary(last, [last, *corrections][-1], replay)
    for kept in [commitments] if isinstance(commitments, str) else commitments:
        known = [side.commitment for side in replay.sides]
        require(kept.strip().lower() in known, f"neither fleet has the commitment that you kept, {kept}")


def _gap(expected: int, found: int) -> str:
    return f"event {expected} is missing before it" if found > expected else f"it should be number {expected}"


def _require_record(record: Any) -> None:
    names = record.keys() if isinstance(record, dict) else set()
    if {"code", "detail"} <= names:
        raise Unreadable(f"this is an error from the server, not a record: {record['detail']}")
    if {"id", "players"} <= names:
        raise Unreadable("this is a game, not its record. Add /record to the address that it came from")
    if "format" not in names:
        raise Unreadable("this is not a record, which is an object with format, game, rules and events")
    if record["format"] != FORMAT:
        raise Unreadable(f"its format is {quoted(record['format'])}, and this verifier knows only {FORMAT}")


def _sides(last: Node, rules: Ruleset) -> list[Side]:
    sides = []
    for seat, (fleet, salt) in enumerate(zip(last["fleets"].by_seat(), last["salts"].by_seat(), strict=True)):
        ships = [] if fleet.null else read_ships(fleet, rules)
        if not fleet.null:
            check_legal(ships, seat, rules)
        sides.append(Side(ships, None if salt.null else salt.text()))
    return sides


def _check_ending(event: Node, replay: Replay) -> None:
    """The result must follow from the play."""
    replay.require_no_shots_owed("the game ends")
    result = event["result"]
    reason, winner = result["reason"].text(), None if result["winner"].null else result["winner"].seat()
    event["status"].expect("aborted" if winner is None else "finished", "the result gives")
    require(any(side.player for side in replay.sides), "the game ends before anyone has joined")
    for seat, side in enumerate(replay.sides):
        require(
            bool(side.fleet) == (replay.phase != "waiting"), f"seat {seat}'s fleet does not fit the phase"
        )
        require(side.salt is None or side.commitment, f"seat {seat} has a salt, but never declared ready")
        if side.beaten:
            require((winner, reason) == (1 - seat, "sunk"), f"seat {1 - seat} sank every ship, and so won")
    if (late := replay.late) is not None:
        require(
            replay.sides[late].timeouts >= TIMEOUTS_TO_FORFEIT, f"seat {late} gets no move for a time-out"
        )
        require((winner, reason) == (1 - late, "timeout"), f"seat {late} timed out twice, and so forfeited")
    if winner is None:
        _check_abort(reason, replay)
    else:
        _check_win(winner, reason, replay)
    _check_ratings(result, winner, replay.game)
    # A game with no play may still be rated: version 0.1.0 rated them, and its records stay valid.
    if result["unrated_because"].value == "no_play":
        require(not replay.played, "the game is unrated for want of play, but a player made a move")
        require(reason in ("timeout", "disconnected"), f"a game that ends as {quoted(reason)} is not no_play")


def _check_correction(event: Node, previous: Node, first: Node, replay: Replay) -> None:
    """Staff may give any result, but as their own decision. Only the first result can claim the play."""
    result = event["result"]
    winner = None if result["winner"].null else result["winner"].seat()
    require(replay.phase != "waiting", "a game that never began is corrected")
    require(event["at"].time() >= previous["at"].time(), "a correction is earlier than what it corrects")
    require(winner != previous["result"]["winner"].value, "a correction changes nothing")
    event["status"].expect("aborted" if winner is None else "finished", "the result gives")
    by_staff = "staff" if winner is None else "adjudicated"
    reason = first["reason"].value if winner == first["winner"].value else by_staff
    result["reason"].expect(reason, "a correction has")
    for name in ("winner", "reason"):
        result["corrected_from"][name].expect(first[name].value)
    _check_ratings(result, winner, replay.game)


def _check_abort(reason: str, replay: Replay) -> None:
    require(reason not in _WINS, f"a game that ends as {quoted(reason)} must have a winner")
    if replay.phase != "waiting":
        require(reason not in ("cancelled", "declined"), f"a table that has filled cannot be {reason}")
        untimed = replay.game["options"]["timer"].text() == "off"
        require(reason != "expired" or untimed, "a game with a timer cannot expire")


def _check_win(winner: int, reason: str, replay: Replay) -> None:
    loser, wins = replay.sides[1 - winner], f"seat {winner} wins as {quoted(reason)}"
    require(reason not in _ABORTS, f"{wins}, but such a game has no winner")
    require(replay.phase != "waiting", f"{wins} before the game has begun")
    require(reason != "sunk" or loser.beaten, f"{wins}, but the other fleet is still afloat")
    require(
        reason != "timeout" or replay.late == 1 - winner, f"{wins}, but the other had not timed out twice"
    )
    require(reason != "disconnected" or loser.away, f"{wins}, but the other was not away")


def _check_ratings(result: Node, winner: int | None, game: Node) -> None:
    """The amounts rest on deviations that a record does not hold. Their directions can be checked."""
    changes = list(result["rating_changes"])
    if not result["rated"].flag():
        require(not changes, "an unrated game changes ratings")
        return
    require(game["ranked"].flag() and winner is not None, "only a ranked game with a winner can be rated")
    result["unrated_because"].expect(None, "a rated game has")
    require(sorted(each["seat"].seat() for each in changes) == [*SEATS], "a rated game must rate both seats")
    for change in changes:
        gain, won = change["after"].number() - change["before"].number(), change["seat"].seat() == winner
        require(gain >= 0 or not won, "the winner's rating falls")
        require(gain <= 0 or won, "the loser's rating rises")


def _check_summary(ending: Node, last: Node, replay: Replay) -> None:
    """The record's `game` must say what its `events` do. `last` is the ending, or its latest correction."""
    game = replay.game
    game["status"].expect(last["status"].value)
    game["last_event"].expect(last["id"].value)
    game["turn"].expect(None)
    require(game["ended_at"].time() == ending["at"].time(), "game.ended_at is not the time of game_ended")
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
    require(("corrected_from" in shown) == ("corrected_from" in logged), "only one result is a correction")
    for name in names + ["corrected_from"] * ("corrected_from" in logged):
        shown[name].expect(logged[name].value)


def _check_player(player: Node, side: Side, rules: Ruleset) -> None:
    assert side.player is not None
    for name in ("username", "kind", "rating"):
        player[name].expect(side.player[name].value)
    player["ready"].expect(side.commitment is not None)
    player["fleet_commitment"].expect(side.commitment)
    player["timeouts"].expect(side.timeouts)
    player["afloat"].expect(sum(kind.count for kind in rules.ships) - len(side.sunk))
    fleet = [] if player["fleet"].null else read_ships(player["fleet"], rules)
    require(fleet == side.fleet, f"{player.path}.fleet is not the fleet that the last event shows")
    require(read_ships(player["sunk"], rules) == side.sunk, f"{player.path}.sunk is not what the shots sank")
    board, waters = rules.board, list(player["waters"])
    require(len(waters) == board.rows, f"{player.path}.waters has {len(waters)} rows, not {board.rows}")
    for shown, marks in zip(waters, board.waters(map(side.mark, board.squares)), strict=True):
        shown.expect(marks)
