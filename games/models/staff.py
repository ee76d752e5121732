"""What staff have done, and why. A trigger refuses to change or remove a row."""

from django.conf import settings
from django.db import models
from django.db.models import Q

from accounts.models import Account, Club
from games.models.games import Game
from games.models.reports import Report
from games.models.tournaments import Tournament

MAX_REASON_LENGTH = 500


class AuditEntry(models.Model):
    """`detail` names seats, never accounts: names are added on reading, so that a deleted one vanishes."""

    at = models.DateTimeField()
    # Null for a command.
    staff = models.ForeignKey(Account, models.PROTECT, null=True, related_name="+")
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
    """A confirmation that has been sent, so that a double click does not carry it out twice."""

    id = models.CharField(primary_key=True, max_length=64, db_collation="C")
    created_at = models.DateTimeField(auto_now_add=True)
