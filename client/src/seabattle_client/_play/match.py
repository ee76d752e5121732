"""One game, from the table to the result."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from seabattle_client import errors
from seabattle_client._chart import Chart
from seabattle_client._client import Client
from seabattle_client._decoding import decode
from seabattle_client._link import LONGEST_WAIT, OVERTAKEN
from seabattle_client._models import Game, Shot
from seabattle_client._play import display
from seabattle_client._play.moving import HOW, moved
from seabattle_client._play.screen import Screen
from seabattle_client._rules_in_words import rules_in_words
from seabattle_client._runner.seats import needs_a_move
from seabattle_client._verify.record import verify_record
from seabattle_client.errors import SeaBattleError

_WAYS_OUT = "resign gives the game up. quit keeps it for later, with its timer running."
_PLACING_HELP = ("Enter keeps this layout, and shuffle draws another.", HOW, _WAYS_OUT)
_FIRING_HELP = ("Type a square in the enemy's waters, like B7.", _WAYS_OUT)
_SALVO_HELP = (
    "Type the salvo's squares, like B7 C8 D9, on one line or on several.",
    "It is fired when you give the last. Until then, clear starts it again.",
    _WAYS_OUT,
)
_PLAN_HELP = "plan B7 C8 D9 fires at those for you, one at a time, until one hits. plan alone clears it."
_SALVO_PLAN_HELP = (
    "plan B7 C8 D9 ... fires whole salvos of those for you, until one hits or too few are left. "
    "plan alone clears it."
)
_IDLE_HELP = ("You need not wait here: quit keeps the game for later. Enter looks again.",)
_MISTAKES = (errors.InvalidSquare, errors.AlreadyFired, errors.IllegalFleet, errors.Invalid, errors.TooLarge)
_MOVES = ("placing_started", "firing_started", "shot_fired")
_SHOT_STYLES = {"hit": "yellow", "sunk": "bold red"}


class Match:
    def __init__(self, client: Client, screen: Screen, game: Game) -> None:
        self._client = client
        self._screen = screen
        self._watcher = Watcher(client, screen)
        self._last_event = game.last_event
        self._shown: object = None
        self._advice = list(_PLACING_HELP)
        self._new_shots: list[Shot] = []
        self._commitment: str | None = None
        self._knows_of_plans = False
        self._plan_help = _SALVO_PLAN_HELP if game.rules.together and game.rules.shots != 1 else _PLAN_HELP
        self._salvo_advice = list(_SALVO_HELP[:2])
        # With the squares of this turn's salvo that have been typed so far.
        self._salvo: Chart | None = None
        self._rules = game.rules
        self.game = game

    def play(self) -> Game:
        self._screen.say(display.heading(self.game), "bold")
        for line in rules_in_words(self._rules):
            self._screen.say(line)
        if self.game.pace == "slow" and self.game.turn:
            self._recall_last_shots()
        while self.game.result is None:
            self._keep_commitment()
            try:
                self.game = self._step()
            except _MISTAKES as mistake:
                for detail in [error.detail for error in mistake.errors] or [mistake.detail]:
                    self._screen.say(detail, "yellow")
                self.game = self._client.game(self.game.id)
            except OVERTAKEN:
                self.game = self._client.game(self.game.id)
            self._catch_up()
        self._finish()
        return self.game

    def _recall_last_shots(self) -> None:
        """From the player's own latest turn on, since days may have passed."""
        assert self.game.turn is not None
        shots = self._client.shots(self.game.id)[: self.game.turn.number - 1]
        own = [index for index, shot in enumerate(shots) if shot.seat == self.game.you]
        first = max(own, default=0)
        while self._rules.shots != 1 and first - 1 in own:
            first -= 1
        self._new_shots = shots[first:]

    def _keep_commitment(self) -> None:
        """Only before our first shot: a commitment seen after an answer proves nothing about it."""
        if self._commitment is None and self.game.status != "waiting":
            enemy = self.game.opponent
            if set("".join(enemy.waters)) == {"."}:
                self._commitment = enemy.fleet_commitment

    def _step(self) -> Game:
        game = self.game
        if game.my_turn:
            assert game.turn is not None
            if self._is_new(game.turn):
                self._show_boards()
                self._mention_plans()
                self._salvo = Chart(game) if game.rules.together and game.turn.shots > 1 else None
            if self._salvo is None:
                left = f", {game.turn.shots} shot{'s' * (game.turn.shots > 1)} left" * (game.rules.shots != 1)
                return self._ask_for_move(f"Fire at{left}", _FIRING_HELP)
            while self._salvo_advice:
                self._screen.say(self._salvo_advice.pop(0))
            wanted = f"{self._salvo.to_call} {'more' if self._salvo.called else 'squares'}"
            return self._ask_for_move(f"Call {wanted}", _SALVO_HELP)
        if needs_a_move(game):
            if self._is_new(game.me.fleet):
                self._screen.say()
                self._screen.draw(display.layout(game.me, self._screen.width))
            while self._advice:
                self._screen.say(self._advice.pop(0))
            return self._ask_for_move("Ready?", _PLACING_HELP)
        if (game.paused or not game.options.computer) and self._is_new(
            (game.turn or game.status, game.plan, game.pause)
        ):
            if game.turn:
                self._show_boards()
            self._screen.say(display.waiting(game))
            if game.status == "waiting":
                self._screen.say(f"{self._client.url}/#/games/{game.id}")
            if game.pace == "slow":
                self._mention_plans()
                self._screen.say(*_IDLE_HELP)
        if game.pace == "slow" and not game.options.computer:
            return self._ask_for_move("Waiting", _IDLE_HELP)
        events_after(self._client, game, game.last_event, LONGEST_WAIT)
        return self._client.game(game.id)

    def _mention_plans(self) -> None:
        if self.game.pace == "slow" and self.game.turn and not self._knows_of_plans:
            self._screen.say(self._plan_help)
            self._knows_of_plans = True

    def _ask_for_move(self, prompt: str, hints: tuple[str, ...]) -> Game:
        client, game = self._client, self.game
        takes_plans = game.pace == "slow" and game.turn is not None
        if game.deadline and needs_a_move(game):
            prompt += f" ({display.time_left(game)})"
        with self._watcher.prompt(game) as overtaken:
            order = self._screen.ask(f"{prompt} > ")
        # A plan is for whichever turns come next, so it holds even if the game has moved on.
        if takes_plans and order.partition(" ")[0] == "plan":
            return client.set_plan(game.id, order.removeprefix("plan"))
        if overtaken.is_set():
            return client.game(game.id)
        if order in ("resign", "leave"):
            if self._screen.agrees("Give this game up?"):
                return client.leave(game.id)
        elif order in ("help", "h", "?") or (game.my_turn and not order):
            self._screen.draw(display.legend())
            for line in (*hints, self._plan_help) if takes_plans else hints:
                self._screen.say(line)
        elif not needs_a_move(game):
            if order:
                self._screen.say("It is not your move. Type help to see what you can do.", "yellow")
        elif game.my_turn:
            return self._call(self._salvo, order) if self._salvo else client.fire(game, order)[1]
        elif order in ("", "ready", "r", "yes", "y"):
            return client.ready(game.id)
        elif order in ("shuffle", "s", "no", "n"):
            return client.shuffle(game.id)
        else:
            try:
                return client.place(game.id, moved(game.me.fleet or (), order))
            except ValueError as mistake:
                self._screen.say(mistake, "yellow")
        return client.game(game.id)

    def _call(self, salvo: Chart, order: str) -> Game:
        """Add to the salvo, and fire it once it is whole. A line with a mistake in it adds nothing."""
        try:
            salvo = Chart(self.game) if order == "clear" else salvo.calling(order)
        except ValueError as mistake:
            self._screen.say(mistake, "yellow")
        if not salvo.to_call:
            return self._client.fire_salvo(self.game, salvo.called)[1]
        self._salvo = salvo
        self._screen.say(f"Called so far: {' '.join(salvo.called) or 'none'}.")
        return self._client.game(self.game.id)

    def _is_new(self, scene: object) -> bool:
        """A mistyped order gets a line in reply, and not the whole picture again."""
        new, self._shown = scene != self._shown, scene
        return new

    def _catch_up(self) -> None:
        game = self.game
        if self._last_event >= game.last_event:
            return
        for event in events_after(self._client, game, self._last_event):
            if event["id"] > game.last_event:
                break
            self._last_event = event["id"]
            if event["type"] == "shot_fired":
                self._new_shots.append(decode(Shot, event["shot"]))
            elif event["type"] == "placing_started":
                self._screen.say(f"{display.name_of(game.opponent)} has joined.")
            elif event["type"] == "player_ready" and event["automatic"] and event["seat"] == game.you:
                self._screen.say("Time ran out, so you were given a new random layout.", "yellow")

    def _show_boards(self) -> None:
        self._screen.say()
        latest = {(1 - shot.seat, shot.square) for shot in self._new_shots}
        self._screen.draw(display.boards(self.game, latest, self._screen.width))
        self._screen.draw(display.legend())
        for shot in self._new_shots:
            self._screen.say(display.shot_news(shot, self.game), _SHOT_STYLES.get(shot.result, ""))
        self._new_shots.clear()

    def _finish(self) -> None:
        game = self.game
        if game.me.fleet:
            self._show_boards()
        self._screen.say(display.outcome(game), "bold green" if game.won else "bold")
        if self._commitment is None:
            return
        try:
            verify_record(self._client.record(game.id), commitments=[self._commitment], rules=self._rules)
        except errors.BadRecord as fault:
            self._screen.say(f"The game's record does not check out: {fault}", "bold red")
        else:
            self._screen.say("Checked against their commitment: no ship moved, and every answer was true.")


