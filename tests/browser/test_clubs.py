"""The manual's "Teach a class", step by step."""

import pytest
from playwright.sync_api import expect

from tests.browser.audit import assert_accessible
from tests.browser.tab import PHONE

pytestmark = pytest.mark.xdist_group("browser")

MARKUP = "<b>Li</b> (.*"
LIST = f"\ufeffKlasse 4b;\r\n;\r\nVorname;Nachname\r\nZoë;Muster\r\n;\r\nمريم;مثال\r\n{MARKUP};\r\n"
NAMES = ["Zoë Muster", "مريم مثال", MARKUP]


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


def test_from_a_class_list_to_a_finished_tournament(api, open_tab, tmp_path):
    teacher = open_tab(api.account()).go("/clubs", "Clubs")
    teacher.page.get_by_label("Name", exact=True).fill("Class 4b")
    assert_accessible(teacher, tmp_path, "clubs")
    teacher.button("Make the club").click()
    teacher.link("Add members").click()
    pick(teacher, "Zoë\r\n".encode("cp1252"))
    expect(teacher.main.get_by_role("status")).to_contain_text("not in UTF-8")
    pick(teacher, LIST.encode("utf-16-le"))
    expect(teacher.page.locator(".understood label:has(:checked) bdi")).to_have_text(NAMES)
    assert_accessible(teacher, tmp_path, "names")
    teacher.button("Make 3 accounts").click()
    teacher.sees("3 cards")
    (_, _, zoes_link), (_, lost_code, _), _ = printed = cards(teacher)
    assert [name for name, *_ in printed] == NAMES
    assert_accessible(teacher, tmp_path, "cards")
    teacher.page.pdf(path=tmp_path / "cards.pdf")
    teacher.button("Done").click()
    teacher.sees("Class 4b")

    zoe = open_tab(**PHONE)
    zoe.page.goto(zoes_link)
    zoe.sees("Ahoy, Zoë Muster")

    teacher.button(f"Manage {NAMES[1]}").click()
    assert_accessible(teacher, tmp_path, "manage")
    teacher.button("New card").click()
    teacher.button("Make a new card").click()
    teacher.sees("1 card")
    [(_, code, _)] = cards(teacher)
    teacher.button("Done").click()
    teacher.button("Leave").click()
    teacher.sees("Class 4b")
    maryam = open_tab().go("/sign-in", "Sign in")
    maryam.requests_may_fail = True
    maryam.link("Sign in with your card").click()
    for typed in (lost_code, code.lower().replace("-", " ")):
        maryam.page.get_by_label("The code on your card").fill(typed)
        maryam.button("Sign in").click()
        if typed == lost_code:
            expect(maryam.main.get_by_role("alert")).to_contain_text("not right")
            assert_accessible(maryam, tmp_path, "code")
    maryam.sees(f"Ahoy, {NAMES[1]}")

    zoe.link("Challenge a clubmate").click()
    zoe.page.get_by_label("Who").select_option(label=NAMES[1])
    zoe.button("Send the challenge").click()
    maryam.button("Accept").click()
    maryam.button("Ready").click()
    zoe.go("/", "Ahoy, Zoë Muster")
    assert_accessible(zoe, tmp_path, "home")
    teacher.page.reload()
    teacher.sees("Class 4b")
    assert_accessible(teacher, tmp_path, "club")

    zoe.button("Sign out").click()
    zoe.button("Sign out and risk a forfeit").click()
    zoe.sees("Sign in with your card")
    assert zoe.page.evaluate("[localStorage.length, sessionStorage.length]") == [0, 0]
