"""The client against the real API."""

import stat
from dataclasses import replace
from datetime import timedelta, timezone

import pytest
from seabattle_client import Client, Placement, errors

from tests.support.fleets import FLEETS
from tests.support.players import PASSWORD, firing, ok, sink_all
from tests.support.ranked import rated_win


def test_a_challenge_is_played_from_invitation_to_rematch(connect):
    ada, bob = connect(), connect()
    ada.sign_up("ada", PASSWORD)
    bob.sign_up("bob", PASSWORD)
    declined = ada.create_game(invite="bob")
    assert bob.decline(declined.id).result.reason == "declined"
    table = ada.create_game(invite="bob", first_shot="host", after_hit="fire_again", visibility="private")
    assert [game.id for game in bob.my_games(status="invited")] == [table.id]
    assert bob.join(table.id).opponent.username == "ada"

    assert ada.shuffle(table.id).me.fleet != ada.shuffle(table.id).me.fleet
    fleet = bob.place(table.id, [Placement(**ship) for ship in FLEETS["classic"]]).me.fleet
    bob.place(
        table.id, [replace(ship, start="I9") if ship.length == 2 else ship for ship in fleet], ready=True
    )
    _, game = ada.fire(ada.ready(table.id), "i9")
    shot, game = ada.fire(game, "J9")
    assert (shot.number, shot.result, shot.ship.squares) == (2, "sunk", ("I9", "J9"))
    assert (game.my_turn, game.opponent.afloat, game.opponent.fleet) == (True, 4, None)
    assert (game.deadline - shot.at).total_seconds() == 30
    assert bob.shots(table.id)[-1] == shot

    assert not bob.leave(table.id).won
    assert ada.game(table.id).won
    assert ada.rematch(table.id).id == bob.rematch(table.id).id


def test_a_refusal_is_raised_with_its_class_and_its_fields(connect):
    client = connect()
    client.become_guest()
    game = client.create_game()
    with pytest.raises(errors.IllegalFleet) as refused:
        client.place(game.id, [replace(ship, start="A1") for ship in game.me.fleet])
    assert (refused.value.status, refused.value.errors[0].code) == (422, "overlap")
    with pytest.raises(errors.WrongPhase):
        client.fire(game, "A1")
    with pytest.raises(errors.Invalid, match="levle"):
        client.create_game(levle="hard")
    with pytest.raises(errors.NotFound):
        client.game(f"{game.id}/shots?x=")


def test_a_shot_aimed_by_an_old_view_does_not_take_a_later_turn(web, connect):
    ada, bob = web.api.guest(), web.api.guest()
    client = connect(ada)
    seen = client.game(firing(ada, bob))
    client.fire(seen, "A1")
    ok(bob.fire(seen.id, "A1"))
    with pytest.raises(errors.StaleShot):
        client.fire(seen, "A2")


def test_a_list_is_followed_through_its_pages_on_the_clients_own_host(web, gateway, connect):
    host = web.api.guest()
    opened = [host.create(opponent="player") for _ in range(51)]
    assert [game.id for game in connect().games(status="waiting")] == opened[::-1]
    assert gateway.count("status=waiting") == 2


def test_the_leaderboard_and_ratings_are_read(web, connect):
    ada, bob = web.api.account("ada", kind="bot"), web.api.account("bob", kind="bot")
    rated_win(ada, bob)
    client = connect(ada)
    first, second = client.leaderboard(kind="bot", provisional=True)
    assert (first.rank, first.username, second.username) == (1, "ada", "bob")
    assert client.me().ratings["classic"].rating == first.rating > second.rating


def test_a_token_file_spares_a_second_sign_in_until_its_token_is_revoked(gateway, connect, tmp_path):
    path = tmp_path / "new folder" / "token"
    first = connect(token_file=path)
    account = first.sign_in_or_up("ada", PASSWORD, kind="bot")
    assert (account.kind, stat.S_IMODE(path.stat().st_mode)) == ("bot", 0o600)
    assert connect(token_file=path).sign_in_or_up("ADA", PASSWORD) == account
    assert gateway.count("POST /api/v1/tokens") == 0

    first.request("DELETE", "/tokens/current")
    with pytest.raises(errors.InvalidCredentials):
        connect(token_file=path).sign_in_or_up("ada", "not the password")
    third = connect(token_file=path)
    assert third.sign_in_or_up("ada", PASSWORD) == account
    third.sign_out()
    assert not path.exists()


def test_a_guest_who_signs_up_keeps_their_games(connect):
    client = connect()
    client.become_guest()
    game = client.create_game()
    client.sign_in_or_up("ada", PASSWORD)
    assert client.game(game.id).me.username == "ada"


def test_a_spectator_has_no_side(web, connect):
    ada, bob = web.api.guest(), web.api.guest()
    game = connect().game(sink_all(firing(ada, bob), ada, bob)["id"])
    assert (game.won, game.my_turn, game.result.winner) == (False, False, 0)
    with pytest.raises(LookupError, match="no seat"):
        _ = game.opponent


@pytest.mark.parametrize(
    "typed", ["http://sea.test:81", " http://sea.test:81/ ", "sea.test:81", "http://sea.test:81/api/v1/"]
)
def test_an_address_is_read_as_it_is_typed(typed):
    with Client(typed) as client:
        assert client.url == "http://sea.test:81"


@pytest.mark.parametrize("typed", ["", "ftp://sea.test", "http://", "sea.test:port", "a b", "sea.test:99999"])
def test_what_is_no_address_is_refused_at_once(typed):
    with pytest.raises(ValueError, match="not a server's address"):
        Client(typed)


def test_lists_and_exports_take_filters(web, connect):
    ada, bob = web.api.account("ada"), web.api.account("bob")
    rated, solo = rated_win(ada, bob), ok(ada.act(ada.create(), "leave"))["id"]
    client = connect(ada)
    began = client.game(solo).created_at
    for filters, games in [
        ({"since": began.astimezone(timezone(timedelta(hours=2)))}, [solo]),
        ({"until": began.date(), "ranked": None}, [solo, rated]),
        ({"ranked": False}, [solo]),
        ({"opponent": "Bob "}, [rated]),
    ]:
        for listed in (
            client.games(**filters),
            client.my_games(**filters),
            client.player_games("ada ", **filters),
        ):
            assert [game.id for game in listed] == games
        assert [record["game"]["id"] for record in client.player_records("ada", **filters)] == games
    with pytest.raises(errors.Invalid, match="ambiguous"):
        next(client.player_records("ada", since="01/02/2026"))
    with pytest.raises(TypeError, match="no filter 'after'"):
        client.games(after="2026-01-01")
    assert [game.id for game in client.games(abandoned=False)] == [solo, rated]
    assert list(client.my_games(abandoned=True)) == []


def test_a_name_with_spaces_around_it_is_the_same_account(connect):
    client = connect()
    assert client.sign_in_or_up(" ada ", PASSWORD).username == "ada"
    token = client.token
    client.sign_in_or_up("Ada ", PASSWORD)
    assert client.token == token
    assert connect().sign_in_or_up("ada ", PASSWORD).username == "ada"
