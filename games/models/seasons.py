"""Both tables change only under `games.ratings.seasons.lock_seasons`."""

from django.db import models
from django.db.models import F, Q

from accounts.models import Account

MAX_SEASON_NAME = 40
DEFAULT_MIN_GAMES = 10


class Season(models.Model):
    """It has the games that end from `starts_at` until just before `ends_at`. No two overlap."""

    id = models.CharField(primary_key=True, max_length=MAX_SEASON_NAME + 10, db_collation="C")
    name = models.CharField(max_length=MAX_SEASON_NAME)
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    min_games = models.IntegerField(default=DEFAULT_MIN_GAMES)
    # Whether it has ended, and its results have their ranks.
    closed = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ["view"]
        constraints = [
            models.CheckConstraint(
                name="season_ends_after_it_starts", condition=Q(ends_at__gt=F("starts_at"))
            )
        ]

    def __str__(self) -> str:
        return self.name


class SeasonResult(models.Model):
    """A player's rated games in a season, and their rating at its end. `deviation` is as at `rated_at`."""

    season = models.ForeignKey(Season, models.CASCADE, db_index=False, related_name="results")
    account = models.ForeignKey(Account, models.CASCADE, related_name="+")
    ruleset = models.CharField(max_length=32)
    wins = models.IntegerField()
    losses = models.IntegerField()
    rating = models.IntegerField()
    deviation = models.IntegerField()
    rated_at = models.DateTimeField()
    # Once the season has closed: the account's kind at that time, or blank if it was suspended or deleted.
    kind = models.CharField(max_length=8, null=True)
    rank = models.IntegerField(null=True)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(name="one_result_a_season", fields=["season", "ruleset", "account"])
        ]
        indexes = [
            models.Index(
                name="season_kept_table",
                fields=["season", "ruleset", "kind", "rank"],
                condition=Q(rank__isnull=False),
            )
        ]
