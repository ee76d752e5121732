"""What players tell staff of each other."""

from django.db import models
from django.db.models import Q

from accounts.models import Account
from core.ids import ID_LENGTH, new_id
from games.models.games import Game

MAX_REPORT_LENGTH = 2000


class Complaint(models.TextChoices):
    CHEATING = "cheating"
    ABUSE = "abuse"
    NAME = "name"
    OTHER = "other"


class ReportStatus(models.TextChoices):
    OPEN = "open"
    ACTED_ON = "acted_on"
    DISMISSED = "dismissed"


class Report(models.Model):
    """`account` is the player reported, who never sees it."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, db_collation="C", default=new_id)
    reporter = models.ForeignKey(Account, models.PROTECT, related_name="+")
    account = models.ForeignKey(Account, models.PROTECT, related_name="+")
    reason = models.CharField(max_length=16, choices=Complaint)
    text = models.TextField(blank=True)
    game = models.ForeignKey(Game, models.PROTECT, null=True, db_index=False, related_name="+")
    status = models.CharField(max_length=16, choices=ReportStatus, default=ReportStatus.OPEN)
    created_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ["view"]
        indexes = [
            models.Index(name="report_open", fields=["account"], condition=Q(status="open")),
            models.Index(name="report_newest", fields=["-created_at", "-id"]),
        ]

    def __str__(self) -> str:
        return f"Report on {self.account}"
