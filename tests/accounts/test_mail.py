"""Mail, through a real SMTP server."""

import time
from datetime import timedelta

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db.models import F

from accounts.models import AccountEvent, Email, LastSeen, Mail
from accounts.online import note_seen
from config import environment
from core.sql import database_time
from games.staff.queries import overview
from tests.accounts.mailing import ADA, NEW, ask, confirm, remove, reset, reset_token, send_all
from tests.support.mail import link_in, token_in
from tests.support.players import PASSWORD, at_address, errors, firing, ok, problem
from tests.support.races import at_once

EXPIRED = (410, "link_expired")


def later(minutes):
    """Send what would be due after so long."""
    gone = timedelta(minutes=minutes)
    AccountEvent.objects.update(created_at=F("created_at") - gone)
    Email.objects.update(notice_due_at=F("notice_due_at") - gone, notice_sent_at=F("notice_sent_at") - gone)
    send_all()


def test_an_address_counts_once_confirmed_and_nobody_else_sees_it(api, ada, bob, post):
    assert ok(ask(ada, ADA)) == {"email": None, "pending": ADA}
    token = token_in(post.take(ADA))
    ok(api.post("/password-resets", {"email": ADA}))
    bob.create(invite="ada")
    later(10)
    assert post.unread == []
    ok(api.post("/email-confirmations", {"token": token}))
    assert ok(ada.get("/me/email")) == {"email": ADA, "pending": None}
    assert problem(api.post("/email-confirmations", {"token": token})) == EXPIRED
    for path in ("/players/ada", "/players?q=ada", "/me/games?status=live"):
        assert ADA not in bob.get(path).text
    assert ADA not in ada.with_token(scopes=["play"]).get("/me").text
    ok(ada.delete("/me", {"password": PASSWORD}))
    assert not Email.objects.exists()


def test_a_link_confirms_only_the_address_that_it_went_to(api, ada, post):
    ok(ask(ada, ADA))
    ok(ask(ada, "other@mail.invalid"))
    assert problem(api.post("/email-confirmations", {"token": token_in(post.take(ADA))})) == EXPIRED
    assert problem(ada.put("/me/email", {"email": ADA, "password": "a guess"})) == (
        401,
        "invalid_credentials",
    )


@pytest.mark.parametrize("typed", [f" {ADA} ", "ada@MAIL.invalid", f"Ada L <{ADA}>", f"mailto:{ADA}"])
def test_an_address_is_read_as_it_is_pasted(ada, post, typed):
    assert ok(ask(ada, typed))["pending"] == ADA


def test_no_address_can_add_a_header_or_a_recipient(ada, post):
    for typed in (
        f"{ADA}\r\nBcc: eve@mail.invalid",
        f"{ADA}, eve@mail.invalid",
        '"a,b"@mail.invalid',
        "=?utf-8?q?eve=40a=2C?=@mail.invalid",
        "ada@[127.0.0.1]",
        "ada",
        "ada@.",
    ):
        assert errors(ask(ada, typed)) == [("email", "invalid_email")], typed
    assert post.unread == []


@pytest.mark.parametrize("whose", [{"email": "ADA@mail.invalid"}, {"username": " Ada "}])
def test_a_reset_sets_the_password_and_signs_out_everywhere(api, ada, post, whose):
    confirm(ada, post)
    assert ok(reset(api, reset_token(api, post, **whose))) == {"username": "ada"}
    assert ada.get("/me").status_code == 401
    ok(api.post("/tokens", {"username": "ada", "password": NEW}), 201)


def test_asking_for_a_reset_reveals_nobody_and_its_link_ignores_the_host_header(api, ada, bob, post):
    confirm(ada, post)
    asked = [{"email": ADA}, {"email": "nobody@mail.invalid"}, {"username": "bob"}, {"username": "nobody"}]
    replies = [api.post("/password-resets", each, headers={"Host": "evil.invalid"}) for each in asked]
    assert len({(reply.status_code, reply.content) for reply in replies}) == 1
    send_all()
    assert link_in(post.take(ADA)).startswith("http://testserver/#/reset-password?token=")
    assert (post.unread, Mail.objects.exclude(typed=None).count()) == ([], 0)


VOIDS = {
    "a use": lambda api, ada, post, token: ok(reset(api, token)),
    "another link's use": lambda api, ada, post, token: ok(reset(api, reset_token(api, post))),
    "a new password": lambda api, ada, post, token: ok(
        ada.put("/me/password", {"current_password": PASSWORD, "password": PASSWORD})
    ),
    "a new address": lambda api, ada, post, token: confirm(ada, post, "new@mail.invalid"),
    "the same address again": lambda api, ada, post, token: (remove(ada, post), confirm(ada, post)),
}


