"""A rating changes only under its account's lock, but for `unlist_idle_players`."""

from django.db import models
from django.db.models import Q

from accounts.models import Account
from games.models.games import Game, loose_account


class Rating(models.Model):
    """`deviation` is as it stood at `rated_at`. The fields after that serve the leaderboard."""

    account = models.ForeignKey(Account, models.CASCADE, db_index=False, related_name="ratings")
    ruleset = models.CharField(max_length=32)
    rating = models.FloatField()
    deviation = models.FloatField()
    volatility = models.FloatField()
    wins = models.IntegerField(default=0)
    losses = models.IntegerField(default=0)
    rated_at = models.DateTimeField()
    kind = models.CharField(max_length=8)
    listed = models.BooleanField()
    # When time away makes it provisional again. Null if it is provisional, and soon after that time.
    settled_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_rating_a_ruleset", fields=["account", "ruleset"])]
        indexes = [
            models.Index(
                name="rating_leaderboard",
                fields=["ruleset", "kind", "-rating", "-account"],
                condition=Q(listed=True),
            ),
            # Most ratings are provisional, and a page of the others must not have to pass over them.
            models.Index(
                name="rating_settled_leaderboard",
                fields=["ruleset", "kind", "-rating", "-account"],
                condition=Q(listed=True, settled_until__isnull=False),
            ),
        ]


class RatingChange(models.Model):
    """In the whole numbers that players see. A reversal undoes an annulled or corrected game's change."""

    account = models.ForeignKey(Account, models.CASCADE, db_index=False, related_name="rating_changes")
    opponent = loose_account()
    game = models.ForeignKey(Game, models.PROTECT, db_index=False, related_name="rating_changes")
    ruleset = models.CharField(max_length=32)
    reversal = models.BooleanField(default=False)
    # The number of the game's `result_corrected` event that caused it, or 0.
    correction = models.IntegerField(default=0, db_default=0)
    before = models.IntegerField()
    after = models.IntegerField()
    deviation = models.IntegerField()
    # The number of the account's event that told of it, which puts its history in order.
    number = models.BigIntegerField()
    created_at = models.DateTimeField()
    # Whether the seasons' tables have taken it in.
    counted = models.BooleanField(default=False, db_default=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_change_and_one_reversal", fields=["game", "account", "reversal", "correction"]
            )
        ]
        indexes = [
            models.Index(name="rating_history", fields=["account", "-number"]),
            models.Index(name="rating_changes_of_a_pair", fields=["account", "opponent", "created_at"]),
            models.Index(name="rating_changes_to_count", fields=["id"], condition=Q(counted=False)),
        ]
