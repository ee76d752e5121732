"""A client of the standard library alone, which passes the exam unless it is given the name of a flaw."""

import http.client
import json
import os
import sys
import time
from datetime import UTC, datetime
from urllib.parse import urlsplit

FLAW = sys.argv[1] if sys.argv[1:] else None
PATH = f"/api/v1/games/{os.environ['SEABATTLE_GAME']}"
BROKEN = OSError, http.client.HTTPException
KNOWN = [
    "player_ready",
    "firing_started",
    "shot_fired",
    "timed_out",
    "player_away",
    "player_back",
    "game_ended",
]


def send(method, path, body=None, timeout=60, **headers):
    connection = http.client.HTTPConnection(urlsplit(os.environ["SEABATTLE_URL"]).netloc, timeout=timeout)
    headers["Authorization"] = f"Bearer {os.environ['SEABATTLE_TOKEN']}"
    connection.request(method, PATH + path, body and json.dumps(body), headers)
    return connection.getresponse()


def call(method, path, body=None):
    while True:
        try:
            response = send(
                method, path, body, timeout=1 if FLAW == "slow" and body and body["number"] > 4 else 60
            )
            document = json.load(response)
        except BROKEN:
            if FLAW == "slow":
                raise
            time.sleep(0.2)
            continue
        if response.status == 429 and FLAW == "rate_limited":
            continue
        if response.status == 429 or (response.status == 503 and FLAW != "unavailable"):
            time.sleep(document["retry_after"])
            continue
        if response.status >= 400 and document["code"] != "game_over":
            sys.exit(document["detail"])
        return document


def events(after):
    failures = 0
    while True:
        try:
            for line in send("GET", f"/events?after={after}", Accept="text/event-stream"):
                if line.startswith(b"data: "):
                    event = json.loads(line[6:])
                    after, failures = event["id"], 0
                    yield event
        except BROKEN:
            pass
        failures += 1
        if FLAW == "cut_stream" or (FLAW == "server_restart" and failures == 2):
            sys.exit("The stream has broken.")
        time.sleep(0 if FLAW == "server_restart" else 0.2)


def fire(turn, deadline):
    if FLAW == "wrong_clock" and datetime.fromisoformat(deadline) < datetime.now(UTC):
        call("POST", "/leave")
    number = None if FLAW == "lost_reply" else turn["number"]
    call("POST", "/shots", {"sqare" if FLAW == "typo" else "square": unfired.pop(), "number": number})


game = call("GET", "")
waters = game["players"][1 - game["you"]]["waters"]
unfired = [
    f"{'ABCDEFGHIJ'[column]}{row}"
    for row, marks in enumerate(waters, 1)
    for column, mark in enumerate(marks)
    if mark == "." or FLAW == "client_restart"
]
if game["status"] == "placing" and FLAW != "whole_game":
    call("POST", "/ready")
elif game["status"] == "placing":
    call("POST", "/shots", {"square": "A1"})
if game["turn"] and game["turn"]["seat"] == game["you"]:
    fire(game["turn"], game["deadline"])
for event in events(game["last_event"]):
    if FLAW == "unknown_event" and event["type"] not in KNOWN:
        sys.exit(f"What is {event['type']}?")
    if FLAW == "unknown_field" and event.get("turn") and event["turn"].keys() != {"seat", "number", "shots"}:
        sys.exit(f"What is in {event['turn']}?")
    if FLAW == "opponent_times_out" and event["type"] == "timed_out":
        break  # It takes the first time-out for the end.
    if event["type"] == "game_ended":
        if FLAW == "opponent_leaves" and event["result"]["reason"] != "sunk":
            sys.exit("Where is the last shot?")
        break
    if event.get("turn") and event["turn"]["seat"] == game["you"]:
        fire(event["turn"], event["deadline"])
