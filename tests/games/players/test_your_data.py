"""Every column that refers to an account has its place in the download and in deletion."""

from hashlib import sha256

import pytest
from django.apps import apps
from django.contrib.auth.models import Group
from django.core.mail import send_mail
from django.db import connection

from accounts.models import Account
from config import environment
from games.players.your_data import PARTS
from tests.accounts.mailing import ask, send_all
from tests.games.staff.staff import Staff
from tests.support.players import PASSWORD, ok, problem
from tests.support.ranked import rated_win

ERASED, KEPT = "erased", "kept"
# Why something is not downloaded.
SECRET = "a secret, or its hash"
PASSING = "the service's own bookkeeping, which is cleared within a day"
OTHERS = "what someone else, or staff, chose or said"
UNUSED = "a library's table, which nothing writes"

# By column: the type of the download's lines that hold it, or why none does; and what deletion does to it.
PLACES = {
    "accounts.Account_groups.account": (OTHERS, ERASED),
    "accounts.Account_user_permissions.account": (OTHERS, ERASED),
    "accounts.AccountEvent.account": ("event", ERASED),
    "accounts.Block.account": ("block", ERASED),
    "accounts.Block.other": (OTHERS, ERASED),
    "accounts.Email.account": ("email", ERASED),
    "accounts.Enrolment.account": (SECRET, ERASED),
    "accounts.Enrolment.made_by": (OTHERS, KEPT),
    "accounts.Follow.account": ("follow", ERASED),
    "accounts.Follow.other": (OTHERS, ERASED),
    "accounts.FormerName.account": ("former_name", ERASED),
    "accounts.LastSeen.account": ("last_seen", ERASED),
    "accounts.Mail.account": (PASSING, ERASED),
    "accounts.Membership.account": ("club", ERASED),
    "accounts.Preferences.account": ("preferences", ERASED),
    "accounts.Suspension.account": (OTHERS, ERASED),
    "accounts.Token.account": ("token", ERASED),
    "accounts.Webhook.account": ("webhook", ERASED),
    "admin.LogEntry.user": (UNUSED, ERASED),
    "games.ArrangedGame.seat0": ("account", KEPT),
    "games.ArrangedGame.seat1": ("account", KEPT),
    "games.AuditEntry.account": (OTHERS, KEPT),
    "games.AuditEntry.staff": (OTHERS, KEPT),
    "games.Challenge.recipient": (PASSING, KEPT),
    "games.Challenge.sender": (PASSING, KEPT),
    "games.CoOrganiser.account": ("tournament", ERASED),
    "games.HistoryEntry.account": ("tournament_change", KEPT),
    "games.HistoryEntry.by": ("tournament_change", KEPT),
    "games.Entrant.account": ("tournament", KEPT),
    "games.AccountToClose.account": (PASSING, ERASED),
    "games.FairPlay.account": (OTHERS, KEPT),
    "games.Game.invite": ("challenge", KEPT),
    "games.Game.seat0": ("record", KEPT),
    "games.Game.seat1": ("record", KEPT),
    "games.IdempotencyKey.account": (PASSING, ERASED),
    "games.Note.account": (OTHERS, ERASED),
    "games.Note.staff": (OTHERS, KEPT),
    "games.Rating.account": ("account", KEPT),
    "games.RatingChange.account": ("rating_change", KEPT),
    "games.RatingChange.opponent": ("record", KEPT),
    "games.Report.account": (OTHERS, KEPT),
    "games.Report.reporter": ("report", KEPT),
    "games.SeasonResult.account": ("season_result", KEPT),
    "games.Seat.account": ("record", KEPT),
    "games.Seat.opponent": ("record", KEPT),
    "games.Stall.account": (PASSING, KEPT),
    "games.Ticket.account": ("ticket", ERASED),
    "games.Ticket.last_opponent": ("record", KEPT),
    "games.Tournament.organiser": ("tournament", KEPT),
    "games.Tournament.winner": ("tournament", KEPT),
    "oauth2_provider.AccessToken.user": (UNUSED, ERASED),
    "oauth2_provider.Application.user": ("app", ERASED),
    "oauth2_provider.DeviceGrant.user": (SECRET, ERASED),
    "oauth2_provider.Grant.user": (SECRET, ERASED),
    "oauth2_provider.IDToken.user": (UNUSED, ERASED),
    "oauth2_provider.RefreshToken.user": (UNUSED, ERASED),
    "otp_static.StaticDevice.user": (SECRET, ERASED),
    "otp_totp.TOTPDevice.user": (SECRET, ERASED),
}


