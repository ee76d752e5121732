from django.db import models
from django.db.models import Q

from accounts.models import Account


class FairPlay(models.Model):
    """An account's `Evidence`, as of its latest game to be measured. It is for staff alone."""

    account = models.OneToOneField(Account, models.CASCADE, primary_key=True, related_name="fair_play")
    games = models.IntegerField()
    shots = models.IntegerField()
    extra_hits = models.FloatField()
    hits_score = models.FloatField()
    agreement = models.FloatField(null=True)
    knows_the_fleet = models.BooleanField()
    plays_like_a_program = models.BooleanField()
    trades_wins = models.BooleanField()

    class Meta:
        default_permissions = ["view"]
        verbose_name_plural = "fair play"
        indexes = [
            models.Index(
                name="fair_play_stands_out",
                fields=["-hits_score"],
                condition=Q(knows_the_fleet=True) | Q(plays_like_a_program=True) | Q(trades_wins=True),
            )
        ]
