"""The part of the client that waits for a ranked game."""

from contextlib import suppress
from dataclasses import dataclass

from seabattle_client._decoding import decode
from seabattle_client._filters import given
from seabattle_client._link import LONGEST_WAIT
from seabattle_client._retries import log
from seabattle_client._session import Session
from seabattle_client.errors import SeaBattleError


@dataclass(frozen=True, kw_only=True)
class Ticket:
    status: str
    ruleset: str | None
    game: str | None
    last_game: str | None


class Queue(Session):
    def join_queue(self, *, ruleset: str | None = None, house: bool | None = None, wait: float = 0) -> Ticket:
        """You are paired only while you keep asking, with this or `ticket`."""
        body = given(ruleset=ruleset, house=house)
        return decode(Ticket, self._link.send("PUT", "/queue", body=body, query={"wait": wait or None}))

    def ticket(self, *, wait: float = 0) -> Ticket:
        return decode(Ticket, self._link.send("GET", "/queue", query={"wait": wait}))

    def leave_queue(self) -> Ticket:
        """If the ticket is `matched`, this came too late, and you have a game to play."""
        return decode(Ticket, self._link.send("DELETE", "/queue"))

    def _await_match(self, ruleset: str, house: bool) -> str:
        """The id of the game that the queue leads to."""
        try:
            ticket = self.join_queue(ruleset=ruleset, house=house or None)
            earlier = ticket.last_game
            # A game that the opponent leaves at once is only ever seen as `last_game`.
            while not ticket.game and ticket.last_game == earlier:
                if ticket.status == "idle":  # It lapsed during an outage.
                    ticket = self.join_queue(ruleset=ruleset, house=house or None)
                else:
                    ticket = self.ticket(wait=LONGEST_WAIT)
        except (KeyboardInterrupt, SystemExit):
            self._abandon_ticket()
            raise
        return str(ticket.game or ticket.last_game)

    def _abandon_ticket(self) -> None:
        """A ticket that is merely dropped can still be paired for a few seconds."""
        with suppress(SeaBattleError):
            if game_id := self._without_retries().leave_queue().game:
                log.warning("You were matched just before leaving the queue. Game %s is on.", game_id)
