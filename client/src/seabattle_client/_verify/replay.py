"""The game played again from its events, against the fleets that it ends by showing."""

from dataclasses import dataclass, field

from seabattle_client._rulesets import Ruleset
from seabattle_client._verify.nodes import Node, Unreadable, quoted, require
from seabattle_client._verify.rules import Ship, commitment, read_ship, read_square
from seabattle_client.errors import BadRecord

TIMEOUTS_TO_FORFEIT = 2


@dataclass
class Side:
    """One seat so far. `fleet` and `salt` come from the last event; `struck` has the shots at it."""

    fleet: list[Ship]
    salt: str | None
    player: Node | None = None
    commitment: str | None = None
    timeouts: int = 0
    away: bool = False
    struck: set[str] = field(default_factory=set)

    @property
    def sunk(self) -> list[Ship]:
        return [ship for ship in self.fleet if self.struck.issuperset(ship.squares)]

    @property
    def beaten(self) -> bool:
        return bool(self.fleet) and self.sunk == self.fleet

    def ship_at(self, square: str) -> Ship | None:
        return next((ship for ship in self.fleet if square in ship.squares), None)

    def answer(self, square: str) -> str:
        ship = self.ship_at(square)
        return "miss" if ship is None else "sunk" if self.struck.issuperset(ship.squares) else "hit"

    def mark(self, square: str) -> str:
        if square in self.struck:
            return {"miss": "o", "hit": "x", "sunk": "#"}[self.answer(square)]
        return "S" if self.ship_at(square) else "."


