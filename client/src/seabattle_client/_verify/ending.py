"""Whether the result follows from the play."""

from seabattle_client._verify.nodes import SEATS, Node, quoted, require
from seabattle_client._verify.replay import TIMEOUTS_TO_FORFEIT, Replay

_WINS = ("sunk", "left", "timeout", "disconnected", "adjudicated")
_ABORTS = ("cancelled", "declined", "expired", "staff")


def check_ending(event: Node, replay: Replay) -> None:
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
    # The converse is not required, since version 0.1.0 rated such games.
    if result["unrated_because"].value == "no_play":
        require(not replay.played, "the game is unrated for want of play, but a player made a move")
        require(reason in ("timeout", "disconnected"), f"a game that ends as {quoted(reason)} is not no_play")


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
