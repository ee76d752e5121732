"""Waiting in the ranked queue."""

from contextlib import suppress

from seabattle_client._link import LONGEST_WAIT, Link
from seabattle_client._retries import log
from seabattle_client.errors import SeaBattleError


def await_match(link: Link, ruleset: str) -> str:
    """The id of the game that the queue leads to."""
    try:
        ticket = link.send("PUT", "/queue", body={"ruleset": ruleset})
        earlier = ticket["last_game"]
        # A game that the opponent leaves at once is only ever seen as `last_game`.
        while not ticket["game"] and ticket["last_game"] == earlier:
            if ticket["status"] == "idle":  # It lapsed during an outage.
                ticket = link.send("PUT", "/queue", body={"ruleset": ruleset})
            else:
                ticket = link.send("GET", "/queue", query={"wait": LONGEST_WAIT})
    except (KeyboardInterrupt, SystemExit):
        _withdraw(link)
        raise
    return str(ticket["game"] or ticket["last_game"])


def _withdraw(link: Link) -> None:
    """A ticket that is merely dropped can still be paired for a few seconds."""
    with suppress(SeaBattleError):
        if game_id := link.send_once("DELETE", "/queue")["game"]:
            log.warning("You were matched just before leaving the queue. Game %s is on.", game_id)
