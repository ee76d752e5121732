"""Records that have been tampered with, and the first fault that the verifier names."""

import json
from contextlib import suppress
from hashlib import sha256

import pytest
from seabattle_client import verify_record
from seabattle_client.errors import BadRecord

from tests.client.records import ENDINGS


@pytest.fixture(scope="module")
def played():
    return {}


@pytest.fixture
def record_of(request, played):
    def copy(name):
        if name not in played:
            ada, bob = request.getfixturevalue("ada"), request.getfixturevalue("bob")
            played[name] = ada.get(f"/games/{ENDINGS[name][0](ada, bob)}/record").text
        return json.loads(played[name])

    return copy


def first(record, kind):
    return next(event for event in record["events"] if event["type"] == kind)


def shot(record, number):
    return [event["shot"] for event in record["events"] if "shot" in event][number - 1]


def renumber(record):
    for number, event in enumerate(record["events"], 1):
        event["id"] = record["game"]["last_event"] = number


def drop(record, index):
    del record["events"][index]
    renumber(record)


def move(record, seat, name, *squares):
    for fleet in (record["events"][-1]["fleets"][seat], record["game"]["players"][seat]["fleet"]):
        ship = next(ship for ship in fleet if ship["name"] == name)
        ship.update(start=squares[0], squares=list(squares))


def end_as(record, **result):
    for shown in (record["game"], record["events"][-1]):
        shown["result"].update(result)
        shown["status"] = "aborted" if shown["result"]["winner"] is None else "finished"


def swap_ratings(record):
    for change in record["events"][-1]["result"]["rating_changes"]:
        change["seat"] = 1 - change["seat"]


def insert(record, index, **event):
    record["events"].insert(index, event)
    renumber(record)


def restate(record, **changes):
    for rules in (record["rules"], record["game"]["rules"]):
        rules.update(changes)


def as_of_0_2(record):
    del record["game"]["rules"]
    for field in ("shots", "together", "hits_name_ship", "ranked"):
        del record["rules"][field]
    for event in record["events"]:
        (event.get("turn") or {}).pop("shots", None)
        event.get("shot", {}).pop("ship_name", None)


