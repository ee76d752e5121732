from django.db import models

from accounts.models import Account
from games.models.games import Game, loose_account
from games.models.tournaments import Tournament


class IdempotencyKey(models.Model):
    """The game or the tournament that a request made, and a hash of what it asked for."""

    account = models.ForeignKey(Account, models.CASCADE, db_index=False, related_name="+")
    key_hash = models.CharField(max_length=64, db_collation="C")
    request_hash = models.CharField(max_length=64)
    game = models.ForeignKey(Game, models.CASCADE, null=True, db_index=False, related_name="+")
    tournament = models.ForeignKey(Tournament, models.CASCADE, null=True, db_index=False, related_name="+")
    created_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_game_a_key", fields=["account", "key_hash"])]


class Challenge(models.Model):
    """A recent challenge, kept for the limit on them. `guests_at` is the hash of a guest's address."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="+")
    sender = loose_account()
    guests_at = models.CharField(max_length=64, db_collation="C", null=True)
    recipient = loose_account()
    created_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(name="challenge_recent", fields=["recipient", "created_at"])]
