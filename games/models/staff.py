"""What staff have done, and why. A trigger refuses to change or remove a row."""

from django.conf import settings
from django.db import models
from django.db.models import Q

from accounts.models import Account
from games.models.games import Game
from games.models.reports import Report
from games.models.tournaments import Tournament

MAX_REASON_LENGTH = 500


class StaffAction(models.TextChoices):
    ABORT = "abort", "Abort"
    AWARD = "award", "Award the win"
    EXTEND = "extend", "Extend the timer"
    ANNUL = "annul", "Annul"
    REVEAL = "reveal", "Reveal the fleets"
    ANNUL_ALL = "annul_all", "Annul all rated games"
    SUSPEND = "suspend", "Suspend"
    RESTORE = "restore", "Restore"
    REVOKE_TOKENS = "revoke_tokens", "Revoke all tokens"
    SET_PASSWORD = "set_password", "Set a new password"
    SET_ROLES = "set_roles", "Set staff roles"
    START = "start", "Start the tournament"
    CANCEL = "cancel", "Cancel the tournament"
    REMOVE_ENTRANT = "remove_entrant", "Remove an entrant"
    MAKE_RATED = "make_rated", "Make it rated"
    ACT_ON = "act_on", "Close as acted on"
    DISMISS = "dismiss", "Dismiss the report"
    RENAME = "rename", "Rename"
    DELETE = "delete_account", "Delete the account"
    MARK_AS_BOT = "mark_as_bot", "Mark as a bot"
    MARK_AS_HUMAN = "mark_as_human", "Mark as a person again"
    ANNUL_PAIR = "annul_pair", "Annul a pair's games"
    TURN_OFF = "turn_off", "Turn the app off"
    TURN_ON = "turn_on", "Turn the app on"
    CHANGE_SITE = "change_site", "Change the settings"
    MAKE_INVITE = "make_invite", "Make an invite code"
    WITHDRAW_INVITE = "withdraw_invite", "Withdraw an invite code"
    SET_FACTOR = "second_factor", "Set up a second factor"
    RESET_FACTOR = "reset_factor", "Reset the second factor"


class AuditEntry(models.Model):
    """`detail` names seats, never accounts: names are added on reading, so that a deleted one vanishes."""

    at = models.DateTimeField()
    # Null for a command.
    staff = models.ForeignKey(Account, models.PROTECT, null=True, related_name="+")
    deed = models.CharField(max_length=16, choices=StaffAction)
    game = models.ForeignKey(Game, models.PROTECT, null=True, related_name="+")
    tournament = models.ForeignKey(Tournament, models.PROTECT, null=True, related_name="+")
    report = models.ForeignKey(Report, models.PROTECT, null=True, related_name="+")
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
