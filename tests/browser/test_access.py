"""For people who listen to the page, cannot tell its colours apart, or want it to keep still."""

# ruff: noqa: RUF001 (the page has real apostrophes and signs)

import pytest
from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.tab import DESKTOP, PHONE, drop_out, ranked_game
from tests.support.fleets import FLEETS
from tests.support.players import firing, ok
from tests.support.service import eventually

pytestmark = pytest.mark.xdist_group("browser")


def tour(tab, me, rival):
    """Puts each screen on show in turn, and yields its name."""
    game = ranked_game(me, rival)
    ok(rival.place(game, FLEETS["classic"], ready=True))
    ok(me.place(game, FLEETS["classic"]))
    tab.go(f"/games/{game}", "Place your fleet")
    tab.own_square("A1").dblclick()
    expect(tab.button("Ready")).to_be_disabled()
    yield "placing"

    tab.own_square("J2").click()
    tab.button("Ready").click()
    for mine, theirs in [("A5", "A2"), ("B5", "F8"), ("H8", "C7"), ("C1", "J3")]:
        for _ in range(2):
            seen = eventually(lambda: (now := me.look(game))["turn"] and now, "firing")
            player, square = (me, mine) if seen["turn"]["seat"] == seen["you"] else (rival, theirs)
            ok(player.fire(game, square))
    expect(tab.main.locator("[data-latest]:is([data-square=C1], [data-square=J3])")).to_have_count(2)
    drop_out(rival, game)
    expect(tab.main.locator(".warnings")).to_be_visible()
    yield "firing"
    tab.button("Forfeit").click()
    yield "question"
    tab.button("Keep playing").click()

    ok(rival.act(game, "leave"))
    tab.main.locator(".fair-play summary").click()
    yield "result"
    tab.link("Replay and analysis").click()
    expect(tab.main.locator(".scorecard")).to_have_count(2)
    tab.main.get_by_role("slider").fill("6")
    yield "replay"

    firing(me, rival)
    rival.create(invite=me.username)
    tab.go(f"/games/{me.create(opponent='player', ruleset='ten_ship')}", "Your table is open")
    expect(tab.banners).to_contain_text("challenges you")
    yield "waiting"
    tab.button("Close table").click()
    tab.page.get_by_role("dialog").get_by_role("button", name="Close table").click()
    tab.sees("No contest")
    for path, heading in [
        ("/", "Hide your fleet. Find theirs."),
        ("/new", "Set up a game"),
        ("/lobby", "Lobby"),
        ("/ranked", "Ranked play"),
        ("/leaderboard", "Leaderboard"),
        ("/my-games", "My games"),
        (f"/players/{me.username}", me.username),
        ("/how-to-play", "How to play"),
        ("/sign-in", "You are signed in"),
    ]:
        tab.go(path, heading)
        yield heading

    tab.go("/ranked", "Ranked play").button("Find an opponent").click()
    expect(tab.button("Stop looking")).to_be_visible()
    yield "searching"
    tab.button("Stop looking").click()
    expect(tab.button("Find an opponent")).to_be_visible()

    tab.go(f"/games/{firing(me, rival)}", "Your turn")
    expect(tab.link("Your turn elsewhere")).to_be_visible()
    yield "two games"
    tab.go(f"/players/{me.username}", me.username).button("Sign out").click()
    tab.button("Sign out and risk a forfeit").click()
    tab.sees("Hide your fleet. Find theirs.")
    for path, heading in [("/sign-up", "Sign up"), ("/sign-in", "Sign in")]:
        tab.go(path, heading)
        yield heading


@pytest.mark.parametrize(
    ("device", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")], ids=["wide light", "phone dark"]
)
def test_axe_finds_no_violation_on_any_screen(open_tab, api, device, scheme):
    # The longest names, since they are what would push a page wider than a phone.
    me, rival = (api.account(f"{scheme}{number}".ljust(24, "W")) for number in (1, 2))
    tab = open_tab(me, color_scheme=scheme, **device)
    found = {screen: audit(tab) for screen in tour(tab, me, rival)}
    assert {screen: faults for screen, faults in found.items() if faults} == {}


def test_shots_and_turns_are_announced_and_every_mark_has_a_name_and_a_shape(open_tab, pair):
    me, rival = pair
    game = firing(me, rival, "ten_ship")
    tab = open_tab(me).go(f"/games/{game}", "Your turn")
    for square in ["D5", "A1", "H9"]:
        tab.fire(square)
    for square in ["J5", "B8"]:
        ok(rival.fire(game, square))
    name = rival.username
    expect(tab.announcements.locator("p")).to_have_text(
        [
            "You sank the patrol boat at D5. Your turn.",
            "You hit A1. Your turn.",
            f"You missed at H9. {name}’s turn.",
            f"{name} sank your patrol boat at J5. {name}’s turn.",
            f"{name} missed at B8. Your turn.",
        ]
    )

    names = {
        "D5": "D5, patrol boat, sunk",
        "A1": "A1, hit",
        "H9": "H9, miss, latest shot",
        "B2": "B2, must be empty",
        "J1": "J1",
    }
    shapes = set()
    for square, label in names.items():
        expect(tab.square(square)).to_have_accessible_name(label)
        shapes.add(
            tab.square(square).evaluate(
                """cell => {
                  const { content, inset, clipPath } = getComputedStyle(cell, "::after");
                  return [content, inset, clipPath, getComputedStyle(cell).backgroundImage !== "none"].join();
                }"""
            )
        )
    assert len(shapes) == len(names)


def test_nothing_moves_for_someone_who_asks_for_reduced_motion(open_tab, pair):
    me, rival = pair
    game = firing(me, rival, after_hit="fire_again")
    tab = open_tab(me).go(f"/games/{game}", "Your turn")
    tab.fire("A5")
    tab.fire("B5")
    moving = """() => [...document.querySelectorAll("body *")]
      .flatMap(element => [null, "::before", "::after"].map(part => getComputedStyle(element, part)))
      .filter(style => style.animationName !== "none" || style.transitionDuration !== "0s").length"""
    assert tab.page.evaluate(moving) == 0
    tab.page.emulate_media(reduced_motion="no-preference")
    assert tab.page.evaluate(moving) > 0
