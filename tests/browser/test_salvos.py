"""Turns of several shots: marked and fired together, one by one, and from a plan."""

import re
from collections.abc import Callable

import pytest
from playwright.sync_api import Route, expect

from tests.browser.audit import audit
from tests.browser.tab import PHONE, Tab, table
from tests.support.fleets import FLEETS, OCCUPIED, OPEN_WATER
from tests.support.players import Player, firing, ok
from tests.support.sandbox import SandboxApi

pytestmark = pytest.mark.xdist_group("browser")

Pair = tuple[Player, Player]

# Notes each count of shots that the status shows, however briefly.
WATCH_THE_COUNT = """() => {
  window.counts = [];
  const note = changes => counts.push(...changes.flatMap(one => [...one.addedNodes].map(text => text.data)));
  new MutationObserver(note).observe(document.querySelector(".shots-left"), { childList: true });
}"""


def mark(tab: Tab, *squares: str) -> None:
    for square in squares:
        tab.square(square).click()


def test_salvo_is_played_out_on_a_phone_through_a_refusal_a_reload_and_a_lost_reply(
    open_tab: Callable[..., Tab], pair: Pair
) -> None:
    me, rival = pair
    game = firing(me, rival, "salvo")
    tab = open_tab(me, **PHONE).without_socket().go(f"/games/{game}", "Your turn")
    tab.requests_may_fail = True
    fire, marks = tab.button("Fire salvo"), tab.enemy.locator("[data-marked]")
    for square in ("A5", "J10", "B5", "A1", "B1", "J10"):
        tab.square(square).tap()
    expect(tab.main).to_contain_text("4 of 5 marked.")
    expect(fire).to_be_disabled()
    for square in ("J9", "J8"):
        tab.square(square).tap()
    expect(tab.toast).to_have_text("All 5 squares are marked. Fire, or unmark one first.")
    expect(tab.square("J9")).to_have_accessible_name("J9, marked")
    expect(fire).to_be_in_viewport(ratio=1)
    assert audit(tab) == []

    refusal = {"code": "invalid", "detail": "Not now."}
    tab.page.route("**/salvos", lambda route: route.fulfill(status=422, json=refusal), times=1)
    fire.tap()
    expect(tab.toast).to_have_text("Not now.")
    expect(marks).to_have_count(5)
    tab.page.reload()
    expect(marks).to_have_count(5)

    def lose_the_reply(route: Route) -> None:
        route.fetch()
        route.abort()

    tab.page.evaluate(WATCH_THE_COUNT)
    tab.page.route("**/salvos", lose_the_reply, times=1)
    with tab.page.expect_response("**/salvos") as repeat:
        fire.tap()
    assert repeat.value.status == 200
    expect(tab.announcements).to_contain_text(
        "You hit A5, A1 and B1, sank the destroyer at B5, and missed at J9."
    )
    ok(rival.salvo(game, OPEN_WATER[:4]))
    tab.sees("Your turn")
    expect(tab.own.locator("[data-latest]")).to_have_count(4)
    assert set(tab.page.evaluate("counts")) == {"5 shots", "4 shots"}, "A salvo was shown half fired."

    left, misses = OCCUPIED["classic"][2:-2], OPEN_WATER[4:]
    for salvo in (left[:5], left[5:10], [*left[10:], "J1", "J2"]):
        expect(tab.enemy).to_have_attribute("data-armed", "")
        for square in salvo:
            tab.square(square).tap()
        fire.tap()
        expect(tab.square(salvo[-1])).to_have_attribute("data-mark", re.compile("."))
        if turn := rival.look(game)["turn"]:
            ok(rival.salvo(game, [misses.pop() for _ in range(turn["shots"])]))
    tab.sees("You won")
    expect(tab.main).to_contain_text("You sank the whole fleet in 20 shots.")
    expect(tab.main.locator(".fair-play summary")).to_contain_text("✓")

    tab.link("Replay and analysis").tap()
    tab.button("Next shot").tap()
    expect(tab.main.get_by_role("status")).to_contain_text("number 1 in a salvo of 5. You hit A5.")
    expect(tab.main.locator("[data-marked]")).to_have_count(4)


def test_shots_one_by_one_are_counted_and_hits_keep_their_names(
    open_tab: Callable[..., Tab], sandbox: SandboxApi, sandbox_pair: Pair
) -> None:
    me, rival = sandbox_pair
    game = table(me, rival, {"shots": 4, "hits_name_ship": True}, FLEETS["classic"])
    tab = open_tab(me, at=sandbox).go(f"/games/{game}", "Your turn")
    tab.fire("A3")
    expect(tab.announcements).to_contain_text("You hit the cruiser at A3. Your turn: 3 shots left.")
    tab.fire("A4")
    tab.page.reload()
    expect(tab.main.locator(".status")).to_contain_text("2 shots left")
    expect(tab.square("A4")).to_have_accessible_name("A4, submarine, hit, latest shot")
    expect(tab.main).to_contain_text("Hit and still afloat: the cruiser at A3; the submarine at A4.")
    sandbox.run_out(game)
    expect(tab.main.locator(".warnings")).to_contain_text("so 2 automatic shots were fired.")

    ok(rival.act(game, "leave"))
    expect(tab.main.locator(".fair-play summary")).to_contain_text("✓")

    def misname(route: Route) -> None:
        route.fulfill(body=route.fetch().text().replace('"ship_name":"cruiser"', '"ship_name":"carrier"'))

    tab.page.route(f"**/games/{game}/events?*", misname)
    tab.page.reload()
    expect(tab.main.locator(".fair-play summary")).to_contain_text("does not fit the answers")


def test_a_plan_fires_whole_salvos_and_is_dropped_when_too_short(
    open_tab: Callable[..., Tab], pair: Pair
) -> None:
    me, rival = pair
    game = table(me, rival, {"shots": 2, "together": True}, FLEETS["classic"], timer="daily")
    tab = open_tab(me).go(f"/games/{game}", "Your turn")
    mark(tab, "A10")
    tab.button("Plan shots").click()
    tab.button("Fire plan").click()
    expect(tab.toast).to_contain_text("Mark 1 more square first")
    mark(tab, "B10", "C10", "D10", "E10")
    tab.button("Fire plan").click()
    expect(tab.main).to_contain_text("3 shots planned. Your next salvo takes 2 squares.")
    ok(rival.salvo(game, ["J9", "J10"]))
    expect(tab.main).to_contain_text("a plan with too few is dropped.")
    ok(rival.salvo(game, ["I9", "I10"]))
    expect(tab.main).to_contain_text("0 of 2 marked.")
    expect(tab.enemy.locator("[data-plan]")).to_have_count(0)
    assert me.look(game)["plan"] == []

    tab.page.reload()
    expect(tab.main.locator(".recap p")).to_have_text(
        ["You missed at C10 and D10.", f"{rival.username} missed 4 times."]
    )


def test_an_analysis_says_when_it_is_an_estimate(open_tab: Callable[..., Tab], pair: Pair) -> None:
    me, rival = pair
    game = table(me, rival, {"board": {"columns": 20, "rows": 20}, "ships": [{"length": 4, "count": 12}]})
    for player in pair:
        ok(player.act(game, "ready"))
    ok(me.fire(game, "K10"))
    ok(rival.act(game, "leave"))
    tab = open_tab(me).go(f"/games/{game}/replay", "Replay")
    tab.button("Next shot").click()
    expect(tab.main.get_by_role("status")).to_contain_text("Its chance to hit was an estimated")
    expect(tab.main).to_contain_text("These figures are estimates.")
