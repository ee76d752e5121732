"""Staff's second factor, by django-otp: an authenticator app, with recovery codes."""

import re

import django_otp
from django.conf import settings
from django.db import transaction
from django_otp.models import Device
from django_otp.plugins.otp_static.models import StaticDevice, StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts.models import Account

RECOVERY_CODES = 10


class TooSoon(Exception):
    """After each wrong code, django-otp doubles the wait before it looks at another."""


def has_second_factor(account: Account) -> bool:
    return bool(TOTPDevice.objects.filter(user=account).exists())


def needs_second_factor(account: Account) -> bool:
    return settings.STAFF_SECOND_FACTOR or has_second_factor(account)


def verify(account: Account, typed: str) -> Device | None:
    """The device that accepts the code, which then never works again."""
    code = _code(typed)
    kind = TOTPDevice if re.fullmatch(r"\d{6}", code) else StaticDevice
    device = kind.objects.filter(user=account).first()
    if device and not device.verify_is_allowed()[0]:
        raise TooSoon
    return device and django_otp.verify_token(account, device.persistent_id, code)


def unsaved_device(account: Account, key: str) -> TOTPDevice:
    return TOTPDevice(user=account, key=key, name="Authenticator app")


@transaction.atomic
def set_up(account: Account, key: str, typed: str) -> tuple[TOTPDevice, list[str]] | None:
    """Replace any second factor of a locked account, if the code shows that its app has this key."""
    remove(account)
    device = unsaved_device(account, key)
    device.save()
    if not device.verify_token(_code(typed)):
        transaction.set_rollback(True)
        return None
    recovery = StaticDevice.objects.create(user=account, name="Recovery codes")
    codes = [StaticToken(device=recovery, token=StaticToken.random_token()) for _ in range(RECOVERY_CODES)]
    return device, [code.token for code in StaticToken.objects.bulk_create(codes)]


def recovery_codes_left(account: Account) -> int:
    return int(StaticToken.objects.filter(device__user=account).count())


def remove(account: Account) -> None:
    for kind in (TOTPDevice, StaticDevice):
        kind.objects.filter(user=account).delete()


def _code(typed: str) -> str:
    return re.sub(r"[\s-]", "", typed).lower()
