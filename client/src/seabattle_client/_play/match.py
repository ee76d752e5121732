"""One game, from the table to the result."""

import math

from seabattle_client import errors
from seabattle_client._client import Client
from seabattle_client._decoding import decode
from seabattle_client._link import LONGEST_WAIT
from seabattle_client._models import Game, Shot
from seabattle_client._play import boards, words
from seabattle_client._play.moving import HOW, moved
from seabattle_client._play.screen import Screen
from seabattle_client._play.watch import Watch, events_after
from seabattle_client._refusals import OVERTAKEN
from seabattle_client._verify.record import verify_record

_WAYS_OUT = "resign gives the game up. quit keeps it for later, with its timer running."
_PLACING_HELP = ("Enter keeps this layout, and shuffle draws another.", HOW, _WAYS_OUT)
_FIRING_HELP = ("Type a square in the right-hand board, like B7.", _WAYS_OUT)
_MISTAKES = (errors.InvalidSquare, errors.AlreadyFired, errors.IllegalFleet, errors.Invalid, errors.TooLarge)
_SHOT_STYLES = {"hit": "yellow", "sunk": "bold red"}


class Match:
    def __init__(self, client: Client, screen: Screen, game: Game) -> None:
        self._client = client
        self._screen = screen
        self._watch = Watch(client, screen)
        self._heard = game.last_event
        self._shown: object = None
        self._advice = list(_PLACING_HELP)
        self._news: list[Shot] = []
        self._commitment: str | None = None
        self.game = game

    def play(self) -> Game:
        self._screen.say(words.setting(self.game), "bold")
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

    def _keep_commitment(self) -> None:
        """One that is first seen after a shot has been answered proves nothing about that answer."""
        if self._commitment is None and self.game.status != "waiting":
            enemy = self.game.opponent
            if set("".join(enemy.waters)) == {"."}:
                self._commitment = enemy.fleet_commitment

    def _step(self) -> Game:
        game = self.game
        if game.my_turn:
            if self._is_new(game.turn):
                self._show_boards()
            return self._obey("Fire at", _FIRING_HELP)
        if game.status == "placing" and not game.me.ready:
            if self._is_new(game.me.fleet):
                self._screen.say()
                self._screen.draw(boards.layout(game.me))
            while self._advice:
                self._screen.say(self._advice.pop(0))
            return self._obey("Ready?", _PLACING_HELP)
        if not game.options.computer and self._is_new(game.turn or game.status):
            if game.turn:
                self._show_boards()
            self._screen.say(words.waiting(game))
            if game.status == "waiting":
                self._screen.say(f"{self._client.url}/#/games/{game.id}")
        events_after(self._client, game, game.last_event, LONGEST_WAIT)
        return self._client.game(game.id)

    def _obey(self, prompt: str, hints: tuple[str, ...]) -> Game:
        client, game = self._client, self.game
        if game.deadline:
            prompt += f" ({max(math.ceil((game.deadline - game.server_time).total_seconds()), 0)} s)"
        with self._watch.prompt(game) as overtaken:
            order = self._screen.ask(f"{prompt} > ")
        if overtaken.is_set():
            return client.game(game.id)
        if order in ("resign", "leave"):
            if self._screen.agrees("Give this game up?"):
                return client.leave(game.id)
        elif order in ("help", "h", "?") or (game.my_turn and not order):
            self._screen.draw(boards.legend())
            for line in hints:
                self._screen.say(line)
        elif game.my_turn:
            return client.fire(game, order)[1]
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

    def _is_new(self, scene: object) -> bool:
        """A mistyped order gets a line in reply, and not the whole picture again."""
        new, self._shown = scene != self._shown, scene
        return new

    def _catch_up(self) -> None:
        game = self.game
        if self._heard >= game.last_event:
            return
        for event in events_after(self._client, game, self._heard):
            if event["id"] > game.last_event:
                break
            self._heard = event["id"]
            if event["type"] == "shot_fired":
                self._news.append(decode(Shot, event["shot"]))
            elif event["type"] == "placing_started":
                self._screen.say(f"{words.name_of(game.opponent)} has joined.")
            elif event["type"] == "player_ready" and event["automatic"] and event["seat"] == game.you:
                self._screen.say("Time ran out, so you were given a new random layout.", "yellow")

    def _show_boards(self) -> None:
        self._screen.say()
        self._screen.draw(boards.boards(self.game, {(1 - shot.seat, shot.square) for shot in self._news}))
        self._screen.draw(boards.legend())
        for shot in self._news:
            self._screen.say(words.shot_news(shot, self.game), _SHOT_STYLES.get(shot.result, ""))
        self._news.clear()

    def _finish(self) -> None:
        game = self.game
        if game.me.fleet:
            self._show_boards()
        self._screen.say(words.outcome(game), "bold green" if game.won else "bold")
        if self._commitment is None:
            return
        try:
            verify_record(self._client.record(game.id), commitments=[self._commitment])
        except errors.BadRecord as fault:
            self._screen.say(f"The game's record does not check out: {fault}", "bold red")
        else:
            self._screen.say("Checked against their commitment: no ship moved, and every answer was true.")
