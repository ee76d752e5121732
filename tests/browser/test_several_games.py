"""Nothing is given up unasked: not a game for another, not a rating to a closed tab, not an account."""

# ruff: noqa: RUF001 (the page has real apostrophes and signs)

import secrets

import pytest
from playwright.sync_api import expect

from tests.browser.tab import PHONE
from tests.support.players import firing, ok
from tests.support.service import eventually

pytestmark = pytest.mark.xdist_group("browser")

HOME = "Hide your fleet. Find theirs."


def undisturbed(api, game):
    """It is live, and nobody has been away from it."""
    return not {event["type"] for event in api.events(game)} & {"player_away", "game_ended"}


def test_a_mistyped_challenge_is_an_error_and_the_live_game_goes_on(open_tab, api, pair):
    game = firing(*pair)
    tab = open_tab(pair[0]).go(f"/games/{game}", "Your turn").go("/new?invite=nobody-at-all", "Set up a game")
    tab.requests_may_fail = True
    tab.button("Send the challenge").click()
    expect(tab.main.get_by_role("alert")).to_have_text("There is no player of that name who can play.")
    assert undisturbed(api, game)


def test_a_table_that_has_just_filled_is_an_error_and_the_live_game_goes_on(open_tab, api, pair):
    me, rival = pair
    game, table = firing(me, rival), rival.create(opponent="player")
    tab = open_tab(me).go(f"/games/{game}", "Your turn").go(f"/games/{table}", "A seat is free")
    tab.requests_may_fail = True
    held = tab.hold("**/join")
    tab.button("Join this game").click()
    tab.until(lambda: held, "the request to join")
    ok(api.guest().act(table, "join"))
    held[0].fallback()
    expect(tab.toast).to_contain_text("seat")
    assert undisturbed(api, game)


def test_starting_a_game_ends_no_other_and_those_that_wait_for_you_come_first(open_tab, api, pair):
    me, rival = pair
    mine, theirs = firing(me, rival), firing(rival, me)
    tab = open_tab(me).go(f"/games/{mine}", "Your turn").go(f"/games/{theirs}", f"{rival.username}’s turn")
    tab.go("/", HOME).button("Play the computer").click()
    tab.sees("Place your fleet")
    newest = tab.game
    tab.go("/", HOME)
    # The shot is due before the fleet is.
    rows = tab.main.locator(".games li")
    expect(rows).to_contain_text(["Your turn", "Place your fleet", rival.username])
    links = tab.link("Resume").evaluate_all("links => links.map(link => link.hash)")
    assert links == [f"#/games/{game}" for game in (mine, newest, theirs)]
    assert all(undisturbed(api, game) for game in (mine, newest, theirs))

    tab.page.reload()
    tab.sees(HOME)
    for game in (mine, newest, theirs):
        eventually(lambda game=game: not any(p["away_until"] for p in api.look(game)["players"]), "presence")
    ok(rival.fire(theirs, "J10"))
    expect(rows).to_contain_text(["Your turn", "Your turn", "Place your fleet"])


def test_rematch_opens_the_rematch_that_has_begun(open_tab, api, pair):
    me, rival = pair
    first = firing(me, rival)
    ok(rival.act(first, "leave"))
    second = [ok(one.act(first, "rematch"))["id"] for one in pair][-1]
    tab = open_tab(me).go(f"/games/{second}", "Place your fleet").go(f"/games/{first}", "You won")
    tab.button("Rematch").click()
    tab.sees("Place your fleet")
    assert tab.game == second
    assert undisturbed(api, second)


def test_rematch_makes_a_new_offer_when_the_rematches_have_been_played(open_tab, api, pair):
    me, rival = pair
    first = last = firing(me, rival)
    for _ in range(2):
        ok(rival.act(last, "leave"))
        last = [ok(one.act(last, "rematch"))["id"] for one in pair][-1]
    ok(rival.act(last, "leave"))
    tab = open_tab(me).go(f"/games/{first}", "You won")
    tab.button("Rematch").click()
    tab.sees("Rematch offered")
    assert api.look(tab.game)["rematch_of"] == last


