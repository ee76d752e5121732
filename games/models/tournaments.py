"""A tournament, its entrants, their matches and the matches' games. All change under the first's lock."""

from datetime import timedelta

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from accounts.models import Account, Club
from core.addresses import ADDRESS_KEY_LENGTH
from core.ids import ID_LENGTH, new_id
from games.models.games import Game, Visibility, loose_account

MAX_NAME_LENGTH = 100
MAX_DESCRIPTION_LENGTH = 2000
MAX_REASON_LENGTH = 200


class Stage(models.TextChoices):
    OPEN = "open"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class Withdrawal(models.TextChoices):
    WITHDREW = "withdrew"
    REMOVED = "removed"
    NO_SHOW = "no_show"  # Stored by 0.2.0. Someone who misses a game now sits out.
    ACCOUNT_CLOSED = "account_closed"
    LEFT_CLUB = "left_club"


class SittingOut(models.TextChoices):
    ASKED = "asked"
    MISSED = "missed"
    ORGANISER = "organiser"


class NextRound(models.TextChoices):
    AUTOMATIC = "automatic"
    MANUAL = "manual"


class Repeat(models.TextChoices):
    DAILY = "daily"
    WEEKLY = "weekly"


class Role(models.TextChoices):
    """In which someone changed a tournament."""

    ORGANISER = "organiser"
    STAFF = "staff"
    ENTRANT = "entrant"
    SERVICE = "service"


class Change(models.TextChoices):
    EDITED = "edited"
    PAUSED = "paused"
    RESUMED = "resumed"
    ENTERED = "entered"  # By their club's leader. It is told, but not kept in the history.
    ENTERED_LATE = "entered_late"
    SAT_OUT = "sat_out"
    BROUGHT_BACK = "brought_back"
    REMOVED = "removed"
    REINSTATED = "reinstated"
    REPLAYED = "replayed"
    REPLAY_UNDONE = "replay_undone"
    RESULT_SET = "result_set"
    RESULT_UNDONE = "result_undone"
    GAME_CORRECTED = "game_corrected"
    ROUND_STARTED = "round_started"
    FINISHED = "finished"
    REOPENED = "reopened"
    ORGANISER_ADDED = "organiser_added"
    ORGANISER_REMOVED = "organiser_removed"


class Void(models.TextChoices):
    """Why a game does not count."""

    # If it is live, the pass aborts it.
    CALLED_OFF = "called_off"
    # It counts again if its match's latest replay is undone.
    REPLAYED = "replayed"
    # It was live when its arena ended, and is played out.
    LATE = "late"


class Cancellation(models.TextChoices):
    ORGANISER = "organiser"
    STAFF = "staff"
    TOO_FEW_ENTRANTS = "too_few_entrants"
    ORGANISER_GONE = "organiser_gone"
    NEVER_STARTED = "never_started"
    CLUB_CLOSED = "club_closed"


