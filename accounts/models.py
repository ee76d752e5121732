from hashlib import scrypt
from typing import Any, ClassVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Collate, Lower, Upper
from django.utils import timezone

from core.addresses import ADDRESS_KEY_LENGTH
from core.api.callers import Scope
from core.ids import ID_LENGTH, digest, new_id

USERNAME_PATTERN = "[A-Za-z0-9_-]{3,24}"
validate_username = RegexValidator(
    rf"\A{USERNAME_PATTERN}\Z", "Use 3 to 24 characters, each a letter from A to Z, a digit, _ or -."
)
LOWER_NAME = Collate(Lower("username"), "C")
UNMANAGED = models.Q(managed_by=None)
MAX_NAME_LENGTH = 80
MAX_VERSION_LENGTH = 64


class Kind(models.TextChoices):
    HUMAN = "human"
    BOT = "bot"
    GUEST = "guest"


def name_hash(username: str) -> str:
    return digest(username.lower())


def sealed(hashed_name: str, salt: str) -> str:
    """A `name_hash` under the site's salt, and slow to guess, since names are short."""
    return scrypt(hashed_name.encode(), salt=salt.encode(), n=2**12, r=8, p=1, dklen=32).hex()


def was_given_up(username: str, *, except_by: "Account | None" = None) -> bool:
    """Whether it is the name of a deleted account, or one that staff have taken from an account."""
    if FormerName.objects.filter(name_hash=name_hash(username)).exclude(account=except_by).exists():
        return True
    salt = SiteSettings.objects.values_list("name_salt", flat=True).first()
    return bool(salt and RetiredName.objects.filter(seal=sealed(name_hash(username), salt)).exists())


class AccountManager(BaseUserManager["Account"]):
    def named(self, username: str) -> "Account | None":
        """Never a managed account, so that no caller can show one by mistake: see `accounts.privacy`."""
        account = self.any_named(username)
        return None if account is None or account.managed_by_id else account

    def any_named(self, username: str) -> "Account | None":
        """A managed account too. For staff, and for telling whether a name is taken."""
        return self.filter(name_hash=name_hash(username), deleted_at=None).first()

    def signing_in_as(self, username: str) -> "Account | None":
        """Someone whom staff have renamed may not know it yet."""
        renamed = self.filter(UNMANAGED, former_names__name_hash=name_hash(username), deleted_at=None)
        return self.named(username) or renamed.first()

    def get_by_natural_key(self, username: str | None) -> "Account":
        return self.get(name_hash=name_hash(username or ""))

    def create_superuser(self, username: str, password: str | None = None, **fields: Any) -> "Account":
        if was_given_up(username):
            raise ValidationError("That username was once another account's. Choose another.")
        account = Account(is_staff=True, is_superuser=True, **fields)
        account.take_name(username)
        account.set_password(password)
        account.save()
        return account


class Account(AbstractBaseUser, PermissionsMixin):
    """A deleted account keeps its row, with no name: see `RetiredName`."""

    id = models.CharField(
        primary_key=True, max_length=ID_LENGTH, db_collation="C", default=new_id, editable=False
    )
    username = models.CharField(max_length=24, null=True, unique=True, validators=[validate_username])
    name_hash = models.CharField(max_length=64, db_collation="C", null=True, unique=True, editable=False)
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.HUMAN)
    # For one of the service's own bots, the computer level that plays its games. Nobody can sign in to it.
    house = models.CharField(max_length=16, null=True, unique=True, editable=False)
    is_staff = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    suspended_at = models.DateTimeField(null=True, editable=False)
    deleted_at = models.DateTimeField(null=True, editable=False)
    last_event = models.BigIntegerField(default=0, editable=False)
    # Raising it ends every session on the site's own pages: the admin and the OAuth sign-in.
    sign_outs = models.IntegerField(default=0, db_default=0, editable=False)
    # A managed account's club, and the name that its leader gave it. Only that club's members see either.
    managed_by = models.ForeignKey(
        "Club", models.PROTECT, null=True, db_index=False, editable=False, related_name="managed"
    )
    display_name = models.CharField(max_length=MAX_NAME_LENGTH, null=True, editable=False)

    USERNAME_FIELD = "username"
    objects: ClassVar[AccountManager] = AccountManager()

    class Meta:
        indexes = [
            # A search must not have to pass over the managed accounts, which it never shows to strangers.
            models.Index(LOWER_NAME, name="account_by_name", condition=UNMANAGED),
            models.Index("kind", LOWER_NAME, name="account_by_kind_and_name", condition=UNMANAGED),
            models.Index(fields=["managed_by"], name="account_by_club", condition=~UNMANAGED),
        ]

    def __str__(self) -> str:
        return self.username or f"{'deleted' if self.deleted_at else 'guest'} {self.id}"

    @property
    def is_active(self) -> bool:  # type: ignore[override]
        return self.suspended_at is None and self.deleted_at is None

    def get_session_auth_hash(self) -> str:
        return super().get_session_auth_hash() + (f".{self.sign_outs}" if self.sign_outs else "")

    def take_name(self, username: str) -> None:
        self.username = username
        self.name_hash = name_hash(username)