NAMED = "timed_out_after_a_named_hit"
# In `classic`, seat 0 hits from A1 on in events 7, 9 and so on, and seat 1 only misses.
FORGERIES = [
    ("classic", lambda r: move(r, 0, "destroyer", "I10", "J10"), "event 4: seat 0's commitment"),
    ("classic", lambda r: r["events"][-1]["salts"].reverse(), "seat 0's commitment does not match"),
    ("classic", lambda r: r["game"].update(id="another"), "seat 0's commitment does not match"),
    ("classic", lambda r: shot(r, 1).update(result="miss"), 'event 7: shot 1 at A1 was answered "miss"'),
    ("classic", lambda r: shot(r, 2).update(result="hit"), 'answered "hit", but it is "miss"'),
    ("classic", lambda r: shot(r, 9).update(result="hit", ship=None), 'but it is "sunk"'),
    ("classic", lambda r: shot(r, 9).update(ship=shot(r, 33)["ship"]), "shot 9 sank carrier"),
    ("classic", lambda r: r["events"].pop(7), "event 9: shot 2 is missing"),
    ("classic", lambda r: drop(r, 7), "shot 2 is missing"),
    ("classic", lambda r: r["events"].pop(-2), "event 39 is missing"),
    ("classic", lambda r: drop(r, -2), "the other fleet is still afloat"),
    ("classic", lambda r: r["events"].pop(), "do not end with game_ended"),
    ("classic", lambda r: r["events"].insert(7, r["events"][6]), "shot 2 is numbered 1"),
    ("classic", lambda r: r["events"].insert(7, r["events"][-1]), "ends, and then goes on"),
    ("classic", lambda r: r["events"][8].update(id=3), "it should be number 9"),
    ("classic", lambda r: shot(r, 2).update(seat=0), "shot 2 is fired by seat 0, out of turn"),
    ("classic", lambda r: shot(r, 4).update(square=shot(r, 2)["square"]), "shot 4 is seat 1's second"),
    ("classic", lambda r: shot(r, 4).update(square="K6"), "no square of the board"),
    ("classic", lambda r: shot(r, 4).update(square="J1"), "game.players[0].waters[0]"),
    ("classic", lambda r: shot(r, 2).update(automatic=True), "seat 1 had not timed out"),
    ("classic", lambda r: r["game"]["options"].update(after_hit="fire_again"), "turn.seat is 1"),
    ("classic", lambda r: first(r, "firing_started")["turn"].update(seat=1), "which is the host's"),
    ("classic", lambda r: drop(r, 4), "before both players are ready"),
    ("classic", lambda r: drop(r, 1), "with a seat empty"),
    ("classic", lambda r: drop(r, 5), "a shot is fired while the game is placing"),
    ("classic", lambda r: move(r, 1, "destroyer", "A1", "B1"), "overlaps"),
    ("classic", lambda r: move(r, 1, "destroyer", "J9", "K9"), "hangs off the board"),
    ("classic", lambda r: move(r, 1, "destroyer", "A5", "J9"), "a destroyer at A5 across covers"),
    ("classic", lambda r: r["events"][-1]["fleets"][0].pop(), "has 0 of destroyer, not 1"),
    ("classic", lambda r: end_as(r, winner=1), "seat 0 sank every ship"),
    ("classic", lambda r: r["game"]["result"].update(winner=1), "game.result.winner is 1"),
    ("classic", lambda r: r["game"]["players"][1].update(afloat=1), "game.players[1].afloat"),
    ("classic", lambda r: r["game"]["players"][1].update(username="eve"), "game.players[1].username"),
    ("classic", lambda r: r["game"]["players"][1].update(fleet_commitment="0"), "[1].fleet_commitment"),
    ("classic", lambda r: r["game"]["players"][1]["sunk"].pop(), "sunk is not what the shots sank"),
    ("classic", lambda r: r["game"]["players"][0]["fleet"].pop(), "not the fleet that the last event shows"),
    ("classic", lambda r: end_as(r, rated=True), "only a ranked game"),
    ("rated", lambda r: move(r, 0, "patrol_boat", "C6"), "touches"),
    ("rated", lambda r: r["rules"].update(touching=True), "not ten_ship's"),
    ("rated", swap_ratings, "rating"),
    ("adjudicated", lambda r: end_as(r, reason="timeout"), "had not timed out twice"),
    ("adjudicated", lambda r: end_as(r, reason="disconnected"), "was not away"),
    ("adjudicated", lambda r: end_as(r, reason="staff"), "has no winner"),
    ("adjudicated", lambda r: end_as(r, winner=None), "must have a winner"),
    ("adjudicated", lambda r: end_as(r, winner=None, reason="cancelled"), "cannot be cancelled"),
    ("adjudicated", lambda r: end_as(r, winner=None, reason="expired"), "cannot expire"),
    ("timed_out_firing", lambda r: end_as(r, unrated_because="no_play"), "but a player made a move"),
    ("left_at_once", lambda r: end_as(r, unrated_because="no_play"), "is not no_play"),
    ("cancelled", lambda r: end_as(r, winner=0, reason="left"), "before the game has begun"),
    ("timed_out_firing", lambda r: first(r, "timed_out").update(timeouts=2), "timeouts is 2"),
    ("timed_out_firing", lambda r: first(r, "timed_out").update(seat=1), "no move to make"),
    ("timed_out_firing", lambda r: shot(r, 1).update(automatic=False), "follows a time-out"),
    ("timed_out_firing", lambda r: end_as(r, reason="left"), "timed out twice, and so forfeited"),
    ("classic", lambda r: shot(r, 1).update(ship_name="carrier"), "but the rules give null"),
    ("classic", lambda r: r["game"]["rules"].update(shots=2), "game.rules.shots is not the same"),
    ("classic", lambda r: r["game"].pop("rules"), "game.rules is missing"),
    ("classic", lambda r: restate(r, hits_name_ship=True), "hits_name_ship is not classic's"),
    ("salvos", lambda r: restate(r, together=False), "together is not salvo's"),
    ("salvos", lambda r: r["game"].update(ranked=True), "its rules are not"),
    ("salvos", lambda r: r["game"]["options"].update(after_hit="fire_again"), "only in turns of one shot"),
    ("salvos", lambda r: r["events"][10]["turn"].update(shots=5), "turn.shots is 5, but the rules give 4"),
    ("salvos", lambda r: r["events"][7]["turn"].pop("shots"), "turn.shots is missing"),
    ("salvos", lambda r: drop(r, -2), "the game ends before the rest of a salvo"),
    ("salvos", lambda r: insert(r, 8, type="timed_out", seat=0, timeouts=1), "timed_out comes before"),
    ("salvos", lambda r: shot(r, 2).update(at="2030-01-01T00:00:00Z"), "with shot 1, but has another time"),
    ("salvos", as_of_0_2, "shots is not salvo's"),
    (NAMED, lambda r: shot(r, 1).update(ship_name="cruiser"), 'but the rules give "carrier"'),
    (NAMED, lambda r: shot(r, 1).pop("ship_name"), "ship_name is missing"),
    (NAMED, lambda r: shot(r, 3).update(automatic=False), "only one of them is automatic"),
    (NAMED, lambda r: shot(r, 4).update(automatic=False), "shot 4 follows a time-out"),
    (NAMED, lambda r: insert(r, 9, type="player_away", seat=1), "the rest of a turn that timed out"),
    (NAMED, lambda r: restate(r, together=True), "before the rest of a salvo: shot 2"),
    (NAMED, lambda r: restate(r, shots=0), "gives a turn no shot"),
    (NAMED, lambda r: r["rules"]["ships"][0].update(name="cruiser"), "two kinds of ship"),
    (NAMED, lambda r: r["rules"]["ships"][0].update(name="a/A1/down,b"), "a slash or a comma"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "forge", "words"), FORGERIES, ids=[words for *_, words in FORGERIES])
