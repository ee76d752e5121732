"""The manual's "Teach a class", step by step."""

import csv
import re
import textwrap

import pytest
from playwright.sync_api import expect

from tests.browser.audit import assert_accessible
from tests.browser.tab import PHONE
from tests.client.examples import ROOT
from tests.support.players import ok

pytestmark = pytest.mark.xdist_group("browser")

PAGE = (ROOT / "docs/organising/teach-a-class.md").read_text()
MARKUP = "<b>Li</b> (.*"
# As a spreadsheet saves it.
LIST = "\ufeff" + textwrap.dedent(re.search(r"```text\n(.*?) *```", PAGE, re.DOTALL)[1]).replace("\n", "\r\n")
NAMES = ["Zoë Muster", "José Ejemplo", "Li Na", "Mary Ann Sample", "مريم مثال", "Max Muster", "Max Muster"]
ZOE, MARYAM = NAMES[0], NAMES[4]
A_USERNAME = re.compile(r"[a-z]+-[a-z]+-\d{6}")


def pick(tab, content):
    tab.page.get_by_label("Or a file").set_input_files(
        {"name": "4b.csv", "mimeType": "text/csv", "buffer": content}
    )


def cards(tab):
    """Each card's name, code and link."""
    return tab.page.locator(".sign-in-cards li").evaluate_all(
        """all => all.map(li => [
          li.querySelector("strong").textContent, li.querySelector("code").textContent, li.dataset.link,
        ])"""
    )


def press(tab, name):
    """What the manual says to press."""
    assert f"**{name}**" in PAGE
    tab.button(name).or_(tab.link(name)).click()


def make_cards(teacher, folder):
    teacher.go("/", re.compile("Hide your fleet"))
    press(teacher, "Clubs")
    teacher.page.get_by_label("Name", exact=True).fill("Class 4b")
    press(teacher, "Make the club")
    press(teacher, "Add members")
    pick(teacher, "Zoë\r\n".encode("cp1252"))
    expect(teacher.main.get_by_role("status")).to_contain_text("not in UTF-8")
    understood = teacher.page.locator(".understood label:has(:checked) bdi")
    pick(teacher, f"\ufeffName\r\n{MARKUP}".encode("utf-16-le"))
    expect(understood).to_have_text([MARKUP])
    pick(teacher, LIST.encode())
    expect(understood).to_have_text(NAMES)
    assert_accessible(teacher, folder, "names")
    press(teacher, "Make 7 accounts")
    teacher.sees("7 cards")
    printed = cards(teacher)
    assert [name for name, *_ in printed] == NAMES
    teacher.page.pdf(path=folder / "cards.pdf")
    press(teacher, "Done")
    teacher.sees("Class 4b")
    return printed


def sign_in_after_losing_a_card(teacher, pupil, lost_code, folder):
    teacher.button(f"Manage {MARYAM}").click()
    press(teacher, "New card")
    teacher.button("Make a new card").click()
    teacher.sees("1 card")
    [(_, code, _)] = cards(teacher)
    teacher.button("Done").click()
    teacher.button("Leave").click()
    pupil.go("/card", "Sign in with your card").requests_may_fail = True
    for typed in (lost_code, code.lower().replace("-", " ")):
        pupil.page.get_by_label("The code on your card").fill(typed)
        pupil.button("Sign in").click()
        if typed == lost_code:
            expect(pupil.main.get_by_role("alert")).to_contain_text("not right")
            assert_accessible(pupil, folder, "code")
    pupil.sees(f"Ahoy, {MARYAM}")


def shows_names_alone(tab, *names):
    for name in names:
        expect(tab.main).to_contain_text(name)
    assert A_USERNAME.findall(tab.main.inner_text()) == []


def test_from_a_class_list_to_a_finished_tournament(api, open_tab, tmp_path):
    teacher, zoe, maryam = open_tab(api.account()), open_tab(**PHONE), open_tab()
    printed = make_cards(teacher, tmp_path)
    zoe.page.goto(printed[0][2])
    zoe.sees(f"Ahoy, {ZOE}")
    sign_in_after_losing_a_card(teacher, maryam, printed[4][1], tmp_path)
    teacher.button("Manage Li Na").click()
    teacher.button("Rename").click()
    teacher.page.get_by_label("Name", exact=True).fill(MARKUP)
    teacher.button("Rename").click()
    expect(teacher.link(MARKUP)).to_be_visible()
    assert_accessible(teacher, tmp_path, "club")

    press(teacher, "New tournament")
    teacher.page.get_by_label("Name", exact=True).fill("Friday cup")
    teacher.button("Create the tournament").click()
    press(teacher, "Enter members")
    expect(teacher.page.get_by_role("checkbox")).to_have_count(len(NAMES))
    for box in teacher.page.get_by_role("checkbox", name=re.compile("José|Li|Mary|Max")).all():
        box.uncheck()
    assert_accessible(teacher, tmp_path, "enter")
    teacher.button("Enter them").click()
    expect(zoe.link("Friday cup")).to_be_visible()
    assert_accessible(zoe, tmp_path, "home")
    teacher.button("Start").click()
    teacher.button("Start now").click()
    expect(zoe.main).to_contain_text(f"Your game against {MARYAM}")
    for pupil in (zoe, maryam):
        pupil.button("Ready").click()  # The home page leads them to it.
    expect(maryam.enemy).to_be_visible()
    ok(maryam.player(api).act(maryam.game, "leave"))

    expect(teacher.main.get_by_role("heading", name=f"{ZOE} won")).to_be_visible()
    shows_names_alone(teacher, ZOE, MARYAM)
    with teacher.page.expect_download() as download:
        teacher.button("Standings as CSV").click()
    sheet = download.value.path().read_text("utf-8-sig")
    assert [row["name"] for row in csv.DictReader(sheet.splitlines())] == [ZOE, MARYAM]
    path = teacher.page.evaluate("location.hash.slice(1)")
    for page, heading in [("desk", re.compile("desk")), ("projector", "Friday cup")]:
        teacher.go(f"{path}/{page}", heading)
        shows_names_alone(teacher, ZOE, MARYAM)
    assert_accessible(teacher, tmp_path, "projector")

    press(zoe, "Sign out")
    zoe.sees("Sign in with your card")
    assert zoe.page.evaluate("[localStorage.length, sessionStorage.length]") == [0, 0]
    visited = zoe.page.context.new_cdp_session(zoe.page).send("Page.getNavigationHistory")["entries"]
    assert [entry["url"] for entry in visited if "#/card" in entry["url"]] != []
    assert [entry["url"] for entry in visited if printed[0][1] in entry["url"]] == []

    # As when the projector's picture is scanned before the card.
    zoe.requests_may_fail = True
    zoe.go(path, "Run aground")
    zoe.main.get_by_role("link", name="Sign in").click()
    expect(zoe.link("Sign in with your card")).to_be_visible()