class Token(models.Model):
    """The secret has 256 random bits, so a plain hash is enough to keep it."""

    id = models.CharField(
        primary_key=True, max_length=ID_LENGTH, db_collation="C", default=new_id, editable=False
    )
    account = models.ForeignKey(Account, models.CASCADE, related_name="tokens")
    secret_hash = models.CharField(max_length=64, db_collation="C", unique=True, editable=False)
    name = models.CharField(max_length=100, blank=True)
    scopes = ArrayField(models.CharField(max_length=16, choices=Scope))
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    expires_at = models.DateTimeField(null=True)
    app = models.ForeignKey(
        settings.OAUTH2_PROVIDER_APPLICATION_MODEL, models.CASCADE, null=True, related_name="+"
    )
    # While its app is turned off, or that app's developer is suspended.
    paused = models.BooleanField(default=False, db_default=False)
    # Of the OAuth code and verifier that it was given for. If they come again, it is revoked.
    grant_hash = models.CharField(max_length=64, db_collation="C", null=True, editable=False)
    # A label for the games that it plays.
    version = models.CharField(max_length=MAX_VERSION_LENGTH, null=True)
    # Only a staff token has these, and it has no scopes.
    staff_permissions = ArrayField(models.CharField(max_length=100), null=True, editable=False)

    class Meta:
        indexes = [
            models.Index(
                fields=["grant_hash"], condition=models.Q(grant_hash__isnull=False), name="token_grant"
            )
        ]


class Suspension(models.Model):
    """What a suspended account is told. One that has no end and no note needs no row."""

    account = models.OneToOneField(Account, models.CASCADE, primary_key=True, related_name="suspension")
    until = models.DateTimeField(null=True, db_index=True)
    note = models.CharField(max_length=200, blank=True)


class AccountEvent(models.Model):
    """Numbered by `Account.last_event`, under the account's lock."""

    pk = models.CompositePrimaryKey("account", "number")
    account = models.ForeignKey(Account, models.CASCADE, db_index=False, related_name="events")
    number = models.BigIntegerField()
    # The event is in one of these, and `data` is `{}` if it is `packed`. See `accounts.notifications`.
    data = models.JSONField()
    packed = models.BinaryField(null=True)
    created_at = models.DateTimeField()

    class Meta:
        db_table = "games_accountevent"  # As released.
        indexes = [models.Index(name="account_event_to_clear", fields=["created_at"])]


class Challengers(models.TextChoices):
    ANYONE = "anyone"
    ACCOUNTS = "accounts"
    FOLLOWING = "following"
    NOBODY = "nobody"


class Preferences(models.Model):
    """An account with no row has the defaults. A null list allows everything, but see `rulesets_taken`."""

    account = models.OneToOneField(Account, models.CASCADE, primary_key=True, related_name="preferences")
    challenges = models.CharField(max_length=16, choices=Challengers, default=Challengers.ANYONE)
    rulesets = ArrayField(models.CharField(max_length=32), null=True)
    timers = ArrayField(models.CharField(max_length=16), null=True)
    show_online = models.BooleanField(default=True)
    # Null goes by the kind of account.
    slow_games = models.BooleanField(null=True)
    mail_notices = models.BooleanField(default=True)


class Link(models.Model):
    """What `account` has chosen about `other`."""

    account = models.ForeignKey(Account, models.CASCADE, db_index=False, related_name="+")
    other = models.ForeignKey(Account, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(name="one_%(class)s_a_pair", fields=["account", "other"])]


class Block(Link):
    pass


class Follow(Link):
    pass


