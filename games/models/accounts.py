"""What games keep for each account."""

from django.db import models

from accounts.models import Account
from games.models.games import Game


class AccountEvent(models.Model):
    """Numbered by `Account.last_event`, under the account's lock."""

    pk = models.CompositePrimaryKey("account", "number")
    account = models.ForeignKey(Account, models.CASCADE, db_index=False, related_name="events")
    number = models.BigIntegerField()
    data = models.JSONField()
    created_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(name="account_event_to_clear", fields=["created_at"])]


class IdempotencyKey(models.Model):
    """The game that a request made, and a hash of what it asked for."""

    account = models.ForeignKey(Account, models.CASCADE, db_index=False, related_name="+")
    key_hash = models.CharField(max_length=64, db_collation="C")
    request_hash = models.CharField(max_length=64)
    game = models.ForeignKey(Game, models.CASCADE, db_index=False, related_name="+")
    created_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_game_a_key", fields=["account", "key_hash"])]


class Eviction(models.Model):
    """A deleted or suspended account that may still have live games, for the sweep to end."""

    account = models.OneToOneField(Account, models.CASCADE, primary_key=True, related_name="+")
