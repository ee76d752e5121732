import re

from games.staff.admin import bulk
from tests.games.staff.staff import ACCOUNTS, GAMES, Staff, deeds, text_of
from tests.support.players import firing, ok, problem


def choose(staff, path, action, ids, **more):
    return staff.client.post(path, {"action": action, "index": 0, "_selected_action": ids, **more})


def confirm(staff, path, page, **fields):
    hidden = dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page.text))
    return staff.client.post(path, {**hidden, "reason": "A wave", **fields}, follow=True)


def test_one_confirmation_says_what_happens_to_each_and_counts_once(mod, root, ada, bob, eve):
    game = firing(ada, bob)
    mod.did("suspend", eve)
    page = choose(mod, ACCOUNTS, "suspend", [each.account["id"] for each in (ada, eve, root.player)])
    rows = text_of(page.text, "rows")
    assert "This changes 1 of the 3 below" in page.text
    for said in (
        "ada It loses 1 live game",
        "eve Nothing. It is so already",
        "root Nothing. Only a superuser",
    ):
        assert said in rows
    assert confirm(mod, ACCOUNTS, page, reason="").status_code == 422
    ok(ada.get("/me"))

    assert "done for 1 of 1" in confirm(mod, ACCOUNTS, page, note="Spam.").text
    assert "Spam." in ada.get("/me").json()["detail"]
    assert bob.look(game)["result"]["winner"] == 1
    mod.did("restore", ada)
    assert "counts once" in confirm(mod, ACCOUNTS, page).text
    assert deeds() == ["suspend", "suspend", "restore"]


def test_all_that_a_search_found_means_those_that_were_shown(api, mod, ada):
    spam = [api.account(f"spam{number}") for number in range(3)]
    path = f"{ACCOUNTS}?q=spam"
    page = choose(mod, path, "suspend", [spam[0].account["id"]], select_across=1)
    newcomer = api.account("spam_free")
    assert "done for 3 of 3" in confirm(mod, path, page).text
    assert [each.get("/me").status_code for each in (*spam, newcomer, ada)] == [403] * 3 + [200] * 2


def test_a_row_that_has_changed_meanwhile_is_named_and_holds_up_no_other(mod, ada, bob):
    live, ending = firing(ada, bob), firing(ada, bob)
    page = choose(mod, GAMES, "pause", [live, ending])
    ok(bob.act(ending, "leave"))
    after = confirm(mod, GAMES, page).text
    assert "done for 1 of 2" in after
    assert f"({ending}) Nothing. This game has already ended." in text_of(after, "rows")
    assert problem(ada.fire(live, "A1")) == (409, "paused")


def test_the_menu_gives_no_more_than_the_role_nor_more_rows_than_the_limit(api, mod, ada, bob, monkeypatch):
    games = [firing(ada, bob), firing(ada, bob)]
    page = choose(mod, GAMES, "abort", games)
    inspector = Staff(api.account("inspector"), "Fleet inspector")
    assert 'value="abort"' not in inspector.page(GAMES)
    confirm(inspector, GAMES, page)
    monkeypatch.setattr(bulk, "MOST_ROWS", 1)
    assert "at most 1 rows" in confirm(mod, GAMES, page).text
    assert deeds() == []