class Club(models.Model):
    """Lock it after any account. One that has been closed for too long keeps its row, with no name."""

    id = models.CharField(
        primary_key=True, max_length=ID_LENGTH, db_collation="C", default=new_id, editable=False
    )
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    description = models.TextField(blank=True)
    public = models.BooleanField(default=False)
    # For joining. Kept as it is, since leaders are shown it.
    code = models.CharField(max_length=32)
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)
    closed_by_staff = models.BooleanField(default=False)
    erased = models.BooleanField(default=False)

    class Meta:
        default_permissions = ["view"]
        permissions = [("manage_clubs", "Can rename, close and reopen a club, and give it a leader")]
        indexes = [
            models.Index(
                name="club_public_newest",
                fields=["-created_at", "-id"],
                condition=models.Q(public=True, closed_at=None),
            )
        ]

    def __str__(self) -> str:
        return self.name or f"erased club {self.id}"


class Membership(models.Model):
    """It changes under its account's lock and its club's. A managed account has one: in `managed_by`."""

    club = models.ForeignKey(Club, models.CASCADE, db_index=False, related_name="memberships")
    account = models.ForeignKey(Account, models.CASCADE, related_name="memberships")
    leader = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    # By a leader, who can undo it for a time. Until then it counts for nothing.
    removed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_membership_a_club", fields=["club", "account"])]
        indexes = [
            models.Index(
                name="membership_removed", fields=["removed_at"], condition=models.Q(removed_at__isnull=False)
            )
        ]


class Enrolment(models.Model):
    """Who made a managed account, and how it signs in. It stays, with no code, once its owner has it."""

    account = models.OneToOneField(Account, models.CASCADE, related_name="enrolment")
    made_by = models.ForeignKey(Account, models.PROTECT, related_name="+")
    code_hash = models.CharField(max_length=64, db_collation="C", null=True, unique=True)
    # From when its owner may choose a password. Its club manages it until they do.
    released_at = models.DateTimeField(null=True)


class LastSeen(models.Model):
    """Apart from the account's row, whose lock it must not wait for."""

    account = models.OneToOneField(
        Account, models.CASCADE, primary_key=True, db_constraint=False, related_name="last_seen"
    )
    at = models.DateTimeField(db_index=True)


class FormerName(models.Model):
    """A name that staff took from an account. Nobody else can ever have it."""

    name_hash = models.CharField(primary_key=True, max_length=64, db_collation="C")
    account = models.ForeignKey(Account, models.CASCADE, related_name="former_names")
    # For staff. Null where only the hash was kept.
    username = models.CharField(max_length=24, null=True)


class RetiredName(models.Model):
    """A deleted account's name, `sealed`, so that nobody else can have it. It does not say whose it was."""

    seal = models.CharField(primary_key=True, max_length=64, db_collation="C")


class TurnedOffApp(models.Model):
    app = models.OneToOneField(
        settings.OAUTH2_PROVIDER_APPLICATION_MODEL,
        models.CASCADE,
        primary_key=True,
        related_name="turned_off",
    )


class SignUps(models.TextChoices):
    OPEN = "open"
    INVITE = "invite"
    CLOSED = "closed"


class Switch(models.TextChoices):
    ON = "on"
    OFF = "off"


class Visitors(models.TextChoices):
    AUTO = "auto"
    ON = "on"
    OFF = "off"


class SiteSettings(models.Model):
    """One row, or with the defaults none."""

    ID = 1

    id = models.SmallIntegerField(primary_key=True, default=ID)
    sign_ups = models.CharField(max_length=8, choices=SignUps, default=SignUps.OPEN.value)
    guests = models.CharField(max_length=8, choices=Switch, default=Switch.ON.value)
    visitors = models.CharField(max_length=8, choices=Visitors, default=Visitors.AUTO.value)
    announcement = models.TextField(blank=True)
    maintenance = models.CharField(max_length=8, choices=Switch, default=Switch.OFF.value)
    # For `RetiredName`, from the first deletion on. Unlike the secret key, it travels with a backup.
    name_salt = models.CharField(max_length=ID_LENGTH, blank=True, editable=False)

    class Meta:
        default_permissions = ["view"]
        verbose_name = verbose_name_plural = "site settings"


class InviteCode(models.Model):
    code = models.CharField(max_length=32, db_collation="C", unique=True)
    uses = models.IntegerField()
    used = models.IntegerField(default=0)
    withdrawn = models.BooleanField(default=False)
    created_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.code} (number {self.id}, used {self.used} of {self.uses})"


