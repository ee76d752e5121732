"""An open page follows what the operator sets."""

import secrets

import pytest
from playwright.sync_api import expect

from tests.browser.audit import assert_accessible
from tests.browser.backstage import set_site
from tests.browser.tab import PHONE
from tests.browser.test_tournaments import tournament_of
from tests.support.players import firing

pytestmark = pytest.mark.xdist_group("browser")

ANNOUNCEMENT = "<b>Restart</b> at noon. " + "W" * 40
POLL_MILLISECONDS = 10_000


@pytest.fixture(autouse=True)
def usual_site_afterwards(service):
    yield
    set_site(service)


def test_a_page_follows_the_announcement_maintenance_guests_and_invitations(
    open_tab, service, pair, tmp_path
):
    player = open_tab(pair[0], **{**PHONE, "viewport": {"width": 360, "height": 560}})
    visitor = open_tab()
    for tab in (player, visitor):
        tab.requests_may_fail = True
        tab.page.clock.install()
    player.go(f"/games/{firing(*pair)}", "Your turn")
    board = player.enemy.bounding_box()
    visitor.go("/sign-up", "Sign up")
    name = f"p{secrets.token_hex(6)}"
    visitor.page.get_by_label("Username").fill(name)

    set_site(service, announcement=ANNOUNCEMENT, maintenance="on", guests="off", sign_ups="invite")
    for tab in (player, visitor):
        tab.page.clock.fast_forward(POLL_MILLISECONDS)
        expect(tab.page.get_by_text(ANNOUNCEMENT).filter(visible=True)).to_be_in_viewport()
    assert player.enemy.bounding_box() == board
    assert player.page.evaluate("document.documentElement.scrollWidth") == 360
    expect(visitor.page.get_by_label("Invitation code")).to_be_visible()
    expect(visitor.page.get_by_label("Username")).to_have_value(name)
    assert_accessible(visitor, tmp_path, "invitation")

    player.go("/new", "Set up a game").button("Start the game").click()
    expect(player.banners).to_contain_text("no game can start")
    expect(player.main.get_by_role("alert")).to_have_text(pair[0].post("/games", {}).json()["detail"])

    set_site(service, guests="off")
    visitor.go("/how-to-play", "How to play")
    visitor.go("/", "Hide your fleet. Find theirs.").button("Play the computer").click()
    visitor.sees("Sign in")
    expect(visitor.main.get_by_text("Playing on this server takes an account.")).to_be_visible()

    set_site(service, guests="off", sign_ups="invite")
    visitor.go("/sign-up?invite=wrong", "Sign up").enter("Sign up", name)
    expect(visitor.main.get_by_role("alert")).to_contain_text("Check the code")
    code = service.manage("invite").stdout.strip()
    visitor.go("/how-to-play", "How to play").go(f"/sign-up?invite={code}", "Sign up").enter("Sign up", name)
    expect(visitor.link(name)).to_be_visible()


def test_closed_sign_ups_are_said_in_place_of_the_form(open_tab, service):
    tab = open_tab().go("/how-to-play", "How to play")
    set_site(service, sign_ups="closed")
    tab.go("/sign-up", "Sign up")
    expect(tab.main).to_contain_text("This server is not taking new accounts just now.")
    expect(tab.button("Sign up")).to_be_hidden()


def test_a_members_site_asks_a_visitor_to_sign_in_on_every_screen_and_leads_back(
    open_tab, service, pair, tmp_path
):
    me, rival = pair
    game, cup = firing(me, rival), tournament_of(me, [], start=False, format="swiss")
    tab = open_tab().go("/leaderboard", "Leaderboard")
    tab.requests_may_fail = True
    set_site(service, sign_ups="invite", guests="off")
    tab.link("Lobby").click()
    tab.sees("Sign in")
    expect(tab.main).to_contain_text("This server is for its members.")
    assert_accessible(tab, tmp_path, "members")
    for path in ("/", "/players", f"/players/{me.username}", f"/games/{game}", "/new", cup):
        tab.go("/how-to-play", "How to play").go(path, "Sign in")
    tab.page.go_back()
    tab.sees("How to play")
    tab.go("/forgot-password", "Forgot your password?").go("/sign-up", "Sign up")
    tab.go("/reset-password?token=x", "Choose a new password")
    tab.go("/confirm-email?token=x", "Confirm your mail address")

    tab.go(cup, "Sign in").page.reload()
    tab.enter("Sign in", me.username)
    tab.sees("Cup")
    with tab.page.expect_download() as saved:
        tab.button("Standings as CSV").click()
    assert saved.value.path().read_text().startswith("rank,username")


def test_a_weak_password_is_refused_on_its_field(open_tab):
    tab = open_tab().go("/sign-up", "Sign up")
    tab.requests_may_fail = True
    tab.enter("Sign up", f"p{secrets.token_hex(6)}", "password")
    expect(tab.main.get_by_role("alert")).to_contain_text("too common")
    expect(tab.page.get_by_label("Password")).to_have_attribute("aria-invalid", "true")
