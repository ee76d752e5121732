"""An account whose password has been stolen, and passwords that invite it."""

from ipaddress import ip_network

import pytest
from django.core.management import call_command

from accounts import second_factor
from accounts.models import Account, Mail, TurnedOffApp, Webhook
from core.sql import database_time
from tests.accounts.mailing import ADA, NEW, ask, confirm, remove, reset, reset_token, send_all
from tests.games.staff.staff import Staff
from tests.support.mail import token_in
from tests.support.players import PASSWORD, Player, errors, ok, problem

THIEF = "thief@mail.invalid"


def test_a_password_from_staff_leaves_the_thief_nothing(api, ada, post, settings):
    settings.WEBHOOK_NETWORKS = [ip_network("127.0.0.0/8")]
    account = Account.objects.named("ada")
    confirm(ada, post, THIEF)
    ok(api.post("/password-resets", {"username": "ada"}))
    ok(ask(ada, "second@mail.invalid"))
    links = token_in(post.take(THIEF)), token_in(post.take("second@mail.invalid"))
    ok(ada.post("/webhooks", {"url": "http://127.0.0.1:9/"}))
    ok(ada.post("/apps", {"name": "Theirs", "redirect_uris": ["http://127.0.0.1/"]}))
    second_factor.unsaved_device(account, "00" * 20).save()
    ok(api.post("/password-resets", {"email": THIEF}))

    Staff(api.account(), superuser=True).did("set_password", ada, password=NEW, again=NEW)
    ok(api.post("/password-resets", {"username": "ada"}))
    send_all()
    [(to, told)] = post.unread
    assert (to, "staff set a new password" in told.get_content(), "token" in told.get_content()) == (
        THIEF,
        True,
        False,
    )
    assert reset(api, links[0]).status_code == 410
    assert api.post("/email-confirmations", {"token": links[1]}).status_code == 410
    assert (ada.get("/me").status_code, Webhook.objects.count(), TurnedOffApp.objects.count()) == (401, 0, 1)
    assert not second_factor.has_second_factor(account)
    owner = Player(api.http, ok(api.post("/tokens", {"username": "ada", "password": NEW}))["token"])
    assert ok(owner.get("/me/email")) == {"email": None, "pending": None}


def test_so_does_one_from_the_command_line(api, ada, post, monkeypatch):
    confirm(ada, post, THIEF)
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW)
    call_command("changepassword", "ada")
    owner = Player(api.http, ok(api.post("/tokens", {"username": "ada", "password": NEW}))["token"])
    assert (ada.get("/me").status_code, ok(owner.get("/me/email"))["email"]) == (401, None)


def test_a_new_password_drops_an_address_whose_link_is_still_on_its_way(ada, post):
    post.refusal = "451 Try later"
    ok(ask(ada, THIEF))
    post.refusal = None
    ok(ada.put("/me/password", {"current_password": PASSWORD, "password": NEW}))
    Mail.objects.update(due_at=database_time())
    send_all()
    assert (post.unread, ok(ada.get("/me/email"))["pending"]) == ([], None)


CHANGES = {
    "was changed": lambda api, ada, post: ada.put(
        "/me/password", {"current_password": PASSWORD, "password": NEW}
    ),
    "password of the": lambda api, ada, post: reset(api, reset_token(api, post)),
    "replaced by another": lambda api, ada, post: confirm(ada, post, THIEF),
    "removed from": lambda api, ada, post: ada.delete("/me/email", {"password": PASSWORD}),
}


@pytest.mark.parametrize("words", CHANGES)
def test_the_old_address_is_told_of_a_change(api, ada, post, words):
    confirm(ada, post)
    CHANGES[words](api, ada, post)
    send_all()
    [(to, told)] = post.unread
    assert (to, words in told.get_content(), '"ada"' in told.get_content()) == (ADA, True, True)


def test_looping_a_change_does_not_flood_the_mailbox(ada, post):
    confirm(ada, post)
    for _ in range(5):
        ok(ada.put("/me/password", {"current_password": PASSWORD, "password": PASSWORD}))
    send_all()
    assert len(post.unread) == 3


def test_removing_an_address_needs_the_password(ada, post):
    confirm(ada, post)
    assert errors(ada.delete("/me/email")) == [("password", "required")]
    assert problem(ada.delete("/me/email", {"password": "a guess"})) == (401, "invalid_credentials")
    assert ok(ada.get("/me/email"))["email"] == ADA
    assert remove(ada, post)
    assert ok(ada.get("/me/email"))["email"] is None


@pytest.mark.parametrize(
    ("weak", "code"),
    [("password", "too_common"), ("9081726354", "entirely_numeric"), ("Adelaide1", "too_similar")],
)
def test_a_weak_password_is_refused_wherever_one_is_chosen(api, post, weak, code):
    sign_up = {"username": "adelaide", "password": weak}
    refusals = [api.post("/accounts", sign_up), api.guest().post("/accounts", sign_up)]
    owner = api.account("adelaide")
    confirm(owner, post)
    token = reset_token(api, post)
    refusals.append(owner.put("/me/password", {"current_password": PASSWORD, "password": weak}))
    refusals.append(api.post("/password-resets/confirm", {"token": token, "password": weak}))
    assert [errors(each) for each in refusals] == [[("password", f"password_{code}")]] * 4
    staff = Staff(api.account(), superuser=True)
    assert staff.do("set_password", owner, password=weak, again=weak).status_code == 422
    ok(reset(api, token))
