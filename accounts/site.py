"""What the operator has chosen for the site. It is read at each use, so every process follows at once."""

import re
import secrets
from typing import Annotated, TypedDict

from django.db.models import F, QuerySet

from accounts.models import InviteCode, SignUps, SiteSettings, Switch, Visitors
from core.problems import Problem
from core.shapes import closed_enum, open_enum

MAINTENANCE_RETRY_SECONDS = 15
# With no letter or digit that could be read as another.
CODE_ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
CODE_LENGTH = 14


class SiteJson(TypedDict):
    sign_ups: Annotated[str, open_enum(SignUps.values)]
    guests: Annotated[str, "Whether new guests can be made.", closed_enum(Switch.values)]
    visitors: Annotated[
        str, "Whether a caller with no token can see players and games.", closed_enum(Switch.values)
    ]
    announcement: Annotated[str, "Plain text to show on every screen, or empty."]
    maintenance: Annotated[str, "While it is `on`, no game starts.", closed_enum(Switch.values)]


def current_site() -> SiteSettings:
    return SiteSettings.objects.first() or SiteSettings()


def present_site(site: SiteSettings) -> SiteJson:
    return {
        "sign_ups": site.sign_ups,
        "guests": site.guests,
        "visitors": Switch.ON.value if shows_visitors(site) else Switch.OFF.value,
        "announcement": site.announcement,
        "maintenance": site.maintenance,
    }


def shows_visitors(site: SiteSettings) -> bool:
    """A site that no stranger can join is private, unless its operator says otherwise."""
    if site.visitors == Visitors.AUTO:
        return site.sign_ups == SignUps.OPEN or site.guests == Switch.ON
    return site.visitors == Visitors.ON


def require_visitors() -> None:
    if not shows_visitors(current_site()):
        raise Problem("not_authenticated", "This site is for its members. Sign in to see players and games.")


def in_maintenance() -> bool:
    return current_site().maintenance == Switch.ON


def require_no_maintenance() -> None:
    if in_maintenance():
        detail = (
            "No game can start just now, because of maintenance. Games under way go on. Try again shortly."
        )
        raise Problem("unavailable", detail, retry_after=MAINTENANCE_RETRY_SECONDS)


def require_guests() -> None:
    if current_site().guests == Switch.OFF:
        raise Problem("guests_off")


def admit_sign_up(invite_code: str, accounts: int = 1) -> None:
    """In the transaction that makes the accounts, so that a code is used up only by those that are made."""
    sign_ups = current_site().sign_ups
    if sign_ups == SignUps.CLOSED:
        raise Problem("sign_ups_closed")
    if sign_ups == SignUps.INVITE and not invite_code:
        raise Problem("sign_ups_closed", "Signing up here needs an invitation. Send its `invite_code`.")
    if sign_ups == SignUps.INVITE:
        # A whole link will do, too.
        code = re.sub(r"[\s-]", "", invite_code.rpartition("=")[2]).upper()
        enough = working_codes().filter(code=code, used__lte=F("uses") - accounts)
        if not enough.update(used=F("used") + accounts):
            spent = "used up" if accounts == 1 else f"good for fewer than {accounts} accounts,"
            detail = f"That invite code is unknown, {spent} or withdrawn. Ask for another."
            raise Problem("sign_ups_closed", detail)


def working_codes() -> QuerySet[InviteCode]:
    return InviteCode.objects.filter(used__lt=F("uses"), withdrawn=False)


def new_code() -> str:
    return "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH))
