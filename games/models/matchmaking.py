"""A ticket changes only under its account's lock."""

from django.db import models
from django.db.models import Q

from accounts.models import Account
from games.models.games import Game, loose_account


class Ticket(models.Model):
    """It is matched while `game` is live, and waiting while it has `waiting_since` and has not lapsed."""

    account = models.OneToOneField(Account, models.CASCADE, primary_key=True, related_name="ticket")
    ruleset = models.CharField(max_length=32)
    kind = models.CharField(max_length=8)
    rating = models.FloatField()
    # Whether a house bot will do.
    house = models.BooleanField(db_default=False, default=False)
    waiting_since = models.DateTimeField(null=True)
    seen_at = models.DateTimeField()
    game = models.ForeignKey(Game, models.PROTECT, null=True, db_index=False, related_name="+")
    last_opponent = loose_account(null=True)

    class Meta:
        indexes = [
            models.Index(name="ticket_to_pair", fields=["seen_at"], condition=Q(waiting_since__isnull=False))
        ]
