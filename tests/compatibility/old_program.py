"""A program written for the Python client of 0.2.0. It is given the service's address."""

import sys
from contextlib import closing
from secrets import token_hex

import seabattle_client
from seabattle_client import Bot, Chart, Client, errors, verify_record


def play_by_hand(client):
    game = client.create_game(ruleset="ten_ship", computer="easy", first_shot="host")
    game, rules = client.ready(game.id), client.rulesets()[game.ruleset]
    commitments = [player.fleet_commitment for player in game.players]
    while game.result is None:
        if game.my_turn:
            _, game = client.fire(game, Chart(game, rules).unfired[0])
        else:
            game = client.game(game.id, wait=30)
    try:
        client.fire(game, "J10")
    except (errors.GameOver, errors.StaleShot):
        return game, commitments
    raise AssertionError("A shot after the end was not refused.")


def play_as_a_bot(client):
    ended = []
    Bot(client, lambda chart: chart.unfired[0], on_end=ended.append).play_computer(level="normal")
    (game,) = ended
    return game, []


if __name__ == "__main__":
    print(seabattle_client.__file__)
    for kind, play in (("human", play_by_hand), ("bot", play_as_a_bot)):
        with Client(sys.argv[1]) as client:
            client.sign_up(f"old{token_hex(6)}", "a long passphrase", kind=kind)
            game, commitments = play(client)
            verify_record(client.record(game.id), commitments=commitments)
            with closing(client.events(game.id)) as events:
                fired = sum(event.type == "shot_fired" for event in events)
            assert fired == len(client.shots(game.id))
            assert [listed.id for listed in client.my_games()] == [game.id]
            print(game.id)
