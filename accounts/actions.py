"""Every write to accounts and tokens. Passwords are hashed outside any lock, since that is slow."""

import secrets
from collections.abc import Iterable, Sequence
from datetime import datetime

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from oauth2_provider.models import Application, DeviceGrant, Grant

from accounts import second_factor, sign_in_codes, suspensions
from accounts.mail.alerts import alert
from accounts.models import Account, Club, Email, Enrolment, Kind, Purpose, Token, TurnedOffApp
from accounts.oauth import standing
from accounts.online import note_seen
from accounts.passwords import check_password, require_strong
from accounts.privacy import Viewer, are_members
from accounts.site import admit_sign_up, require_guests
from accounts.usernames import is_reserved, retire_names, save_with_name
from core.api.callers import Scope
from core.ids import digest
from core.problems import Problem
from core.rate_limits import charge
from core.wakeups import access_topic, wake

MAX_TOKENS = 100

# Every ending of a game runs this. Postgres would plan it afresh each time if it could see the array.
LOCK_ACCOUNTS = f"""
    SELECT {", ".join(field.attname for field in Account._meta.concrete_fields)} FROM accounts_account
    WHERE id = ANY(ARRAY(SELECT unnest(%s::text[]))) ORDER BY id FOR NO KEY UPDATE
"""


def lock_accounts(ids: Iterable[str | None]) -> dict[str, Account]:
    """Lock in the order of their ids, and only after any game that the transaction will lock."""
    locked = Account.objects.raw(LOCK_ACCOUNTS, [[*filter(None, ids)]])
    return {account.id: account for account in locked}


def lock_free_accounts(ids: Iterable[str]) -> dict[str, Account]:
    """Those that nobody else has locked. It waits for none."""
    return {account.id: account for account in Account.objects.raw(f"{LOCK_ACCOUNTS} SKIP LOCKED", [[*ids]])}


def lock_active(account_id: str) -> Account:
    return require_active(lock_accounts([account_id]).get(account_id))


def require_active(account: Account | None) -> Account:
    """For a caller who may have been deleted or suspended since their token was read."""
    if account is None or account.deleted_at:
        raise Problem("not_authenticated", "This account has been deleted.")
    if account.suspended_at:
        raise suspensions.refusal(account.id)
    return account


def require_own(account: Account) -> None:
    """For what reaches beyond a game, such as mail or the queue. Guests and managed accounts have none."""
    if account.kind == Kind.GUEST:
        raise Problem("account_required")
    if account.managed_by_id:
        raise Problem("account_required", "Your club manages this account, so it cannot do that.")


def create_guest() -> tuple[Account, str]:
    require_guests()
    with transaction.atomic():
        account = Account.objects.create(kind=Kind.GUEST, password=make_password(None))
        return account, issue_token(account)[1]


def sign_up(username: str, password: str, kind: str, invite_code: str = "") -> tuple[Account, str]:
    require_strong(password, username)
    hashed = make_password(password)
    with transaction.atomic():
        account = _register(Account(), username, hashed, kind, invite_code)
        return account, issue_token(account)[1]


def register_guest(
    account_id: str, username: str, password: str, kind: str, invite_code: str = ""
) -> Account:
    require_strong(password, username)
    hashed = make_password(password)
    with transaction.atomic():
        account = lock_active(account_id)
        if account.kind != Kind.GUEST:
            raise Problem("username_taken", f"This guest has just signed up as {account.username}.")
        return _register(account, username, hashed, kind, invite_code)


def is_released(account_id: str) -> bool:
    """Whether it is a managed account that its owner may take over."""
    offered = Enrolment.objects.filter(released_at__isnull=False, account__managed_by__isnull=False)
    return offered.filter(account=account_id).exists()


def take_over(account_id: str, username: str, password: str, *, keep_token: str) -> Account:
    """A released account becomes its owner's. It stays in its club, and its games stay private."""
    require_strong(password, username)
    hashed = make_password(password)
    with transaction.atomic():
        account = lock_active(account_id)
        if not is_released(account_id):
            raise Problem("not_authenticated", "This account is no longer yours to take. Ask your leader.")
        account.managed_by = account.display_name = None
        Enrolment.objects.filter(account=account).update(code_hash=None)
        revoke(account_id, Token.objects.exclude(id=keep_token))
        return _give_name(account, username, hashed, Kind.HUMAN)


def _register(account: Account, username: str, hashed_password: str, kind: str, invite_code: str) -> Account:
    admit_sign_up(invite_code)
    return _give_name(account, username, hashed_password, kind)


def _give_name(account: Account, username: str, hashed_password: str, kind: str) -> Account:
    if is_reserved(username):
        raise Problem("username_taken", "That name could pass for the service or its staff. Choose another.")
    account.password = hashed_password
    account.kind = kind
    save_with_name(account, username)
    return account


def lock_unchanged(checked: Account) -> Account:
    """Lock an account whose password was just checked, unless that password has since been replaced."""
    account = lock_active(checked.id)
    if account.password != checked.password:
        raise Problem("invalid_credentials")
    return account


def sign_in(
    username: str,
    password: str,
    address: str,
    name: str = "",
    scopes: Sequence[str] = Scope.values,
    expires_at: datetime | None = None,
    version: str | None = None,
) -> tuple[Token, str]:
    checked = check_password(username, password, address)
    with transaction.atomic():
        return issue_token(lock_unchanged(checked), name, scopes, expires_at, version=version)