class Webhook(models.Model):
    """It goes with the token that made it. `events` is null for all of them."""

    id = models.CharField(
        primary_key=True, max_length=ID_LENGTH, db_collation="C", default=new_id, editable=False
    )
    account = models.ForeignKey(Account, models.CASCADE, related_name="+")
    token = models.ForeignKey(Token, models.CASCADE, related_name="+")
    url = models.TextField()
    # Kept as it is, since signing needs it.
    secret = models.CharField(max_length=64)
    events = ArrayField(models.CharField(max_length=64), null=True)
    created_at = models.DateTimeField(default=timezone.now)
    # The `address_key` of whoever made it, for taking turns.
    made_from = models.CharField(max_length=ADDRESS_KEY_LENGTH, blank=True)
    # No call starts before this: one is under way, or the last one failed.
    rests_until = models.DateTimeField(default=timezone.now)
    # What its receiver asked for with `Retry-After`. Only a test is sent sooner.
    not_before = models.DateTimeField(null=True)
    # Calls that have failed in a row, and when the first and the last of them did.
    failures = models.IntegerField(default=0)
    failing_since = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True)
    disabled_reason = models.TextField(null=True)


class Delivery(models.Model):
    """One event for one webhook. It is pending while it has `due_at`."""

    # No constraint: a game's ending must not fail because a webhook is being deleted just then.
    webhook = models.ForeignKey(
        Webhook, models.CASCADE, db_index=False, db_constraint=False, related_name="deliveries"
    )
    # Its number in the account's log. Null for a test.
    event = models.BigIntegerField(null=True)
    type = models.CharField(max_length=64)
    # The whole event, if it is in no log, as a staff webhook's are not. `event` is then 0.
    data = models.JSONField(null=True)
    created_at = models.DateTimeField()
    due_at = models.DateTimeField(null=True)
    attempts = models.IntegerField(default=0, db_default=0)
    delivered = models.BooleanField(default=False, db_default=False)
    response_status = models.SmallIntegerField(null=True)
    error = models.TextField(null=True)

    class Meta:
        indexes = [
            models.Index(name="delivery_newest", fields=["webhook", "-id"]),
            models.Index(
                name="delivery_pending",
                fields=["webhook", "due_at", "id"],
                condition=models.Q(due_at__isnull=False),
            ),
        ]


class Email(models.Model):
    """An account's mail address, which counts once it is confirmed. It changes under the account's lock."""

    account = models.OneToOneField(Account, models.CASCADE, primary_key=True, related_name="+")
    address = models.EmailField(null=True)
    pending = models.EmailField(null=True)
    # New with each change of either address. Links are signed with it, so a change voids them.
    nonce = models.CharField(max_length=ID_LENGTH, default=new_id)
    # The `address_key` that it was added from, for taking turns.
    made_from = models.CharField(max_length=ADDRESS_KEY_LENGTH, blank=True)
    # The last event of the account's log that notices have dealt with, and when to deal with later ones.
    noticed_event = models.BigIntegerField(default=0)
    notice_due_at = models.DateTimeField(null=True)
    notice_sent_at = models.DateTimeField(null=True)
    # How often the mail server has put off the notice that is due.
    notice_failures = models.IntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(Upper("address"), name="email_by_address"),
            models.Index(
                name="email_notice_due",
                fields=["notice_due_at"],
                condition=models.Q(notice_due_at__isnull=False),
            ),
        ]


class Purpose(models.TextChoices):
    CONFIRM = "confirm"
    RESET = "reset"
    # Alerts, which tell an address what has happened to its account.
    NEW_PASSWORD = "new_password"
    NEW_ADDRESS = "new_address"
    NO_ADDRESS = "no_address"
    TAKEN_BACK = "taken_back"
    WEBHOOK_OFF = "webhook_off"
    # A notice has a row only once it has been given up, for the admin to count.
    NOTICE = "notice"
    # Not a mail: the sender is to remove the files that it wrote for a deleted account.
    ERASE = "erase"


class Mail(models.Model):
    """A mail to send, while it has `due_at`. It is kept for a day, to count what was sent and what failed."""

    purpose = models.CharField(max_length=16, choices=Purpose)
    # A reset has only `typed` at first. Finding its accounts later keeps the request's time from telling.
    typed = models.CharField(max_length=254, null=True)
    account = models.ForeignKey(Account, models.CASCADE, null=True, related_name="+")
    nonce = models.CharField(max_length=ID_LENGTH, null=True)
    # For an alert, the address that the account had at the time.
    to = models.EmailField(null=True)
    # The `address_key` of whoever asked for it.
    asked_from = models.CharField(max_length=ADDRESS_KEY_LENGTH, blank=True)
    # Once it is sent, the hash of what it counts against: see `accounts.mail.letters`.
    sent_to = models.CharField(max_length=64, db_collation="C", null=True, db_index=True)
    sent_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(null=True, default=timezone.now, db_index=True)
    attempts = models.IntegerField(default=0)
    # Whether the last attempt did.
    failed = models.BooleanField(default=False)