def test_a_forgery_is_named(record_of, name, forge, words):
    record = record_of(name)
    forge(record)
    with pytest.raises(BadRecord) as fault:
        verify_record(record)
    assert words in str(fault.value)


def test_a_ship_moved_with_a_new_commitment_is_caught_only_by_one_that_was_kept(record_of):
    record = record_of("adjudicated")
    player, ready = record["game"]["players"][0], first(record, "player_ready")
    kept = player["fleet_commitment"]
    move(record, 0, "destroyer", "I5", "J5")
    player["waters"][4] = "........SS"
    ships = ",".join(sorted("{name}/{start}/{direction}".format(**ship) for ship in player["fleet"]))
    text = f"{record['game']['id']}:0:{record['events'][-1]['salts'][0]}:{ships}"
    player["fleet_commitment"] = ready["fleet_commitment"] = sha256(text.encode()).hexdigest()
    verify_record(record, commitments=player["fleet_commitment"])
    with pytest.raises(BadRecord, match="that you kept"):
        verify_record(record, commitments=[kept])


def test_a_record_from_before_house_rules_is_accepted_but_may_not_name_a_hit(record_of):
    record = record_of("classic")
    as_of_0_2(record)
    verify_record(record)
    shot(record, 1)["ship_name"] = "carrier"
    with pytest.raises(BadRecord, match="ship_name"):
        verify_record(record)


def test_what_a_later_release_may_add_is_accepted(record_of):
    record = record_of("adjudicated")
    record["events"].insert(4, {"type": "storm", "at": record["events"][3]["at"]})
    renumber(record)
    end_as(record, reason="mutiny", spoils=3)
    record["rules"]["name"] = record["game"]["ruleset"] = "pirates"
    verify_record(record)


def test_no_value_of_the_wrong_shape_crashes_the_verifier(record_of):
    record = record_of("timed_out_firing")

    def spoil(holder):
        for key in list(holder) if isinstance(holder, dict) else range(len(holder))[-7:]:
            value = holder[key]
            for holder[key] in (None, -1, "\ud800", [{}]):
                with suppress(BadRecord):
                    verify_record(record)
            holder[key] = value
            if isinstance(value, dict | list) and key not in ("squares", "waters", "fleet"):
                spoil(value)

    spoil(record)
    verify_record(record)
