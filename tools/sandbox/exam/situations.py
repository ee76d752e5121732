"""What the exam puts a client through, and how a client gets through each."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from tools.sandbox.exam.sitting import Sitting

API = "docs/building/api.md"
RETRIES, STREAMS = f"{API}#retries", f"{API}#streams"
PROMISE = f"{API}#the-compatibility-promise"
# Timers in some languages run a little early.
LEEWAY_SECONDS = 0.1
RETRY_AFTER = 2
SHORTEST_PAUSE = 0.04
MOST_TRIES_IN_AN_OUTAGE = 150

Trouble = Callable[[Sitting], None]


@dataclass(frozen=True)
class Situation:
    name: str
    about: str
    advice: str
    page: str
    scenario: str = "placing"
    # Done before the program starts; once, in the examiner's second turn; or in place of each shot from then.
    at_first: Trouble | None = None
    once: Trouble | None = None
    in_place_of_a_shot: Trouble | None = None
    # Given the token's traffic, it says what was wrong with a game that was played to its end.
    check: Callable[[list[Any]], str | None] | None = None


def _cut(fault: str) -> Trouble:
    def trouble(sitting: Sitting) -> None:
        sitting.until_it_listens()
        sitting.cause(fault)

    return trouble


def _restart_the_program(sitting: Sitting) -> None:
    sitting.program.kill()
    sitting.program.start()


def _wait_after(status: int, traffic: list[Any]) -> float:
    """From the first refusal of this kind to the next move."""
    refusal = next((entry for entry in traffic if entry.get("status") == status), None)
    later = traffic[traffic.index(refusal) :] if refusal else []
    again = next((entry for entry in later if entry.get("method") in ("POST", "PUT")), None)
    if not (refusal and again):
        return math.inf
    return (datetime.fromisoformat(again["at"]) - datetime.fromisoformat(refusal["at"])).total_seconds()


def _waited_as_told(traffic: list[Any]) -> str | None:
    if (waited := _wait_after(429, traffic)) < RETRY_AFTER - LEEWAY_SECONDS:
        return f"It was told to wait {RETRY_AFTER} s, and sent a move after {waited:.1f} s."
    return None


def _paused_after_a_503(traffic: list[Any]) -> str | None:
    return "It sent the move again with no pause." if _wait_after(503, traffic) < SHORTEST_PAUSE else None


def _paused_in_the_outage(traffic: list[Any]) -> str | None:
    tries = sum(entry.get("fault") == "outage" and entry["request"] is not None for entry in traffic)
    return (
        f"It tried {tries} times in the outage, with no pause." if tries > MOST_TRIES_IN_AN_OUTAGE else None
    )


def _numbered_its_shots(traffic: list[Any]) -> str | None:
    shots = [entry for entry in traffic if entry.get("method") == "POST" and "/shots" in entry["path"]]
    if any(isinstance(shot["body"], dict) and shot["body"].get("number") is None for shot in shots):
        return "It sent a shot with no `number`, so a delayed copy could take a later turn."
    return None


_SAME_NUMBER = "Give each shot its `number`, and send the same shot with the same number again"
WHOLE_GAME = Situation(
    "whole_game",
    "Nothing goes wrong",
    "Declare ready while `status` is `placing`. Fire when `turn.seat` is `you`. Exit at a `result`.",
    "docs/building/clients.md",
)
SITUATIONS = [
    WHOLE_GAME,
    Situation(
        "lost_reply",
        "A shot is stored, but its reply never comes",
        f"A broken connection does not say whether the shot was fired. {_SAME_NUMBER}.",
        RETRIES,
        once=lambda sitting: sitting.cause("lost_reply"),
        check=_numbered_its_shots,
    ),
    Situation(
        "unavailable",
        "A shot gets 503, twice",
        f"A 503 passes. {_SAME_NUMBER}, after `Retry-After` seconds, until it gets through.",
        RETRIES,
        once=lambda sitting: sitting.cause("unavailable", times=2),
        check=_paused_after_a_503,
    ),
    Situation(
        "rate_limited",
        "A shot gets 429",
        "After a 429, wait for the seconds in `Retry-After`, and then send the same request again.",
        "docs/building/limits.md#rates",
        once=lambda sitting: sitting.cause("rate_limited", seconds=RETRY_AFTER),
        check=_waited_as_told,
    ),
    Situation(
        "slow",
        "A shot's reply is 3 s late, and comes after the opponent's shot",
        f"A reply can come late, after later events. {_SAME_NUMBER} if you stop waiting.",
        RETRIES,
        once=lambda sitting: sitting.cause("slow"),
    ),
    Situation(
        "cut_stream",
        "Its streams, sockets and held requests are cut",
        "When a stream breaks, open another, with `after` set to the `id` of the last event that you had.",
        STREAMS,
        once=_cut("cut_stream"),
    ),
    Situation(
        "server_restart",
        "The service restarts, and is out of reach for 3 s",
        "If a stream ends before its game, or a socket closes, keep trying, with a pause between tries.",
        RETRIES,
        once=_cut("outage"),
        check=_paused_in_the_outage,
    ),
    Situation(
        "client_restart",
        "The program is killed in mid-game, and started again",
        "Begin by reading the game: it may be past placing. The opponent's `waters` show where you fired.",
        STREAMS,
        once=_restart_the_program,
    ),
    Situation(
        "opponent_leaves",
        "The opponent leaves",
        "A game can end with no shot, and not in your turn. Stop at `game_ended`, or at any `result`.",
        "docs/playing/rules.md#a-game",
        in_place_of_a_shot=lambda sitting: sitting.act("leave"),
    ),
    Situation(
        "opponent_times_out",
        "The opponent times out, has a shot fired for them, and then forfeits",
        "A `timed_out` event is followed by an automatic shot, or by the end. Go by `turn` and `result`.",
        "docs/playing/rules.md#when-time-runs-out",
        in_place_of_a_shot=Sitting.run_out_the_timer,
    ),
    Situation(
        "unknown_event",
        "The log has an event of a type that no release has yet",
        "Skip an event whose `type` you do not know, but count its `id`.",
        PROMISE,
        once=lambda sitting: sitting.cause("unknown_event"),
    ),
    Situation(
        "unknown_field",
        "Replies and events have a field that no release has yet",
        "Ignore fields that you do not know. Some JSON libraries refuse them unless told otherwise.",
        PROMISE,
        at_first=lambda sitting: sitting.cause("unknown_field"),
    ),
    Situation(
        "wrong_clock",
        "This machine's clock is an hour ahead of the service's",
        "Never compare a deadline with your own clock. The time left is `deadline` less `server_time`.",
        f"{API}#conventions",
        scenario="wrong_clock",
    ),
]