@pytest.mark.parametrize("what", VOIDS)
def test_a_reset_link_is_voided_by(api, ada, post, what):
    confirm(ada, post)
    token = reset_token(api, post)
    VOIDS[what](api, ada, post, token)
    assert problem(reset(api, token)) == EXPIRED


def test_a_reset_link_works_for_an_hour_for_one_purpose_and_once_in_a_race(api, ada, post, monkeypatch):
    confirm(ada, post)
    token, now = reset_token(api, post), time.time()
    assert problem(api.post("/email-confirmations", {"token": token})) == EXPIRED
    assert problem(reset(api, token[:-1])) == problem(reset(api, "🚢" * 20)) == EXPIRED
    with monkeypatch.context() as patch:
        patch.setattr("django.core.signing.time.time", lambda: now + 3601)
        assert problem(reset(api, token)) == EXPIRED
    assert sorted(reply.status_code for reply in at_once(*[lambda: reset(api, token)] * 3)) == [200, 410, 410]


def test_strangers_can_make_us_send_one_mailbox_only_three_of_each(api, ada, post):
    for address in ("ada@", "a.da@", "ada+1@", "Ada+2@", "ada+3@"):
        ok(ask(api.account(), address + "mail.invalid"))
    assert len(post.unread) == 3
    Email.objects.create(account_id=ada.account["id"], address=ADA)
    post.unread.clear()
    for _ in range(5):
        ok(api.post("/password-resets", {"username": "ada"}))
    send_all()
    assert len(post.unread) == 3
    ok(reset(api, token_in(post.take(ADA))))


def test_a_mail_that_the_server_turns_away_is_tried_again(ada, post):
    post.refusal = "451 Try later"
    ok(ask(ada, ADA))
    post.refusal = None
    assert post.unread == []
    Mail.objects.update(due_at=database_time())
    send_all()
    assert post.take(ADA)


def test_with_no_server_mail_is_written_to_the_data_folder_and_not_promised(api, ada, settings, tmp_path):
    for name, value in environment.mail_server(tmp_path / "mail").items():
        setattr(settings, name, value)
    ok(ask(ada, ADA))
    [file] = (tmp_path / "mail").iterdir()
    assert ("confirm-email?token=" in file.read_text(), ok(api.get("/"))["mail"]) == (True, False)


@pytest.mark.parametrize("url", ["mail.invalid", "smtp://", "smtp://a:secret/word@mail.invalid", "http://a"])
def test_a_bad_mail_setting_is_named_without_its_password(monkeypatch, url):
    monkeypatch.setenv("EMAIL_URL", url)
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL must be like") as raised:
        environment.mail_server(None)
    assert "secret" not in str(raised.value)


def test_one_notice_tells_of_all_that_waits_and_the_next_comes_an_hour_later(api, ada, bob, post):
    confirm(ada, post)
    turn, challenge = firing(ada, bob, timer="daily"), api.guest().create(invite="ada")
    later(1)
    assert post.unread == []
    later(2)
    notice = post.take(ADA)
    assert (notice["Subject"], post.unread) == ("2 games wait for you", [])
    for words in (f"/#/games/{turn}", f"/#/games/{challenge}", 'against "bob"', "by a guest"):
        assert words in notice.get_content()
    bob.create(invite="ada")
    later(50)
    assert post.unread == []
    later(11)
    assert post.take(ADA)
    later(200)
    assert post.unread == []


def test_a_notice_is_checked_again_when_it_is_sent(ada, bob, post):
    confirm(ada, post)
    ok(ada.fire(firing(ada, bob, timer="daily"), "A1"))
    ok(bob.act(bob.create(invite="ada"), "leave"))
    later(10)
    assert (post.unread, Email.objects.get().notice_due_at) == ([], None)


@pytest.mark.parametrize("leaves", [True, False])
def test_being_online_delays_a_notice_and_never_drops_it(ada, bob, post, leaves):
    confirm(ada, post)
    firing(ada, bob, timer="daily")
    note_seen([ada.account["id"]])
    later(10)
    assert post.unread == []
    if leaves:
        LastSeen.objects.all().delete()
    later(1 if leaves else 51)
    assert post.take(ADA)


def test_a_notice_that_the_server_turns_away_is_tried_again(ada, bob, post):
    confirm(ada, post)
    bob.create(invite="ada")
    post.refusal = "451 Try later"
    later(10)
    post.refusal = None
    later(2)
    assert len(post.unread) == 1


@pytest.mark.parametrize("form", ["data", "files"])
def test_one_click_unsubscribes_and_opening_a_link_changes_nothing(api, ada, bob, post, form):
    confirm(ada, post)
    bob.create(invite="ada")
    later(10)
    notice = post.take(ADA)
    url = notice["List-Unsubscribe"].strip().removeprefix("<").removesuffix(">")
    assert (notice["List-Unsubscribe-Post"], url in notice.get_content()) == (
        "List-Unsubscribe=One-Click",
        True,
    )
    assert "Stop notices" in api.http.get(url).text
    assert api.http.post(url[:-1]).status_code == 410
    assert ok(ada.get("/me/preferences"))["mail_notices"]
    for _ in range(2):
        assert api.http.post(url, **{form: {"List-Unsubscribe": "One-Click"}}).status_code == 200
    bob.create(invite="ada")
    later(100)
    assert (ok(ada.get("/me/preferences"))["mail_notices"], post.unread) == (False, [])
    ok(reset(api, reset_token(api, post)))