def events_after(client: Client, game: Game, after: int, wait: float = 0) -> list[dict[str, Any]]:
    """A long poll. A stream counts as presence, so a player who quit would forfeit within a minute."""
    page = client.request("GET", f"/games/{game.id}/events", query={"after": after, "wait": wait})
    return list(page["events"])


class Watcher:
    """Follows the game on one thread, to tell a player at a prompt that it has moved on without them."""

    def __init__(self, client: Client, screen: Screen) -> None:
        self._client = client
        self._screen = screen
        self._thread: threading.Thread | None = None
        self._asking: tuple[Game, threading.Event] | None = None

    @contextmanager
    def prompt(self, game: Game) -> Iterator[threading.Event]:
        """Sets the flag, and tells the player, if the game moves on while they are being asked."""
        overtaken = threading.Event()
        self._asking = game, overtaken
        if self._thread is None or not self._thread.is_alive():
            self._thread = threading.Thread(target=self._follow, args=(game,), daemon=True)
            self._thread.start()
        try:
            yield overtaken
        finally:
            self._asking = None

    def _follow(self, game: Game) -> None:
        after = game.last_event
        # The main thread will meet the same failure and report it. A closed client raises RuntimeError.
        with suppress(SeaBattleError, RuntimeError):
            while True:
                for event in events_after(self._client, game, after, LONGEST_WAIT):
                    after = event["id"]
                    if event["type"] == "timed_out" and event["seat"] == game.you:
                        self._interrupt(after, "Your time ran out.")
                    elif event["type"] == "game_ended":
                        self._interrupt(after, "The game is over.")
                        return
                    elif event["type"] in _MOVES and (asking := self._asking) and not needs_a_move(asking[0]):
                        self._interrupt(after, "The game has moved on.")

    def _interrupt(self, event_id: int, news: str) -> None:
        if (asking := self._asking) and event_id > asking[0].last_event and not asking[1].is_set():
            asking[1].set()
            self._screen.say()
            self._screen.say(f"{news} Press Enter.", "bold")
