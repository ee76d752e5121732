"""A game is one row and its log."""

from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.db.models.fields.json import KT

from accounts.models import MAX_VERSION_LENGTH, Account
from ai.skill.estimates import FEWEST_SHOTS
from core.ids import ID_LENGTH
from games.engine.rules import RANKED
from games.engine.state import Status

MAX_DECLINE_REASON = 200
TO_MEASURE = Q(won__isnull=False, ruleset__in=sorted(RANKED), shots__gte=FEWEST_SHOTS, measure__isnull=True)


def loose_account(*, null: bool = False) -> "models.ForeignKey[Any, Any]":
    """An account that has played, and so is never removed: its seats see to that.

    A constraint here would make clearing each idle guest scan the table, or need an index on every write.
    """
    return models.ForeignKey(
        Account, models.DO_NOTHING, null=null, db_index=False, db_constraint=False, related_name="+"
    )


class RealField(models.FloatField[float, float]):
    """Six digits, in half the room."""

    def db_type(self, connection: Any) -> str:
        return "real"


class Visibility(models.TextChoices):
    PUBLIC = "public"
    PRIVATE = "private"


class Origin(models.TextChoices):
    """Why a game exists. Whether it counts for ratings is a separate matter: `Game.ranked`."""

    TABLE = "table"
    QUEUE = "queue"
    TOURNAMENT = "tournament"
    STAFF = "staff"


class Game(models.Model):
    """All that a move changes is in this row, because locking re-reads the locked row alone.

    `setup` and `state` are in the forms of `games.engine.storage`. `status`, `ruleset` and `slow` repeat
    them for lists. A seat that is empty, or the computer's, has no account.
    """

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, db_collation="C")
    status = models.CharField(max_length=16, choices=[(status.value, status.value) for status in Status])
    ruleset = models.CharField(max_length=32)
    origin = models.CharField(max_length=16, choices=Origin, db_default=Origin.TABLE.value)
    slow = models.BooleanField(default=False, db_default=False)
    ranked = models.BooleanField(default=False)
    visibility = models.CharField(max_length=16, choices=Visibility)
    seat0 = loose_account(null=True)
    seat1 = loose_account(null=True)
    invite = loose_account(null=True)
    rematch_of = models.ForeignKey("self", models.PROTECT, null=True, db_index=False, related_name="+")
    rematch = models.ForeignKey("self", models.PROTECT, null=True, db_index=False, related_name="+")
    tournament = models.ForeignKey("Tournament", models.PROTECT, null=True, db_index=False, related_name="+")
    setup = models.JSONField()
    state = models.JSONField()
    result = models.JSONField(null=True)
    decline_reason = models.CharField(max_length=MAX_DECLINE_REASON, null=True)
    last_event = models.IntegerField(default=0)
    created_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    # When the sweep must next look at the game.
    due_at = models.DateTimeField(null=True)
    # Outages before this have been made up for.
    compensated_until = models.DateTimeField()

    class Meta:
        permissions = [
            ("adjudicate_game", "Can abort a game, award it and extend its timer"),
            ("annul_game", "Can annul rated games"),
            ("reveal_fleets", "Can reveal the fleets of a live game"),
            ("suspend_account", "Can suspend and restore an account"),
            ("revoke_tokens", "Can revoke an account's tokens"),
            ("set_password", "Can set an account's password"),
            ("manage_tournaments", "Can cancel a tournament, remove an entrant and make it rated"),
            ("close_report", "Can close a report"),
            ("manage_accounts", "Can rename and delete an account, and mark it as a bot"),
            ("manage_apps", "Can turn an OAuth app off and on"),
            ("change_site", "Can change the site's settings, and make and withdraw invite codes"),
            ("correct_game", "Can correct the result of an ended game"),
            ("arrange_games", "Can arrange games, and call one off before it starts"),
            ("add_accounts", "Can add an account"),
            ("keep_notes", "Can read, write and remove staff's notes"),
        ]
        indexes = [
            models.Index(name="game_due_for_sweep", fields=["due_at"], condition=Q(due_at__isnull=False)),
            models.Index(name="game_newest", fields=["-created_at", "-id"]),
            models.Index(name="game_newest_by_status", fields=["status", "-created_at", "-id"]),
            # Slow games may outnumber these a hundred to one.
            models.Index(
                name="game_being_played_live",
                fields=["status", "-created_at", "-id"],
                condition=Q(slow=False, ended_at=None),
            ),
            models.Index(
                name="game_open_challenges",
                fields=["invite", "-created_at", "-id"],
                condition=Q(status="waiting", invite__isnull=False),
            ),
            models.Index(
                name="game_closed_challenges",
                fields=["invite"],
                condition=Q(status="aborted", invite__isnull=False),
            ),
        ]
        constraints = [
            models.CheckConstraint(
                name="game_is_due_until_it_ends",
                condition=Q(due_at__isnull=False, ended_at=None) | Q(due_at=None, ended_at__isnull=False),
            ),
            models.CheckConstraint(name="game_has_two_players", condition=~Q(seat0=models.F("seat1"))),
        ]