def test_an_international_domain_is_mailed_as_idna_2008_has_it(ada, post):
    assert ok(ask(ada, "info@Straße.example"))["pending"] == "info@xn--strae-oqa.example"
    assert [to for to, _ in post.unread] == ["info@xn--strae-oqa.example"]


@pytest.mark.parametrize(
    ("typed", "cause"), [("jörg@example.org", "with ö before the @"), ("ada@exam_ple.org", "not a domain")]
)
def test_an_address_that_cannot_be_used_is_refused_with_its_cause(ada, post, typed, cause):
    refused = ask(ada, typed)
    assert (errors(refused), cause in refused.json()["detail"]) == ([("email", "invalid_email")], True)


@pytest.mark.parametrize("bobs", [ADA, "a.da@mail.invalid"])
def test_another_accounts_resets_never_block_ones_own(api, ada, bob, post, bobs):
    confirm(ada, post)
    confirm(bob, post, bobs)
    for _ in range(4):
        ok(api.post("/password-resets", {"username": "bob"}))
    send_all()
    assert len(post.unread) == 3
    post.unread.clear()
    assert ok(reset(api, reset_token(api, post, username="ada"))) == {"username": "ada"}


def test_links_that_no_longer_work_do_not_count(api, ada, post):
    confirm(ada, post)
    ok(reset(api, [reset_token(api, post) for _ in range(3)][-1]))
    send_all()
    post.unread.clear()
    ok(reset(api, reset_token(api, post)))


def test_one_mail_has_a_link_for_each_account_of_an_address(api, post):
    for _ in range(12):
        Email.objects.create(account_id=api.account().account["id"], address=ADA)
    ok(api.post("/password-resets", {"email": ADA}))
    send_all()
    assert (post.take(ADA).get_content().count("reset-password?token="), post.unread) == (12, [])


def test_a_stranger_can_delay_the_link_that_confirms_an_address_but_not_stop_it(api, ada, post):
    stranger = api.account()
    for _ in range(4):
        ok(ask(stranger, ADA))
    assert len(post.unread) == 3
    ok(stranger.delete("/me", {"password": PASSWORD}))
    post.unread.clear()
    ok(ask(ada, ADA))
    assert post.unread == []
    Mail.objects.update(sent_at=F("sent_at") - timedelta(hours=1), due_at=F("due_at") - timedelta(hours=1))
    send_all()
    ok(api.post("/email-confirmations", {"token": token_in(post.take(ADA))}))
    assert (ok(ada.get("/me/email"))["email"], post.unread) == (ADA, [])


def test_addresses_take_turns_at_the_mail_server(api, ada, post):
    for number in range(4):
        ok(api.account().put("/me/email", {"email": f"p{number}@mail.invalid", "password": PASSWORD}))
    ok(ask(at_address(ada, "192.0.2.7"), ADA))
    assert ADA in [to for to, _ in post.unread[:2]]


def test_and_so_do_their_notices(api, ada, bob, post):
    for number in range(3):
        confirm(pupil := api.account(), post, f"p{number}@mail.invalid")
        bob.create(invite=pupil.username)
    confirm(at_address(ada, "192.0.2.8"), post)
    bob.create(invite="ada")
    send_all()
    later(10)
    assert (len(post.unread), ADA in [to for to, _ in post.unread[:2]]) == (4, True)


def mail_counts():
    return overview()["mails"]


@pytest.mark.parametrize("kind", ["link", "notice"])
def test_a_mail_that_is_refused_for_good_is_not_tried_again_and_is_counted(ada, bob, post, kind):
    confirm(ada, post)
    post.refusal = "554 No"
    bob.create(invite="ada") if kind == "notice" else ask(ada, "new@mail.invalid")
    later(10)
    post.refusal = None
    Mail.objects.filter(due_at__isnull=False).update(due_at=database_time())
    later(200)
    assert (post.unread, mail_counts()) == ([], {"waiting": 0, "failing": 0, "given_up": 1})


def test_a_notice_that_is_put_off_is_counted_and_in_the_end_given_up(ada, bob, post):
    confirm(ada, post)
    firing(ada, bob, timer="daily")
    post.refusal = "451 Try later"
    later(10)
    assert mail_counts() == {"waiting": 1, "failing": 1, "given_up": 0}
    for _ in range(8):
        later(61)
    assert mail_counts() == {"waiting": 0, "failing": 0, "given_up": 1}
