"""Every gesture, from the known fleets: all across, with the classic ships at A1 to A5."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.tab import PHONE, centre, drag_by_touch
from tests.support.fleets import FLEETS
from tests.support.players import ok
from tests.support.service import eventually

pytestmark = pytest.mark.xdist_group("browser")


class Placer:
    def __init__(self, tab, player, ruleset):
        self.tab, self.player = tab, player
        self.game = player.create(ruleset=ruleset)
        ok(player.place(self.game, FLEETS[ruleset]))
        self.note = tab.main.get_by_role("status")
        tab.go("/how-to-play", "How to play").go(f"/games/{self.game}", "Place your fleet")

    def click(self, *squares):
        for square in squares:
            self.tab.own_square(square).click()

    def entry(self, name):
        return self.tab.main.locator(".dock button", has_text=name).first

    def drag(self, start, end, *keys):
        """`keys` are pressed just before the drop."""
        mouse = self.tab.page.mouse
        mouse.move(**centre(self.tab.own_square(start)))
        mouse.down()
        mouse.move(**(centre(self.tab.own_square(end)) if isinstance(end, str) else end), steps=3)
        for key in keys:
            self.tab.page.keyboard.press(key)
        mouse.up()

    def shows(self, name, squares):
        cells = self.tab.own.locator(f"[aria-label*={name}]")
        expect(cells).to_have_count(len(squares.split()))
        for square in squares.split():
            expect(self.tab.own_square(square)).to_have_attribute("aria-label", re.compile(name))

    def saved(self):
        return {ship["name"]: ship["squares"] for ship in self.player.look(self.game)["players"][0]["fleet"]}

    def has(self, name, squares):
        """On the board, and on the server."""
        self.shows(name, squares)
        eventually(lambda: self.saved()[name] == squares.split(), f"the {name} to be saved on {squares}")


@pytest.fixture(scope="module")
def desk(tabs, api):
    player = api.guest()
    with tabs(player) as tab:
        yield tab, player


def seated(tab, player, ruleset):
    placer = Placer(tab, player, ruleset)
    yield placer
    tab.page.unroute_all()
    ok(player.act(placer.game, "leave"))
    tab.assert_quiet()


@pytest.fixture
def classic(desk):
    yield from seated(*desk, "classic")


@pytest.fixture
def over_http(open_tab, api):
    player = api.guest()
    yield from seated(open_tab(player).without_socket(), player, "classic")


@pytest.fixture
def ten_ship(desk):
    yield from seated(*desk, "ten_ship")


def test_clicking_a_ship_and_then_a_square_moves_its_start_there(classic):
    classic.click("C1", "D8")
    classic.has("carrier", "D8 E8 F8 G8 H8")


def test_a_ship_can_be_picked_from_the_fleet_list(classic):
    classic.entry("Destroyer").click()
    expect(classic.entry("Destroyer")).to_have_attribute("aria-pressed", "true")
    classic.click("H2")
    classic.has("destroyer", "H2 I2")


def test_a_ship_dragged_by_mouse_keeps_the_square_that_was_held_under_the_pointer(classic):
    classic.drag("C1", "G9")
    classic.has("carrier", "E9 F9 G9 H9 I9")
    classic.click("E9")
    classic.has("carrier", "E6 E7 E8 E9 E10")


def test_a_finger_drags_taps_and_turns(open_tab, api):
    player = api.guest()
    phone = Placer(open_tab(player, **PHONE), player, "classic")
    drag_by_touch(phone.tab, "B3", "G7")
    phone.has("cruiser", "F7 G7 H7")
    phone.tab.own_square("F7").tap()
    phone.has("cruiser", "F7 F8 F9")
    phone.tab.own_square("J1").tap()
    phone.has("cruiser", "J1 J2 J3")


@pytest.mark.parametrize(
    "turn",
    [
        pytest.param(lambda placer: placer.click("B5"), id="clicking it again"),
        pytest.param(lambda placer: placer.entry("Destroyer").click(), id="picking it from the list again"),
        pytest.param(lambda placer: placer.tab.button("Rotate").click(), id="Rotate"),
        pytest.param(lambda placer: placer.tab.page.keyboard.press("r"), id="R"),
    ],
)
def test_a_selected_ship_turns_around_its_start(classic, turn):
    classic.click("B5")
    turn(classic)
    classic.has("destroyer", "A5 A6")


def test_the_keyboard_selects_moves_slides_and_lets_go(classic):
    classic.tab.own_square("A5").focus()
    for key in ["Enter", "ArrowDown", "ArrowDown", "ArrowRight", "Space"]:
        classic.tab.page.keyboard.press(key)
    classic.has("destroyer", "B7 C7")
    for key in ["Shift+ArrowRight", "Escape", "r"]:
        classic.tab.page.keyboard.press(key)
    expect(classic.note).to_have_text("Select a ship first.")
    classic.has("destroyer", "C7 D7")


def test_a_click_on_another_of_its_squares_slides_a_ship_along(classic):
    classic.click("A1", "B1")
    classic.has("carrier", "B1 C1 D1 E1 F1")
    classic.click("A1")
    classic.has("carrier", "A1 B1 C1 D1 E1")


def test_a_double_click_moves_a_ship_and_does_not_turn_it_too(classic):
    classic.click("A5")
    classic.tab.own_square("F7").dblclick()
    classic.has("destroyer", "F7 G7")


def test_esc_calls_off_a_drag(classic):
    classic.drag("C1", "G9", "Escape")
    classic.has("carrier", "A1 B1 C1 D1 E1")
    expect(classic.entry("Carrier")).to_have_attribute("aria-pressed", "true")
    classic.click("D8")
    classic.has("carrier", "D8 E8 F8 G8 H8")


def test_r_turns_a_dragged_ship_around_the_pointer(classic):
    classic.drag("C1", "H6", "r", "Shift+ArrowLeft")
    classic.has("carrier", "H4 H5 H6 H7 H8")


def test_r_is_found_on_any_keyboard_layout(classic):
    def press(key, code):
        classic.tab.own_square("A5").dispatch_event("keydown", {"key": key, "code": code})

    classic.click("A5")
    press("\N{CYRILLIC SMALL LETTER KA}", "KeyR")
    classic.has("destroyer", "A5 A6")
    # Dvorak has P where others have R.
    press("p", "KeyR")
    press("r", "KeyO")
    classic.has("destroyer", "A5 B5")


def test_a_held_key_saves_only_a_few_layouts_and_the_last_of_them(over_http):
    classic, saves = over_http, []
    classic.tab.page.route("**/fleet", lambda route: saves.append(route) or route.fallback())
    classic.click("A5")
    classic.tab.own_square("A5").evaluate("""square => {
      const keys = [...Array(20).fill(["ArrowRight", "ArrowLeft"]).flat(), "ArrowDown"];
      for (const key of keys) {
        square.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey: true, bubbles: true }));
      }
    }""")
    classic.tab.until(lambda: classic.saved()["destroyer"] == ["A6", "B6"], "the last layout")
    assert len(saves) <= 2


def test_ready_after_a_shuffle_with_no_connection_fixes_the_layout_that_is_in_view(classic):
    tab, in_view = classic.tab, classic.saved()
    tab.requests_may_fail = True
    tab.page.context.set_offline(True)
    tab.button("Shuffle").click()
    expect(tab.banners).to_contain_text("The connection is lost.")
    tab.button("Ready").click()
    tab.page.context.set_offline(False)
    tab.sees(re.compile("turn"))
    assert classic.saved() == in_view
    for name, squares in in_view.items():
        classic.shows(name, " ".join(squares))


def test_ships_keep_still_while_a_slow_ready_is_on_its_way(over_http):
    classic, tab = over_http, over_http.tab
    held = tab.hold("**/fleet")
    tab.button("Ready").click()
    tab.until(lambda: held, "the fleet")
    classic.click("A5", "H9")
    classic.drag("A4", "F7")
    classic.shows("destroyer", "A5 B5")
    classic.shows("submarine", "A4 B4 C4")
    held[0].fallback()
    tab.sees(re.compile("turn"))


def test_shuffle_shows_the_servers_new_layout(classic):
    before = classic.saved()
    classic.tab.button("Shuffle").click()
    expect(classic.note).to_have_text("The fleet has a new layout.")
    assert classic.saved() != before
    for name, squares in classic.saved().items():
        classic.shows(name, " ".join(squares))


def test_a_layout_outlasts_a_reload_and_ready_fixes_it(classic):
    classic.click("A5", "I10")
    classic.has("destroyer", "I10 J10")
    classic.tab.page.reload()
    classic.shows("destroyer", "I10 J10")
    classic.tab.button("Ready").click()
    classic.tab.sees(re.compile("turn"))
    classic.has("destroyer", "I10 J10")


def test_classic_ships_may_overlap_but_are_marked_and_ready_waits(classic):
    tab = classic.tab
    classic.click("A1", "A1")
    assert tab.marked(tab.own, "overlap") == {"A2", "A3", "A4", "A5"}
    expect(classic.entry("Cruiser")).to_contain_text("overlaps")
    expect(tab.button("Ready")).to_be_disabled()
    classic.click("J1")
    assert tab.marked(tab.own, "overlap") == set()
    expect(tab.button("Ready")).to_be_enabled()
    classic.has("carrier", "J1 J2 J3 J4 J5")


@pytest.mark.parametrize(
    ("gesture", "why"),
    [
        (lambda placer: placer.click("A1", "C6"), "move there: it would touch the submarine at A5"),
        (lambda placer: placer.click("A1", "C5"), "move there: it would overlap the patrol boat at D5"),
        (lambda placer: placer.drag("A1", "A2"), "move there: it would touch the battleship at A3"),
        (lambda placer: placer.click("A1", "A1"), "turn here: it would overlap the battleship at A3"),
    ],
    ids=["a move to a corner", "a move on top", "a drag alongside", "a turn"],
)
def test_in_ten_ship_a_clash_leaves_the_ship_in_place_and_says_why(ten_ship, gesture, why):
    gesture(ten_ship)
    expect(ten_ship.note).to_have_text(f"The carrier cannot {why}.")
    ten_ship.has("carrier", "A1 B1 C1 D1")
    expect(ten_ship.tab.button("Ready")).to_be_enabled()


def test_a_classic_ship_never_leaves_the_board(classic):
    classic.click("A1", "J9")
    classic.has("carrier", "F9 G9 H9 I9 J9")
    expect(classic.note).to_contain_text("to stay on the board")
    classic.click("F9")
    classic.has("carrier", "F6 F7 F8 F9 F10")
    classic.drag("F8", {"x": 1200, "y": 5})
    classic.has("carrier", "J1 J2 J3 J4 J5")


def test_a_ten_ship_ship_never_leaves_the_board(ten_ship):
    ten_ship.click("A1", "J10")
    ten_ship.has("carrier", "G10 H10 I10 J10")
    ten_ship.click("G10")
    ten_ship.has("carrier", "G7 G8 G9 G10")