class Tournament(models.Model):
    id = models.CharField(primary_key=True, max_length=ID_LENGTH, db_collation="C", default=new_id)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    description = models.TextField(default="", db_default="")
    organiser = models.ForeignKey(Account, models.PROTECT, related_name="+")
    club = models.ForeignKey(Club, models.PROTECT, null=True, db_index=False, related_name="+")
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
    minutes = models.IntegerField(null=True)
    next_round = models.CharField(
        max_length=16, choices=NextRound, default=NextRound.AUTOMATIC, db_default=NextRound.AUTOMATIC.value
    )
    repeat = models.CharField(max_length=16, choices=Repeat, null=True)
    time_zone = models.CharField(max_length=64, null=True)
    # What the tournaments of a series share: an id, and an hour, which the clocks may skip on one day.
    series = models.CharField(max_length=ID_LENGTH, db_collation="C", null=True)
    local_time = models.TimeField(null=True)

    status = models.CharField(max_length=16, choices=Stage, default=Stage.OPEN)
    cancellation = models.CharField(max_length=16, choices=Cancellation, null=True)
    round = models.IntegerField(default=0)
    winner = loose_account(null=True)
    created_at = models.DateTimeField()
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    # When an arena's time is up. The end of a pause moves it on.
    ends_at = models.DateTimeField(null=True)
    # Since when the next round has been waiting for the organiser.
    waiting_since = models.DateTimeField(null=True)
    paused_at = models.DateTimeField(null=True)
    paused_until = models.DateTimeField(null=True)
    paused_by = models.CharField(max_length=16, choices=Role, null=True)
    pause_note = models.CharField(max_length=MAX_REASON_LENGTH, default="", db_default="")
    # By its organisers so far. It is bounded if the tournament is rated.
    paused_for: "models.DurationField[timedelta, timedelta]" = models.DurationField(
        default=timedelta(), db_default=timedelta()
    )
    # The latest round in which it paused itself, which it does once a round.
    paused_itself_in = models.IntegerField(null=True)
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
            models.Index(
                name="tournament_of_club", fields=["club", "created_at"], condition=Q(club__isnull=False)
            ),
            models.Index(
                name="tournament_of_series",
                fields=["series", "created_at"],
                condition=Q(series__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return self.name


class CoOrganiser(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, db_index=False, related_name="co_organisers")
    account = models.ForeignKey(Account, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(name="co_organiser_once", fields=["tournament", "account"])]


class HistoryEntry(models.Model):
    """One correction. `account` is whom it was about, or the winner of a result that was set."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="history")
    at = models.DateTimeField()
    change = models.CharField(max_length=24, choices=Change)
    role = models.CharField(max_length=16, choices=Role)
    by = models.ForeignKey(Account, models.PROTECT, null=True, related_name="+")
    account = models.ForeignKey(Account, models.PROTECT, null=True, related_name="+")
    round = models.IntegerField()
    match = models.ForeignKey("Match", models.SET_NULL, null=True, related_name="+")
    reason = models.CharField(max_length=MAX_REASON_LENGTH, default="")
    # The settings that an edit replaced, as a request to edit gives them.
    before = models.JSONField(null=True)


class Entrant(models.Model):
    """Before the start there is no seed, and only someone who was removed keeps a row once out, with none."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, db_index=False, related_name="entrants")
    account = models.ForeignKey(Account, models.PROTECT, related_name="+")
    seed = models.IntegerField(null=True)
    # The `address_key` that it entered from.
    made_from = models.CharField(max_length=ADDRESS_KEY_LENGTH, blank=True, db_default="")
    withdrawal = models.CharField(max_length=16, choices=Withdrawal, null=True)
    sitting_out = models.CharField(max_length=16, choices=SittingOut, null=True)
    first_round = models.IntegerField(default=1, db_default=1)
    has_played = models.BooleanField(default=False)
    missed_in_a_row = models.IntegerField(default=0)
    # Games won by sinking the whole fleet, and the shots that they took.
    sinkings = models.IntegerField(default=0)
    shots = models.IntegerField(default=0)
    # Kept up to date in an arena, which has too many matches to add up. In other formats, set at the finish.
    points = models.FloatField(default=0, db_default=0)
    games = models.IntegerField(default=0, db_default=0)
    wins = models.IntegerField(default=0, db_default=0)
    # In an arena: wins in a row, when their latest game ended, and their opponent's seed in it.
    streak = models.IntegerField(default=0, db_default=0)
    free_since = models.DateTimeField(null=True)
    last_opponent = models.IntegerField(null=True)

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
    unplayed = models.IntegerField(default=0, db_default=0)
    ruled = models.BooleanField(default=False, db_default=False)
    worth = models.IntegerField(default=1, db_default=1)
    # How many void games it has. They keep their numbers, and are in none of the counts above.
    voided = models.IntegerField(default=0, db_default=0)
    # Set if the tournament's timer was changed during its round.
    timer = models.CharField(max_length=16, null=True)

    class Meta:
        indexes = [models.Index(name="match_being_played", fields=["tournament"], condition=Q(over=False))]
        constraints = [
            models.UniqueConstraint(name="one_match_a_position", fields=["tournament", "round", "position"])
        ]


class MatchGame(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, db_index=False, related_name="games")
    # Null if its round was taken back.
    match = models.ForeignKey(Match, models.SET_NULL, null=True, db_index=False, related_name="games")
    number = models.IntegerField()
    game = models.OneToOneField(Game, models.PROTECT, related_name="+")
    # Whether the pass has seen its end. Its result is then in the match's score, unless it is void.
    counted = models.BooleanField(default=False)
    void = models.CharField(max_length=16, choices=Void, null=True)
    # How many of its players had stopped playing, if it ended on the clock.
    deserters = models.SmallIntegerField(default=0, db_default=0)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_nth_game_a_match", fields=["match", "number"])]
        indexes = [
            models.Index(name="match_game_in_order", fields=["tournament", "id"]),
            models.Index(name="match_game_to_count", fields=["tournament"], condition=Q(counted=False)),
        ]


class CorrectionToCount(models.Model):
    """Staff have corrected a game of this tournament, and the pass has yet to take that in."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="corrections")
    game = models.ForeignKey(Game, models.CASCADE, db_index=False, related_name="+")
