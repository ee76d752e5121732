"""Who is there: the service itself, its web processes, and the players' streams."""

from django.db import models

from accounts.models import Account
from core.ids import ID_LENGTH
from games.models.games import Game, loose_account


class Heartbeat(models.Model):
    """The one row that all web processes and sweeps share."""

    ID = 1

    id = models.SmallIntegerField(primary_key=True, default=ID)
    # Up to when moves have been getting through.
    beat_at = models.DateTimeField(null=True)
    # When the latest outage ended, and the latest that every game has been extended for.
    outage_at = models.DateTimeField(null=True)
    compensated_outage_at = models.DateTimeField(null=True)
    # When a sweep last finished, and how overdue the first game that it found was.
    swept_at = models.DateTimeField(null=True)
    lateness = models.FloatField(default=0)


class Outage(models.Model):
    """A gap in the heartbeat. A slow game is given back those of its turn when it next falls due."""

    ended_at = models.DateTimeField(primary_key=True)
    began_at = models.DateTimeField()


class Stall(models.Model):
    """Time that a player lost to the service, until the sweep has given it back."""

    pk = models.CompositePrimaryKey("game", "account")
    # No constraint: checking one would wait for the game's lock, which may be the very trouble.
    game = models.ForeignKey(Game, models.DO_NOTHING, db_index=False, db_constraint=False, related_name="+")
    account = loose_account()
    since = models.DateTimeField()
    until = models.DateTimeField()


class WebProcess(models.Model):
    """A lease on a process's presence rows. Once it has lapsed it is never renewed."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, db_collation="C")
    renewed_at = models.DateTimeField()
    lapsed = models.BooleanField(default=False)
    listeners = models.IntegerField(default=0)


class Presence(models.Model):
    """One open stream of a player's. Added and removed under the game's lock."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, db_collation="C")
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    seat = models.SmallIntegerField()
    process = models.ForeignKey(WebProcess, models.PROTECT, related_name="streams")


class AccountToClose(models.Model):
    """A deleted or suspended account that may still have live games, for the sweep to end."""

    account = models.OneToOneField(Account, models.CASCADE, primary_key=True, related_name="+")

    class Meta:
        db_table = "games_eviction"
