"""Changing the site, its invite codes and its OAuth apps. With no `staff`, it is done at the command line."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.db import transaction
from oauth2_provider.models import Application

from accounts.models import Account, InviteCode, SiteSettings, TurnedOffApp
from accounts.oauth import standing
from accounts.site import new_code, working_codes
from core.sql import database_time
from games.engine.state import Refused
from games.models import AuditEntry, StaffAction
from games.staff.authority import require_permission

SITE_ACTIONS = (StaffAction.CHANGE_SITE, StaffAction.MAKE_INVITE, StaffAction.WITHDRAW_INVITE)
MAX_USES = 100_000


@contextmanager
def _audited(staff: Account | None, action: StaffAction, reason: str) -> Iterator[AuditEntry]:
    """The block may fill in the entry."""
    with transaction.atomic():
        if staff:
            require_permission(staff, action)
        entry = AuditEntry(at=database_time(), staff=staff, deed=action, reason=reason)
        yield entry
        entry.save()


def change_site(staff: Account | None, site_id: Any, reason: str, **chosen: str) -> None:
    with _audited(staff, StaffAction.CHANGE_SITE, reason) as entry:
        site, _ = SiteSettings.objects.select_for_update().get_or_create(id=SiteSettings.ID)
        changes = {name: value for name, value in chosen.items() if getattr(site, name) != value}
        if not changes:
            raise Refused("wrong_phase", "The site is already set so.")
        SiteSettings.objects.update(**changes)
        entry.detail = "; ".join(f"{name}: {value or 'none'}" for name, value in changes.items())


def make_invite(staff: Account | None, site_id: Any, reason: str, uses: int) -> InviteCode:
    with _audited(staff, StaffAction.MAKE_INVITE, reason) as entry:
        invite = InviteCode.objects.create(code=new_code(), uses=uses, created_at=entry.at)
        # Never the code itself, since more staff read the log than may invite.
        entry.detail = f"Number {invite.id}, for {uses}"
    return invite


def withdraw_invite(staff: Account, site_id: Any, reason: str, invite: InviteCode) -> None:
    with _audited(staff, StaffAction.WITHDRAW_INVITE, reason) as entry:
        if not working_codes().filter(id=invite.id).update(withdrawn=True):
            raise Refused("wrong_phase", "This code has already been used up or withdrawn.")
        entry.detail = f"Number {invite.id}"


def _switch_app(action: StaffAction, staff: Account, app_id: str, reason: str) -> None:
    with _audited(staff, action, reason) as entry:
        apps = Application.objects.filter(id=app_id)
        app, off = apps.select_for_update(no_key=True).first(), TurnedOffApp.objects.filter(app=app_id)
        if app is None or off.exists() == (action is StaffAction.TURN_OFF):
            raise Refused("wrong_phase", "That has already been done, or the app has been deleted.")
        if action is StaffAction.TURN_OFF:
            TurnedOffApp.objects.create(app=app)
        else:
            off.delete()
        standing.refresh(apps)
        entry.application_id, entry.account_id, entry.detail = app.id, app.user_id, f"App {app.client_id}"


turn_off_app = partial(_switch_app, StaffAction.TURN_OFF)
turn_on_app = partial(_switch_app, StaffAction.TURN_ON)
