"""What staff do, as the player sees it."""

import secrets

import pytest
from playwright.sync_api import expect

from tests.browser.audit import assert_accessible
from tests.browser.backstage import staff_script
from tests.browser.tab import PHONE
from tests.games.staff.staff import in_days
from tests.support.players import PASSWORD, firing, ok

pytestmark = pytest.mark.xdist_group("browser")

NOTE = "<b>One</b> moment, `please`"


@pytest.fixture(scope="module")
def script(service, api):
    return staff_script(service, api)


def shows(tab, text):
    expect(tab.page.get_by_text(text).filter(visible=True).first).to_be_visible()


def test_a_pause_and_a_correction_reach_the_open_game(open_tab, script, pair, tmp_path):
    path = f"/games/{firing(*pair)}"
    tab = open_tab(pair[0], **PHONE).go(path, "Your turn")
    ok(script.do(f"{path}/pause", note=NOTE))
    shows(tab, f"Staff have paused this game: {NOTE}")
    assert_accessible(tab, tmp_path, "paused")
    ok(script.do(f"{path}/resume"))
    tab.sees("Your turn")
    ok(script.do(f"{path}/award", winner=1))
    tab.sees("You lost")
    ok(script.do(f"{path}/correct", winner=0))
    tab.sees("You won")
    shows(tab, f"The staff corrected the result. At the time, the win went to {pair[1].username}.")
    assert_accessible(tab, tmp_path, "corrected")


def test_an_added_player_gets_in_sees_their_game_and_is_told_of_a_suspension(
    open_tab, script, pair, tmp_path
):
    name = f"p{secrets.token_hex(6)}"
    link = ok(script.do("/accounts", username=name))["password_link"]
    tab = open_tab(timezone_id="Asia/Tokyo", locale="en-GB").go(
        link.partition("#")[2], "Choose your password"
    )
    tab.page.get_by_label("Password").fill(PASSWORD)
    assert_accessible(tab, tmp_path, "first-password")
    tab.button("Set the password").click()
    tab.sees("Sign in")
    tab.enter("Sign in", name)
    tab.sees("Hide your fleet. Find theirs.")

    starts_at = f"{in_days(1):%Y-%m-%d}T23:00Z"
    [game] = ok(script.do("/games", pairs=[[name, pair[0].username]], starts_at=starts_at))["games"]
    upcoming = tab.page.get_by_role("region", name="Arranged for you")
    expect(upcoming).to_contain_text(f"Against {pair[0].username}")
    expect(upcoming).to_contain_text("08:00")
    assert_accessible(tab, tmp_path, "arranged")
    ok(script.do(f"/arranged-games/{game['id']}/call_off"))
    expect(upcoming).to_be_hidden()

    tab.requests_may_fail = True
    ok(script.do(f"/accounts/{name}/suspend", until="2100-03-08", note=NOTE))
    told = f"This account is suspended until 8 Mar 2100, 09:00. The staff say: {NOTE}"
    shows(tab, told)
    tab.go("/sign-in", "Sign in").enter("Sign in", name)
    expect(tab.page.locator("form")).to_contain_text(told)
    assert_accessible(tab, tmp_path, "suspended")