class Seat(models.Model):
    """Links an account to a game. The other columns repeat the game's, so that one index serves a list."""

    pk = models.CompositePrimaryKey("game", "account")
    game = models.ForeignKey(Game, models.CASCADE, db_index=False, related_name="seats")
    account = models.ForeignKey(Account, models.PROTECT, db_index=False, related_name="seats")
    created_at = models.DateTimeField()
    live = models.BooleanField(default=True)
    won = models.BooleanField(null=True)
    # The label of the token that made its first move. Blank if that token's label changed during the game.
    version = models.CharField(max_length=MAX_VERSION_LENGTH, null=True)
    # For statistics. They are null until the game ends.
    ended_at = models.DateTimeField(null=True)
    public = models.BooleanField(null=True)
    ruleset = models.CharField(max_length=32, null=True)
    opponent = loose_account(null=True)
    shots = models.SmallIntegerField(null=True)
    hits = models.SmallIntegerField(null=True)
    sank_all = models.BooleanField(null=True)
    # For fair play: whether the game changed its rating, and its `Figures` once it has been measured.
    rated = models.BooleanField(null=True)
    figures = models.JSONField(null=True)
    # For skill: once it has been measured, a flat `ai.skill.estimates.Measure`, or empty if it told nothing.
    measure = ArrayField(RealField(), null=True)

    class Meta:
        indexes = [
            models.Index(name="seat_my_games", fields=["account", "-created_at", "-game"], include=["won"]),
            models.Index(
                name="seat_to_weigh", fields=["ended_at"], condition=Q(rated=True, figures__isnull=True)
            ),
            models.Index(name="seat_to_measure", fields=["ended_at"], condition=TO_MEASURE),
            models.Index(
                name="seat_results",
                fields=["account", "ended_at"],
                include=["won", "public", "ruleset", "opponent", "shots", "hits", "sank_all"],
                condition=Q(won__isnull=False),
            ),
            models.Index(
                name="seat_of_a_version",
                fields=["account", "version", "ended_at"],
                condition=Q(version__isnull=False),
            ),
            models.Index(
                name="seat_my_live_games", fields=["account", "-created_at", "-game"], condition=Q(live=True)
            ),
        ]


class Event(models.Model):
    """`data` names seats, never accounts: names are added on reading, so that a deleted one vanishes."""

    pk = models.CompositePrimaryKey("game", "number")
    # Only a statement that writes the game's row adds events, and a constraint would cost each shot a query.
    game = models.ForeignKey(Game, models.CASCADE, db_index=False, db_constraint=False, related_name="events")
    number = models.IntegerField()
    data = models.JSONField()

    class Meta:
        indexes = [
            models.Index(KT("data__at"), name="event_ends_unpacked_log", condition=Q(data__type="game_ended"))
        ]


class PackedLog(models.Model):
    """All of an ended game's events, in place of their rows, in the form of `games.play.packing`."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="packed_log")
    data = models.BinaryField()