def references():
    return {
        f"{model._meta.label}.{field.name}": field
        for model in apps.get_models(include_auto_created=True)
        for field in model._meta.concrete_fields
        if field.related_model is Account
    }


def whole_database():
    with connection.cursor() as cursor:
        selects = [f"SELECT row::text FROM {name} row" for name in connection.introspection.table_names()]
        cursor.execute(" UNION ALL ".join(selects))
        return "\n".join(row for [row] in cursor.fetchall())


def test_every_reference_to_an_account_has_its_place():
    """If this fails, put the new table in the download and in deletion, and then in `PLACES`."""
    assert references().keys() == PLACES.keys()
    assert {where for where, _ in PLACES.values()} <= {*PARTS, SECRET, PASSING, OTHERS, UNUSED}


@pytest.mark.parametrize("by_staff", [False, True])
def test_a_deleted_account_leaves_no_name_address_or_words(api, bob, settings, tmp_path, by_staff):
    for name, value in environment.mail_server(tmp_path / "mail").items():
        setattr(settings, name, value)
    owner, root = api.account("zebedee"), Staff(api.account(), superuser=True)
    root.did("rename", owner, username="quentin")
    root.did("set_roles", owner, roles=[Group.objects.first().id])
    ok(owner.put("/tokens/current/version", {"version": "dentist"}))
    rated_win(bob, owner)
    root.did("note", owner, text="Is quentin, and has a dentist")
    ok(root.script().do("/accounts/quentin/note", "a key", text="Was zebedee"))
    ok(owner.post("/games", headers={"Idempotency-Key": "once"}))
    declined = bob.create(invite="quentin")
    ok(owner.post(f"/games/{declined}/decline", {"reason": "At the dentist"}))
    ok(owner.put("/me/preferences", {"show_online": False}))
    ok(owner.put("/me/follows/bob"))
    ok(owner.post("/apps", {"name": "Mine", "redirect_uris": ["http://127.0.0.1/"]}))
    ok(ask(owner, "private@mail.invalid"))
    ok(ask(bob, "bob@mail.invalid"))

    root.did("delete_account", owner) if by_staff else ok(owner.delete("/me", {"password": PASSWORD}))
    send_all()
    held = whole_database() + "".join(file.read_text() for file in (tmp_path / "mail").iterdir())
    hashes = [sha256(name).hexdigest() for name in (b"zebedee", b"quentin")]
    assert [each for each in ("zebedee", "quentin", *hashes, "dentist", "private@") if each in held] == []
    assert ("bob@mail.invalid" in held, len(list((tmp_path / "mail").iterdir()))) == (True, 1)
    assert [
        name
        for name, field in references().items()
        if PLACES[name][1] == ERASED and field.model.objects.filter(**{field.name: owner.account["id"]})
    ] == []

    settings.SECRET_KEY = "as after a restore on another machine"
    for name in ("Zebedee", "QUENTIN"):
        assert problem(api.post("/accounts", {"username": name, "password": PASSWORD}))[1] == "username_taken"


def test_mails_sent_in_one_moment_have_a_file_each(settings, tmp_path):
    for name, value in environment.mail_server(tmp_path).items():
        setattr(settings, name, value)
    for number in range(20):
        send_mail("A subject", "A body", None, [f"{number}@mail.invalid"])
    assert len(list(tmp_path.iterdir())) == 20