def search(tab):
    tab.go("/ranked", "Ranked play")
    with tab.page.expect_request("**/queue?wait=*"):
        tab.button("Find an opponent").click()


@pytest.mark.parametrize(
    "leave", [lambda page: page.close(), lambda page: page.goto("about:blank")], ids=["closed", "left"]
)
def test_a_page_that_goes_withdraws_its_ticket(open_tab, api, leave):
    me = api.account()
    tab = open_tab(me)
    search(tab)
    leave(tab.page)
    # Asking renews a ticket, so this one cannot merely lapse.
    try:
        eventually(lambda: ok(me.get("/queue"))["status"] == "idle", "the ticket to be withdrawn", seconds=15)
    finally:
        ok(me.delete("/queue"))


def test_a_search_that_is_stopped_in_one_tab_is_not_taken_up_by_another(open_tab, api):
    me = api.account()
    first = open_tab(me)
    search(first)
    second = first.another()
    with second.page.expect_request("**/queue?wait=*"):
        second.go("/ranked", "Ranked play")
    second.button("Stop looking").click()
    expect(first.button("Find an opponent")).to_be_visible()
    assert ok(me.get("/queue"))["status"] == "idle"


def test_a_game_that_starts_elsewhere_is_told_of_on_any_screen_and_in_a_hidden_tab(open_tab, pair):
    me, rival = pair
    game = me.create(opponent="player")
    tab = open_tab(me).go("/leaderboard", "Leaderboard")
    tab.hide()
    ok(rival.act(game, "join"))
    expect(tab.page).to_have_title("● Place your fleet · Sea Battle")
    expect(tab.banners).to_contain_text("Your game has begun.")
    tab.link("Go to the game").click()
    tab.sees("Place your fleet")
    assert tab.game == game


def test_a_game_that_starts_during_another_is_told_of_without_moving_the_board(open_tab, api, pair):
    me, rival = pair
    game = firing(me, rival)
    tab = open_tab(me, **PHONE).go(f"/games/{game}", "Your turn")
    place = tab.enemy.bounding_box()
    other = me.create(opponent="player")
    ok(rival.act(other, "join"))
    notice = tab.link("Another game began")
    expect(notice).to_be_in_viewport(ratio=1)
    assert tab.enemy.bounding_box() == place
    notice.tap()
    tab.sees("Place your fleet")
    expect(tab.link("Your turn elsewhere")).to_have_attribute("href", f"#/games/{game}")
    assert undisturbed(api, game)


def test_going_back_to_a_form_while_signed_in_says_who_you_are(open_tab):
    name = f"p{secrets.token_hex(6)}"
    tab = open_tab().go("/sign-up", "Sign up")
    tab.enter("Sign up", name)
    tab.sees(HOME)
    tab.page.go_back()
    tab.sees("You are signed in")
    expect(tab.main).to_contain_text(f"You are {name}.")
    expect(tab.main.locator("form")).to_have_count(0)
    tab.go("/sign-in?next=/lobby", "You are signed in").link("Carry on").click()
    tab.sees("Lobby")


def test_signing_out_warns_of_timed_games_and_ends_none(open_tab, api, pair):
    me, rival = pair
    game = firing(me, rival)
    tab = open_tab(me).go(f"/players/{me.username}", me.username)
    tab.button("Sign out").click()
    expect(tab.page.get_by_role("dialog")).to_contain_text("1 timed game")
    tab.button("Sign out and risk a forfeit").click()
    expect(tab.link("Sign in")).to_be_visible()
    assert api.look(game)["status"] == "firing"


@pytest.mark.parametrize(
    ("visibility", "heading"), [("private", "Run aground"), ("public", "A seat is free")]
)
def test_a_challenges_link_offers_to_sign_in_and_leads_back(open_tab, pair, visibility, heading):
    me, rival = pair
    game = rival.create(invite=me.username, visibility=visibility)
    tab = open_tab()
    tab.requests_may_fail = True
    tab.go(f"/games/{game}", heading).main.get_by_role("link", name="Sign in").click()
    tab.enter("Sign in", me.username)
    tab.button("Accept").click()
    tab.sees("Place your fleet")
    assert tab.game == game
