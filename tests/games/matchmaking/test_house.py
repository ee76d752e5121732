"""The service's own bots."""

import pytest
from seabattle_client import verify_record

from games.matchmaking.house import RATINGS
from games.models import Rating
from games.play import computer
from games.play.loading import read
from games.ratings.store import RATED_GAMES_A_PAIR
from tests.games.staff.staff import Staff
from tests.support import tasks
from tests.support.players import PASSWORD, ok, problem, unfired
from tests.support.races import at_once
from tests.support.ranked import age_tickets, rating


@pytest.fixture
def bot(api):
    tasks.sync_house_bots()
    return api.account("robo", kind="bot")


def after_waiting(player, seconds=4, **ticket):
    """The game that the ticket leads to, if any."""
    ok(player.put("/queue", ticket))
    age_tickets("waiting_since", seconds)
    tasks.pair()
    return ok(player.get("/queue"))["game"]


def opponent(player, game):
    seen = player.look(game)
    return seen["players"][1 - seen["you"]]


def test_a_lone_bot_plays_a_rated_game_whose_record_verifies(api, bot):
    game = after_waiting(bot, house=True)
    house = opponent(bot, game)
    assert [house[key] for key in ("username", "kind", "house", "ready", "fleet")] == [
        *("house-easy", "bot", True, True, None)
    ]
    seen = ok(bot.act(game, "ready"))
    while seen["turn"]:
        if seen["turn"]["seat"] == seen["you"]:
            ok(bot.fire(game, unfired(seen)[0]))
        else:
            computer.take_shot(game, seen["turn"]["number"])
        seen = bot.look(game)
    assert (seen["ranked"], seen["result"]["rated"], rating(bot)["games"]) == (True, True, 1)
    assert rating(bot)["rating"] != 1500
    verify_record(ok(api.get(f"/games/{game}/record")))
    *_, listed = ok(api.get("/leaderboard", kind="bot"))["results"]
    assert [listed[key] for key in ("username", "house", "rating", "games")] == ["house-easy", True, 1500, 1]
    assert (ok(api.get("/players/house-easy"))["house"], ok(api.get("/players/robo"))["house"]) == (
        True,
        False,
    )


def test_only_a_bot_that_asks_meets_one_and_only_after_a_wait(bot, ada):
    assert after_waiting(ada, 30, house=True) is None
    assert after_waiting(bot, 30) is None
    ok(bot.delete("/queue"))
    assert after_waiting(bot, 0, house=True) is None
    game = after_waiting(bot)  # A renewal keeps the wish.
    ok(bot.act(game, "leave"))
    assert after_waiting(bot, 30) is None  # A new ticket does not.


def test_another_bot_is_waited_for_even_if_it_is_not_yet_within_reach(api, bot):
    ok(bot.act(after_waiting(bot, house=True), "leave"))
    Rating.objects.filter(account=bot.account["id"]).update(rating=500)
    ok(api.account("rival", kind="bot").put("/queue"))
    assert after_waiting(bot, house=True) is None
    assert opponent(bot, after_waiting(bot, 20))["username"] == "rival"


def test_each_plays_at_its_own_level_with_no_limit_and_its_rating_stays(api, bot):
    met = set()
    for _ in range(2 * RATED_GAMES_A_PAIR + 2):
        game = after_waiting(bot, house=True, ruleset="ten_ship")
        met.add((opponent(bot, game)["username"], read(game).computer_level))
        assert ok(bot.act(game, "leave"))["result"]["rated"]
    assert met == {("house-easy", "easy"), ("house-normal", "normal")}
    Staff(api.account(), "Moderator").did("annul", game)
    normal = ok(api.get("/players/house-normal"))["ratings"]["ten_ship"]
    assert (normal["rating"], normal["deviation"]) == (RATINGS["ten_ship"]["normal"], 30)


def test_anyone_can_challenge_one_and_it_plays_many_games_at_once(api, bot, ada):
    games = [player.look(player.create(invite="house-hard")) for player in (ada, bot, api.guest())]
    assert {(game["status"], game["ranked"], game["players"][1]["ready"]) for game in games} == {
        ("placing", False, True)
    }
    ok(ada.act(games[0]["id"], "leave"))
    again = ok(ada.act(games[0]["id"], "rematch"))
    assert (again["status"], again["players"][1]["username"]) == ("placing", "house-hard")


def test_a_name_that_a_user_has_stays_theirs(api):
    user = api.account("House-Easy")
    at_once(tasks.sync_house_bots, tasks.sync_house_bots)
    tasks.sync_house_bots()
    assert (ok(user.get("/me"))["house"], ok(api.get("/players/house-easy-2"))["house"]) == (False, True)
    assert api.get("/players/house-hard-2").status_code == 404
    login = {"username": "house-hard", "password": PASSWORD}
    assert problem(api.post("/tokens", login)) == (401, "invalid_credentials")


def test_the_setting_takes_them_out_of_play_and_puts_them_back(api, bot, ada, settings):
    ok(bot.act(after_waiting(bot, house=True), "leave"))
    settings.HOUSE_BOTS = False
    tasks.sync_house_bots()
    assert after_waiting(bot, house=True) is None
    assert ok(api.get("/leaderboard", kind="bot"))["results"] == []
    assert ada.post("/games", {"invite": "house-easy"}).status_code == 422
    settings.HOUSE_BOTS = True
    tasks.sync_house_bots()
    assert after_waiting(bot)
    assert len(ok(api.get("/leaderboard", kind="bot"))["results"]) == 4


def test_they_are_on_the_leaderboard_before_their_first_game(api, bot):
    listed = ok(api.get("/leaderboard", kind="bot"))["results"]
    assert [(each["rank"], each["username"], each["rating"], each["games"]) for each in listed] == [
        (1, "house-expert", 1815, 0),
        (2, "house-hard", 1800, 0),
        (3, "house-normal", 1640, 0),
        (4, "house-easy", 1500, 0),
    ]


def test_with_the_setting_off_none_is_made(api, settings):
    settings.HOUSE_BOTS = False
    tasks.sync_house_bots()
    assert api.get("/players/house-easy").status_code == 404


def test_staff_cannot_take_one_over(api, bot):
    page = f"/admin/accounts/account/{ok(api.get('/players/house-easy'))['id']}/set_password/"
    form = {"reason": "Why not", "password": PASSWORD, "again": PASSWORD}
    assert Staff(api.account(), superuser=True).client.post(page, form).status_code == 403
