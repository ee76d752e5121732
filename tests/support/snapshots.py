"""Keeping a snapshot up to date from events, as a client would."""

from copy import deepcopy


def advance(snapshot, events):
    """A spectator's snapshot after these events."""
    game = deepcopy(snapshot)
    for event in events:
        game.update({key: event[key] for key in ("turn", "deadline") if key in event}, last_event=event["id"])
        players = {player["seat"]: player for player in game["players"]}
        match event["type"]:
            case "player_joined":
                game["players"].insert(
                    event["player"]["seat"], {**deepcopy(game["players"][0]), **event["player"]}
                )
            case "placing_started" | "firing_started":
                game["status"] = event["type"].removesuffix("_started")
            case "player_ready":
                players[event["seat"]].update(ready=True, fleet_commitment=event["fleet_commitment"])
            case "timed_out":
                players[event["seat"]]["timeouts"] = event["timeouts"]
            case "player_away" | "player_back":
                players[event["seat"]]["away_until"] = event["away_until"]
            case "deadline_extended":
                for seat, player in players.items():
                    player["away_until"] = event["away_until"][seat]
            case "paused" | "resumed":
                game.update(paused="pause" in event, pause=event.get("pause"))
                for seat, player in players.items():
                    player["away_until"] = event.get("away_until", [None, None])[seat]
            case "shot_fired":
                _land(event["shot"], players)
            case "result_corrected":
                game.update(status=event["status"], result=event["result"])
            case "game_ended":
                game.update(status=event["status"], result=event["result"], ended_at=event["at"])
                game.update(paused=False, pause=None)
                for seat, player in players.items():
                    player.update(away_until=None, fleet=event["fleets"][seat])
                    for ship in player["fleet"] or []:
                        _mark(player, ship["squares"], "S", over=".")
    return game


def comparable(snapshot):
    """Without what no event tells: the time of reading, and the order in which sunk ships are listed."""
    players = [
        {**player, "sunk": sorted(player["sunk"], key=lambda ship: ship["start"])}
        for player in snapshot["players"]
    ]
    return {**snapshot, "players": players, "server_time": None}


def _land(shot, players):
    target = players[1 - shot["seat"]]
    _mark(target, [shot["square"]], "o" if shot["result"] == "miss" else "x", over=".")
    if shot["ship"]:
        _mark(target, shot["ship"]["squares"], "#", over="x")
        target["sunk"].append(shot["ship"])
        target["afloat"] -= 1
    if not shot["automatic"]:
        players[shot["seat"]]["timeouts"] = 0


def _mark(player, squares, mark, over):
    for square in squares:
        row, column = int(square[1:]) - 1, ord(square[0]) - ord("A")
        line = player["waters"][row]
        if line[column] == over:
            player["waters"][row] = line[:column] + mark + line[column + 1 :]
