"""What the players noted, held against the logs that the service has at the end."""

from collections import Counter, defaultdict
from datetime import datetime

from tests.bench.cluster.hosts import URL


def stored_log(http, game, token):
    log, headers = [], {"Authorization": f"Bearer {token}"}
    while not log or log[-1]["type"] != "game_ended":
        reply = http.get(f"{URL}/api/v1/games/{game}/events", params={"after": len(log)}, headers=headers)
        events = reply.raise_for_status().json()["events"]
        assert events, f"{game} has not ended."
        log += events
    return log


def moment(event):
    return datetime.fromisoformat(event["at"]).timestamp()


class Findings:
    def __init__(self, http, notes):
        self.notes = defaultdict(list)
        for note in notes:
            self.notes[note["kind"]].append(note)
        self.people = {note["game"]: note["people"] for note in self.notes["began"]}
        self.logs = {
            note["game"]: stored_log(http, note["game"], note["token"]) for note in self.notes["began"]
        }
        self._waits = list(self._all_waits())

    def wrongs(self):
        """Whatever no fault may cause, in words."""
        fired, heard = defaultdict(list), defaultdict(list)
        for note in self.notes["fired"]:
            fired[note["game"]].append(note["shot"])
        for note in self.notes["heard"]:
            heard[note["game"], note["seat"]].append(note["event"])
        for game, log in self.logs.items():
            shots = [event["shot"] for event in log if event["type"] == "shot_fired"]
            if [shot["number"] for shot in shots] != list(range(1, len(shots) + 1)):
                yield f"{game}: its shots are not numbered in order."
            if _told(fired[game]) != _told(shot for shot in shots if shot["seat"] < self.people[game]):
                yield f"{game}: the acknowledged shots are not the stored ones."
            if any(heard[game, seat] != log for seat in range(self.people[game])):
                yield f"{game}: a player did not hear each event once."
            if any(event["type"] == "timed_out" for event in log):
                yield f"{game}: a player had a time-out."
            if (reason := log[-1]["result"]["reason"]) not in ("sunk", "left"):
                yield f"{game}: it ended by {reason}."
        for note in self.notes["failed"]:
            yield f"A move failed: {note['error']}"

    def between(self, start, end):
        """The longest wait that ended in this time, and how often each kind of note and event came."""
        counts = Counter(
            kind for kind, notes in self.notes.items() for note in notes if start <= note["at"] < end
        )
        counts.update(
            event["type"] for log in self.logs.values() for event in log if start <= moment(event) < end
        )
        return max((until - since for since, until in self._waits if start <= until < end), default=0), counts

    def _all_waits(self):
        """For a request's answer, for news of a shot, and for the computer to fire."""
        yield from ((note["since"], note["at"]) for note in self.notes["waited"])
        turn_began = {}
        for note in self.notes["heard"]:
            game, event = note["game"], note["event"]
            if event["type"] == "shot_fired":
                by_the_computer = event["shot"]["seat"] >= self.people[game]
                yield turn_began[game] if by_the_computer else moment(event), note["at"]
            if event["type"] in ("firing_started", "shot_fired"):
                turn_began[game] = moment(event)


def _told(shots):
    return sorted((shot["number"], shot["square"], shot["result"]) for shot in shots)
