"""Whatever a page offers, the one who is looking at it may do."""

import re

from accounts.models import Account
from tests.games.staff.staff import ACCOUNTS, Staff, page_of, text_of
from tests.support import tasks
from tests.support.players import firing, ok
from tests.support.tournaments import Cup


def links(staff, path):
    return set(re.findall(r'href="(/admin/[^"#]*)', staff.page(path)))


def buttons(staff, subject):
    return re.findall(r'class="button"[^>]*>([^<]+)', staff.page(page_of(subject)))


def test_no_link_leads_to_a_refusal(api, mod, root, ada, bob):
    tasks.sync_house_bots()
    house = Account.objects.filter(house__isnull=False).first()
    own_game = firing(mod.player, ada)
    for name in ("root", "root", "ada"):
        ok(
            bob.post(
                "/reports", {"username": name, "reason": "other" if name == "ada" else "name", "text": "Hm"}
            )
        )
    pages = ["/admin/", f"{ACCOUNTS}{house.id}/", page_of(own_game)]
    pages += [page_of(each) for each in (mod.player, root.player, ada)]
    for staff in (mod, root):
        reports = [
            link for link in links(staff, "/admin/") if re.fullmatch(r"/admin/games/report/\w+/", link)
        ]
        offered = set().union(*(links(staff, page) for page in pages + reports))
        assert [link for link in sorted(offered) if staff.client.get(link).status_code != 200] == []


def test_nothing_is_offered_that_has_nothing_to_act_on(mod, ada):
    assert buttons(mod, ada) == [
        "Suspend",
        "Revoke all tokens",
        "Set a new password",
        "Rename",
        "Mark as a bot",
        "Delete the account",
        "Add a note",
    ]


def test_an_operators_front_page_is_the_sites_settings(api):
    page = Staff(api.account("oscar"), "Operator").client.get("/admin/", follow=True)
    assert "Change the settings Make an invite code" in text_of(page.text)


def test_staff_are_offered_a_start_once_there_are_two_entrants(mod, ada, bob):
    cup = Cup(ada, [ada])
    page = f"/admin/games/tournament/{cup.id}/"

    def offered_and_answered():
        return f"{page}start/" in links(mod, page), mod.client.post(
            f"{page}start/", {"reason": "Go"}
        ).status_code

    assert offered_and_answered() == (False, 409)
    ok(cup.act(bob, "join"))
    assert [offered_and_answered() for _ in range(2)] == [(True, 302), (False, 409)]
    assert len(cup.advance().live()) == 1
