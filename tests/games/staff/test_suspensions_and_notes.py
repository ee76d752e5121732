from django.utils import timezone

from accounts.models import Suspension
from tests.games.staff.staff import ACCOUNTS, AUDIT, audit, in_days, page_of, text_of
from tests.support import tasks
from tests.support.players import PASSWORD, errors, firing, ok, problem


def test_a_suspension_tells_its_date_and_note_and_ends_by_itself(api, mod, script, ada, bob):
    day = in_days(3).date()
    ok(script.do("/accounts/ada/suspend", until=day.isoformat(), note="Stalling.", reason="Only for staff"))
    mod.did("suspend", bob)
    tasks.keep_dates()
    for reply in (ada.get("/me"), api.post("/tokens", {"username": "ada", "password": PASSWORD})):
        assert (problem(reply), reply.json()["until"]) == ((403, "suspended"), f"{day}T00:00:00.000Z")
        told = f"This account is suspended until {day} 00:00 UTC. The staff say: Stalling."
        assert reply.json()["detail"] == told
    assert "Stalling" not in api.post("/tokens", {"username": "ada", "password": "not her own"}).text

    Suspension.objects.update(until=timezone.now())
    tasks.keep_dates()
    tasks.keep_dates()
    ok(ada.get("/me"))
    assert "until" not in bob.get("/me").json()
    assert [entry for entry in audit() if entry[1] == "restore"] == [
        (None, "restore", "The suspension ran out.")
    ]


def test_a_date_is_in_the_future_and_does_not_outlive_its_suspension(mod, script, ada):
    for until in ("2020-01-01", "2040-01-01T10:00", "soon"):
        assert errors(script.do("/accounts/ada/suspend", until=until))[0][0] == "until"
    day = in_days(1)
    assert f"until {day:%Y-%m-%d %H:%M}" in mod.did("suspend", ada, until=f"{day:%Y-%m-%dT%H:%M}")
    mod.did("restore", ada)
    assert ok(script.do("/accounts/ada/suspend"))["account"]["suspension"]["until"] is None


def test_notes_are_for_staff_alone_and_can_be_removed(mod, root, script, ada, bob):
    game, words = firing(ada, bob), "<i>Warned</i> once"
    for subject, path, noun in [(ada, "/accounts/ada", "account"), (game, f"/games/{game}", "game")]:
        assert words in text_of(mod.did("note", subject, text=words, reason=""), "notes")
        assert ok(mod.script("suspend_account", "view_game").get(path))["notes"] == []
        [note] = ok(script.get(path))["notes"]
        assert (note["text"], note["staff"]["username"]) == (words, "mod")
        seen = [
            ada.get(each).text for each in ("/me", "/me/export", f"/games/{game}", f"/games/{game}/events")
        ]
        assert "Warned" not in "".join([*seen, mod.page(AUDIT)])
        assert ok(script.do(f"{path}/remove_note", note=note["id"]))[noun]["notes"] == []

    root.did("note", mod.player, text="Too strict")
    assert "Too strict" not in mod.page(page_of(mod.player)) + script.get("/accounts/mod").text + mod.page(
        ACCOUNTS
    )
