"""A game's log, in sentences."""

from datetime import datetime
from typing import NamedTuple

from core.shapes import Event
from games.records.analysis import AnalysisJson
from games.staff.admin.names import outcome


class Line(NamedTuple):
    time: str
    shot: str
    text: str
    chance: str
    best: str


def timeline(events: list[Event], names: list[str], analysis: AnalysisJson | None) -> list[Line]:
    verdicts = {shot["number"]: shot for shot in analysis["shots"]} if analysis else {}
    lines = []
    for event in events:
        number = event["shot"]["number"] if "shot" in event else 0
        chance = best = ""
        if verdict := verdicts.get(number):
            chance = f"{verdict['chance']:.0%}"
            best = f"{verdict['best_chance']:.0%} at {verdict['best_square']}"
        time = datetime.fromisoformat(event["at"]).time().isoformat("milliseconds")
        lines.append(Line(time, str(number or ""), _sentence(event, names), chance, best))
    return lines


def _sentence(event: Event, names: list[str]) -> str:
    match event:
        case {"type": "player_joined", "player": {"seat": seat}}:
            return f"{names[seat]} took seat {seat}"
        case {"type": "placing_started"}:
            return "Placing started"
        case {"type": "player_ready", "seat": seat, "automatic": automatic}:
            return f"{names[seat]} {'was given a random fleet' if automatic else 'declared ready'}"
        case {"type": "firing_started", "turn": {"seat": seat}}:
            return f"Firing started, with {names[seat]} first"
        case {"type": "shot_fired", "shot": shot}:
            name = names[shot["seat"]]
            who = f"The timer fired for {name}" if shot["automatic"] else f"{name} fired"
            what = f"sank the {shot['ship']['name'].replace('_', ' ')}" if shot["ship"] else shot["result"]
            return f"{who} at {shot['square']}: {what}"
        case {"type": "timed_out", "seat": seat, "timeouts": timeouts}:
            return f"{names[seat]} ran out of time ({timeouts} in a row)"
        case {"type": "player_away", "seat": seat, "away_until": until}:
            return f"{names[seat]} lost the connection, with until {_clock(until)} to come back"
        case {"type": "player_back", "seat": seat}:
            return f"{names[seat]} came back"
        case {"type": "deadline_extended", "reason": reason, "deadline": deadline}:
            cause = "by staff" if reason == "staff" else "after an outage"
            return f"Timers extended {cause}" + (f", to {_clock(deadline)}" if deadline else "")
        case {"type": "game_ended", "result": result}:
            return f"Game over. {outcome(result, names)}"
    return str(event["type"])


def _clock(stamp: str) -> str:
    return f"{datetime.fromisoformat(stamp):%H:%M:%S}"
