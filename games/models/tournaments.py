"""A tournament, its entrants, their matches and the matches' games. All change under the first's lock."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from accounts.models import Account
from core.addresses import ADDRESS_KEY_LENGTH
from core.ids import ID_LENGTH, new_id
from games.models.games import Game, Visibility, loose_account

MAX_NAME_LENGTH = 100


class Stage(models.TextChoices):
    OPEN = "open"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class Withdrawal(models.TextChoices):
    WITHDREW = "withdrew"
    REMOVED = "removed"
    NO_SHOW = "no_show"
    ACCOUNT_CLOSED = "account_closed"


class Cancellation(models.TextChoices):
    ORGANISER = "organiser"
    STAFF = "staff"
    TOO_FEW_ENTRANTS = "too_few_entrants"
    ORGANISER_GONE = "organiser_gone"
    NEVER_STARTED = "never_started"


class Tournament(models.Model):
    id = models.CharField(primary_key=True, max_length=ID_LENGTH, db_collation="C", default=new_id)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    organiser = models.ForeignKey(Account, models.PROTECT, related_name="+")
    format = models.CharField(max_length=16)
    ruleset = models.CharField(max_length=32)
    # The fields of `Rules`, or null if they are a ruleset's; and those of `Options`.
    rules = models.JSONField(null=True)
    options = models.JSONField()
    kind = models.CharField(max_length=8)
    games_per_match = models.IntegerField()
    games_at_once = models.IntegerField()
    # As asked for, until the start fixes it.
    rounds = models.IntegerField(null=True)
    max_players = models.IntegerField()
    starts_at = models.DateTimeField(null=True)
    visibility = models.CharField(max_length=16, choices=Visibility)
    rated = models.BooleanField(default=False)

    status = models.CharField(max_length=16, choices=Stage, default=Stage.OPEN)
    cancellation = models.CharField(max_length=16, choices=Cancellation, null=True)
    round = models.IntegerField(default=0)
    winner = loose_account(null=True)
    created_at = models.DateTimeField()
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    # Goes up with every change to the standings, so that they can be kept in between.
    revision = models.IntegerField(default=0)
    # When the pass must next look at it, if none of its games ends first; and when it last did.
    due_at = models.DateTimeField(null=True)
    visited_at = models.DateTimeField()
    # The organiser's `address_key`, for taking turns.
    made_from = models.CharField(max_length=ADDRESS_KEY_LENGTH, blank=True, db_default="")
    # Until when a match of it rests: see `games.tournaments.abandoning`.
    resting_until = models.DateTimeField(null=True)
    # For those that finished while aborted games counted, so that their standings stay as they were.
    counts_aborted = models.BooleanField(default=False, db_default=False)

    class Meta:
        default_permissions = ["view"]
        indexes = [
            models.Index(name="tournament_due", fields=["due_at"], condition=Q(due_at__isnull=False)),
            models.Index(name="tournament_newest", fields=["-created_at", "-id"]),
            models.Index(name="tournament_newest_by_status", fields=["status", "-created_at", "-id"]),
        ]

    def __str__(self) -> str:
        return self.name


class Entrant(models.Model):
    """Before the start there is no seed, and only someone who was removed keeps a row once out."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, db_index=False, related_name="entrants")
    account = models.ForeignKey(Account, models.PROTECT, related_name="+")
    seed = models.IntegerField(null=True)
    # The `address_key` that it entered from.
    made_from = models.CharField(max_length=ADDRESS_KEY_LENGTH, blank=True, db_default="")
    withdrawal = models.CharField(max_length=16, choices=Withdrawal, null=True)
    has_played = models.BooleanField(default=False)
    missed_in_a_row = models.IntegerField(default=0)
    # Games won by sinking the whole fleet, and the shots that they took.
    sinkings = models.IntegerField(default=0)
    shots = models.IntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_entry_an_account", fields=["tournament", "account"]),
            models.UniqueConstraint(name="one_entrant_a_seed", fields=["tournament", "seed"]),
        ]


class Match(models.Model):
    """A stored `MatchState`. `players` are seeds, and the first of them opens the odd-numbered games."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, db_index=False, related_name="matches")
    round = models.IntegerField()
    position = models.IntegerField()
    players = ArrayField(models.IntegerField())
    wins = ArrayField(models.IntegerField())
    ended = models.IntegerField(default=0)
    started = models.IntegerField(default=0)
    over = models.BooleanField(default=False)
    winner = models.IntegerField(null=True)
    walkover = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_match_a_position", fields=["tournament", "round", "position"])
        ]


class MatchGame(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, db_index=False, related_name="games")
    match = models.ForeignKey(Match, models.CASCADE, db_index=False, related_name="games")
    number = models.IntegerField()
    game = models.OneToOneField(Game, models.PROTECT, related_name="+")
    # Whether its result is in the match's score.
    counted = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_nth_game_a_match", fields=["match", "number"])]
        indexes = [
            models.Index(name="match_game_in_order", fields=["tournament", "id"]),
            models.Index(name="match_game_to_count", fields=["tournament"], condition=Q(counted=False)),
        ]