def sign_in_with_code(
    sign_in_code: str,
    address: str,
    name: str = "",
    scopes: Sequence[str] = Scope.values,
    expires_at: datetime | None = None,
    version: str | None = None,
) -> tuple[Token, str]:
    """Each code is counted before it is checked, but not a slip that could be nobody's code."""
    holder = Enrolment.objects.filter(code_hash=sign_in_codes.hash_of(sign_in_code))
    charge("sign_in_codes", address)
    with transaction.atomic():
        account = next(iter(lock_accounts(holder.values_list("account", flat=True)).values()), None)
        if account is None or account.managed_by_id is None or not holder.exists():
            raise Problem("invalid_credentials", "That code is not right. Check it, or ask for a new card.")
        Club.objects.select_for_update(no_key=True).get(id=account.managed_by_id)  # Closing it signs all out.
        if not are_members(account.managed_by_id, [account.id]):
            raise Problem("invalid_credentials", "You are no longer in the club. Ask its leader.")
        made = issue_token(require_active(account), name, scopes, expires_at, version=version)
    note_seen([account.id])
    return made


def issue_token(
    account: Account,
    name: str = "",
    scopes: Sequence[str] = Scope.values,
    expires_at: datetime | None = None,
    app: Application | None = None,
    version: str | None = None,
) -> tuple[Token, str]:
    """The token and its secret, which is not kept. The account must be locked, or new."""
    _make_room(account, name, app)
    secret = "sb_" + secrets.token_urlsafe(32)
    token = Token.objects.create(
        account=account,
        secret_hash=digest(secret),
        name=name,
        app=app,
        scopes=[scope for scope in Scope.values if scope in scopes],
        expires_at=expires_at,
        version=version or None,
    )
    return token, secret


def _make_room(account: Account, name: str, app: Application | None) -> None:
    """At the cap a token replaces the oldest of its name. One with no name always fits: one can sign in."""
    working = account.tokens.exclude(expires_at__lte=timezone.now())
    if not settings.RATE_LIMITS or working.count() < MAX_TOKENS:
        return
    if oldest := working.filter(name=name, app=app).order_by("created_at").first():
        revoke(account.id, Token.objects.filter(id=oldest.id))
    elif name:
        raise Problem(
            "too_many_tokens", f"You have {MAX_TOKENS} tokens. Revoke one, or ask for one with no name."
        )


def revoke(account_id: str, tokens: QuerySet[Token] | None = None) -> int:
    """Revoke these of the account's tokens, or all of them, with their webhooks, and close their streams."""
    _, deleted = (Token.objects.all() if tokens is None else tokens).filter(account=account_id).delete()
    if tokens is None:
        _withdraw_codes(account_id)
    wake(access_topic(account_id))
    return deleted.get(Token._meta.label, 0)


def _withdraw_codes(account_id: str) -> None:
    """An OAuth code that has not been exchanged yet is as good as a token."""
    Grant.objects.filter(user=account_id).delete()
    DeviceGrant.objects.filter(user=account_id).delete()


def end_sessions(account: Account) -> None:
    """Sign a locked account out of the admin and the OAuth page."""
    account.sign_outs += 1
    account.save(update_fields=["sign_outs"])


def change_password(account_id: str, current: str, password: str, address: str, *, keep_token: str) -> None:
    account = Account.objects.get(id=account_id)
    require_own(account)
    checked = check_password(account.username or "", current, address)
    require_strong(password, checked.username)
    hashed = make_password(password)
    with transaction.atomic():
        replace_password(lock_unchanged(checked), hashed, keep_token=keep_token)


def replace_password(account: Account, hashed: str, *, keep_token: str | None = None) -> None:
    """For a locked account. What the old password gave ends: tokens, sessions, an unconfirmed address."""
    account.password = hashed
    account.save(update_fields=["password"])
    revoke(account.id, Token.objects.exclude(id=keep_token))
    _withdraw_codes(account.id)
    Email.objects.filter(account=account).update(pending=None)
    alert(account.id, Purpose.NEW_PASSWORD)


def take_back(account: Account, hashed: str) -> None:
    """`replace_password` for a locked account that may be stolen, so that all it holds may be a thief's."""
    alert(account.id, Purpose.TAKEN_BACK)
    Email.objects.filter(account=account).delete()
    replace_password(account, hashed)
    second_factor.remove(account)
    # Not deleted, since the owner's own would take their users' tokens with them. Staff can turn them on.
    apps = Application.objects.filter(user=account)
    TurnedOffApp.objects.bulk_create([TurnedOffApp(app=app) for app in apps], ignore_conflicts=True)
    standing.refresh(apps)


def mark_deleted(account: Account) -> None:
    """Take from a locked account its names, password, rights, tokens and second factor."""
    retire_names(account)
    account.set_unusable_password()
    account.is_staff = account.is_superuser = False
    account.managed_by = account.display_name = None
    account.deleted_at, account.last_login = timezone.now(), None
    account.save()
    account.groups.clear()
    account.user_permissions.clear()
    revoke(account.id)
    second_factor.remove(account)


def named_in(field: str, username: str) -> Account:
    """As a visitor finds it."""
    return Viewer(None).named_in(field, username)