class Replay:
    def __init__(self, game: Node, rules: Ruleset, sides: list[Side], *, states_turns: bool) -> None:
        """Without `states_turns`, the record may lack `turn.shots` and `ship_name`."""
        self.states_turns = states_turns
        self.game = game
        self.rules = rules
        self.sides = sides
        self.phase = "waiting"
        self.turn: int | None = None
        self.paused = False
        self.shots = 0
        self.shots_left = 0
        # The last shot, if the turn's next was fired at once with it: in one salvo, or for one time-out.
        self.fired_with: Node | None = None
        self.played = False  # Whether anyone has made a move that the timer did not make for them.
        self.late: int | None = None  # The seat whose time-out has yet to take effect.
        self.after_hit = game["options"]["after_hit"].text()
        if self.after_hit not in ("alternate", "fire_again"):
            raise Unreadable(f"after_hit is {quoted(self.after_hit)}, which needs a newer verifier")
        require(
            self.after_hit == "alternate" or rules.shots == 1, "a hit fires again only in turns of one shot"
        )

    def take(self, event: Node) -> None:
        """Events of other types change nothing that is checked."""
        steps = {
            "player_joined": self._joined,
            "placing_started": self._placing_started,
            "player_ready": self._ready,
            "firing_started": self._firing_started,
            "timed_out": self._timed_out,
            "shot_fired": self._shot,
            "player_away": self._away,
            "player_back": self._back,
            "paused": self._paused,
            "resumed": self._resumed,
        }
        if step := steps.get(kind := event["type"].text()):
            require(
                not self.paused or kind in ("paused", "resumed"), f"{kind} comes while the game is paused"
            )
            if kind != "shot_fired":
                self.require_no_shots_owed(f"{kind} comes")
            step(event)

    def require_no_shots_owed(self, what: str) -> None:
        if self.fired_with is not None:
            whole = "salvo" if self.rules.together else "turn that timed out"
            raise BadRecord(f"{what} before the rest of a {whole}: shot {self.shots + 1} is missing")

    def _joined(self, event: Node) -> None:
        self._require_phase("waiting", "a player joins")
        seat = event["player"]["seat"].seat()
        require(self.sides[seat].player is None, f"seat {seat} is taken twice")
        self.sides[seat].player = event["player"]

    def _placing_started(self, event: Node) -> None:
        self._require_phase("waiting", "placing starts")
        require(all(side.player for side in self.sides), "placing starts with a seat empty")
        self.phase = "placing"

    def _ready(self, event: Node) -> None:
        self._require_phase("placing", "a player declares ready")
        seat = event["seat"].seat()
        side = self.sides[seat]
        require(side.commitment is None, f"seat {seat} declares ready twice")
        self._settle_time_out(seat, event["automatic"].flag(), f"seat {seat}'s ready")
        require(
            side.salt and side.fleet, f"seat {seat} commits to a fleet, but it or its salt is never shown"
        )
        side.commitment = event["fleet_commitment"].text()
        require(
            side.commitment == commitment(self.game["id"].text(), seat, side.salt or "", side.fleet),
            f"seat {seat}'s commitment does not match the fleet and salt shown at the end",
        )

    def _firing_started(self, event: Node) -> None:
        self._require_phase("placing", "firing starts")
        require(all(side.commitment for side in self.sides), "firing starts before both players are ready")
        self.phase = "firing"
        self._start_turn(event["turn"]["seat"].seat())
        hosts = self.game["options"]["first_shot"].text() == "host"
        require(self.turn == 0 or not hosts, "seat 1 gets the first shot, which is the host's")
        self._check_turn(event["turn"])

    def _timed_out(self, event: Node) -> None:
        seat = event["seat"].seat()
        side = self.sides[seat]
        awaited = self.turn == seat or (self.phase == "placing" and side.commitment is None)
        require(awaited and self.late is None, f"seat {seat} times out with no move to make")
        require(self.game["options"]["timer"].text() != "off", f"seat {seat} times out with the timer off")
        side.timeouts, self.late = side.timeouts + 1, seat
        event["timeouts"].expect(side.timeouts)

    def _shot(self, event: Node) -> None:
        self._require_phase("firing", "a shot is fired")
        shot = event["shot"]
        number, seat = shot["number"].number(), shot["seat"].seat()
        square = read_square(shot["square"], self.rules.board)
        self.shots += 1
        require(number <= self.shots, f"shot {self.shots} is missing: the next one is number {number}")
        require(number == self.shots, f"shot {self.shots} is numbered {number}")
        require(self.turn is not None, f"shot {number} comes after a whole fleet has sunk")
        require(self.turn == seat, f"shot {number} is fired by seat {seat}, out of turn")
        shooter, target = self.sides[seat], self.sides[1 - seat]
        require(shooter.timeouts < TIMEOUTS_TO_FORFEIT, f"seat {seat} plays on after two time-outs in a row")
        automatic = shot["automatic"].flag()
        if (earlier := self.fired_with) is None:
            self._settle_time_out(seat, automatic, f"shot {number}")
        else:
            as_one = f"shot {number} is fired at once with shot {number - 1}"
            require(automatic == earlier["automatic"].flag(), f"{as_one}, but only one of them is automatic")
            require(shot["at"].time() == earlier["at"].time(), f"{as_one}, but has another time")
        if not automatic:
            shooter.timeouts = 0

        require(square not in target.struck, f"shot {number} is seat {seat}'s second at {square}")
        target.struck.add(square)
        answer, told = target.answer(square), shot["result"].text()
        require(
            told == answer, f'shot {number} at {square} was answered {quoted(told)}, but it is "{answer}"'
        )
        sank = target.ship_at(square) if answer == "sunk" else None
        shown = None if shot["ship"].null else read_ship(shot["ship"], self.rules)
        require(shown == sank, f"shot {number} sank {sank or 'no ship'}, but shows {shown or 'none'}")

        if self.states_turns or "ship_name" in shot:
            hit = target.ship_at(square)
            shot["ship_name"].expect(
                hit.name if hit and self.rules.hits_name_ship else None, "the rules give"
            )

        self.shots_left -= 1
        # A salvo is fired to its end, even if the last ship sinks first.
        goes_on = self.shots_left > 0 and (self.rules.together or not target.beaten)
        self.fired_with = shot if goes_on and (self.rules.together or automatic) else None
        if target.beaten and not goes_on:
            self.turn = None
        elif not goes_on:
            self._start_turn(seat if answer != "miss" and self.after_hit == "fire_again" else 1 - seat)
        self._check_turn(event["turn"])

    def _start_turn(self, seat: int) -> None:
        shooter, target = self.sides[seat], self.sides[1 - seat]
        afloat, unfired = (
            len(shooter.fleet) - len(shooter.sunk),
            len(self.rules.board.squares) - len(target.struck),
        )
        self.turn, self.shots_left = seat, self.rules.shots_in_turn(afloat, unfired)

    def _away(self, event: Node) -> None:
        seat = event["seat"].seat()
        require(self.phase != "waiting", f"seat {seat} goes away before placing starts")
        self.sides[seat].away = True

    def _back(self, event: Node) -> None:
        seat = event["seat"].seat()
        require(self.sides[seat].away, f"seat {seat} comes back without having been away")
        self.sides[seat].away = False

    def _paused(self, event: Node) -> None:
        self.paused = True

    def _resumed(self, event: Node) -> None:
        require(self.paused, "the game is resumed without having been paused")
        self.paused = False
        for side, until in zip(self.sides, event["away_until"].by_seat(), strict=True):
            side.away = not until.null

    def _settle_time_out(self, seat: int, automatic: bool, move: str) -> None:
        require(not automatic or self.late == seat, f"{move} is automatic, but seat {seat} had not timed out")
        require(automatic or self.late is None, f"{move} follows a time-out, but is not automatic")
        self.late = None
        self.played |= not automatic

    def _check_turn(self, turn: Node) -> None:
        if self.turn is None:
            turn.expect(None, "the rules give")
        else:
            turn["seat"].expect(self.turn, "the rules give")
            turn["number"].expect(self.shots + 1, "the rules give")
            if self.states_turns or "shots" in turn:
                turn["shots"].expect(self.shots_left, "the rules give")

    def _require_phase(self, phase: str, what: str) -> None:
        require(self.phase == phase, f"{what} while the game is {self.phase}")
