"""What staff have done and why, what they have noted, and what they have arranged."""

from contextvars import ContextVar

from django.conf import settings
from django.db import models
from django.db.models import Q

from accounts.models import Account, Club, Token
from core.ids import ID_LENGTH
from games.models.games import Game, Visibility
from games.models.reports import Report
from games.models.tournaments import Tournament

MAX_REASON_LENGTH = 500
MAX_NOTE_LENGTH = 2000

# During a request to the staff API, its token. It limits what may be done, and goes into each audit entry.
acting_token: ContextVar[Token | None] = ContextVar("acting_token", default=None)


def acting_token_id() -> str:
    token = acting_token.get()
    return token.id if token else ""


def acting_token_name() -> str:
    token = acting_token.get()
    return token.name if token else ""


class AuditEntry(models.Model):
    """A trigger refuses to change or remove one.

    `detail` names seats, never accounts: names are added on reading, so that a deleted one vanishes.
    """

    at = models.DateTimeField()
    # Null for a command, and for what the service does when its time comes.
    staff = models.ForeignKey(Account, models.PROTECT, null=True, related_name="+")
    # Copied, since the entry outlasts the token.
    token_id = models.CharField(max_length=ID_LENGTH, default=acting_token_id, db_default="")
    token_name = models.CharField(max_length=100, default=acting_token_name, db_default="")
    # The name of a `StaffAction`.
    deed = models.CharField(max_length=16)
    game = models.ForeignKey(Game, models.PROTECT, null=True, related_name="+")
    tournament = models.ForeignKey(Tournament, models.PROTECT, null=True, related_name="+")
    report = models.ForeignKey(Report, models.PROTECT, null=True, related_name="+")
    club = models.ForeignKey(Club, models.PROTECT, null=True, related_name="+")
    # No constraint: an idle guest may be cleared away, and an app deleted. The entry outlasts them.
    account = models.ForeignKey(Account, models.DO_NOTHING, null=True, db_constraint=False, related_name="+")
    application = models.ForeignKey(
        settings.OAUTH2_PROVIDER_APPLICATION_MODEL,
        models.DO_NOTHING,
        null=True,
        db_constraint=False,
        related_name="+",
    )
    detail = models.TextField(blank=True)
    reason = models.CharField(max_length=MAX_REASON_LENGTH)

    class Meta:
        verbose_name = "audit entry"
        verbose_name_plural = "audit entries"
        default_permissions = ["view"]
        constraints = [models.CheckConstraint(name="audit_entry_has_a_reason", condition=~Q(reason=""))]

    def __str__(self) -> str:
        return f"entry {self.pk}"


class SubmittedForm(models.Model):
    """A confirmation that has been sent, or an `Idempotency-Key`, so that a repeat is not carried out."""

    id = models.CharField(primary_key=True, max_length=64, db_collation="C")
    created_at = models.DateTimeField(auto_now_add=True)
    # For the API: what was asked for, and what came of it. Neither holds a name.
    request_hash = models.CharField(max_length=64, default="", db_default="")
    outcome = models.JSONField(null=True)


class Note(models.Model):
    """On an account or a game, for staff alone. Unlike a reason it can be removed."""

    account = models.ForeignKey(Account, models.CASCADE, null=True, related_name="+")
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="+")
    staff = models.ForeignKey(Account, models.PROTECT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.CheckConstraint(name="note_has_one_subject", condition=Q(account=None) ^ Q(game=None))
        ]


class ArrangedGame(models.Model):
    """A game that is yet to start, under the id that it will have. `setup` is as in `Game`."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, db_collation="C")
    seat0 = models.ForeignKey(Account, models.CASCADE, related_name="+")
    seat1 = models.ForeignKey(Account, models.CASCADE, related_name="+")
    setup = models.JSONField()
    ruleset = models.CharField(max_length=32)
    ranked = models.BooleanField()
    visibility = models.CharField(max_length=16, choices=Visibility)
    starts_at = models.DateTimeField(db_index=True)
    created_at = models.DateTimeField()

    class Meta:
        default_permissions = ["view"]

    def __str__(self) -> str:
        return f"{self.seat0} v {self.seat1} ({self.id})"
