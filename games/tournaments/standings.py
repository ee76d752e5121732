"""The standings of a tournament and of a series, as the API and a spreadsheet show them."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

from django.db.models import Count, F, Q, QuerySet, Sum

from accounts.privacy import GLIMPSE, VISITOR, Glimpse, Named, Viewer
from core import spreadsheets
from core.shapes import Between, open_enum
from games.models import Entrant, Stage, Tournament
from games.tournaments import queries
from games.tournaments.presenters import Username
from games.tournaments.rules.matches import Format
from games.tournaments.rules.standings import TIE_BREAKS, Tally, wilson_interval

SERIES_ROWS = 1024


class EntrantStanding(Named):
    rank: int
    username: Username
    seed: Annotated[int | None, "Null before the start."]
    points: float
    tie_breaks: Annotated[dict[str, float], "By name, in the order that they apply. More is better."]
    games: Annotated[int, "Games won or lost. An aborted one is neither, nor is one in which nobody moved."]
    wins: int
    win_share: Annotated[float | None, "Null with no games."]
    win_share_interval: Annotated[list[float], "Wilson's, at 95%.", Between(2, 2)]
    mean_shots: Annotated[float | None, "In the games won by sinking the whole fleet. Null with none."]
    streak: Annotated[int | None, "Wins in a row, in an arena. Null in the other formats."]
    withdrawn: bool
    sitting_out: Annotated[bool, "Whether they get no games until they come back."]
    first_round: Annotated[int, "Over 1 for someone who entered late. They missed none of the rounds before."]
    ahead_on: Annotated[
        str | None,
        "If level with the next row, the field or tie-break that puts this one above it.",
        open_enum(["withdrawn", "win_share", "buchholz", "sonneborn_berger", "mean_shots", "seed"]),
    ]


class SeriesStanding(Named):
    rank: Annotated[int, "By points, and then by tournaments won, and games won."]
    username: Username
    points: float
    tournaments: Annotated[int, "How many they took part in."]
    tournaments_won: int
    games: int
    wins: int


class Listed(NamedTuple):
    """What the standings show of an entrant besides their results."""

    account: Glimpse
    sitting_out: str | None = None
    first_round: int = 1


def standings(tournament: Tournament, viewer: Viewer = VISITOR) -> list[EntrantStanding]:
    """Before the start, in the order of entry."""
    entrants, form = tournament.entrants.filter(queries.IN_THE_FIELD), Format(tournament.format)
    columns = entrants.order_by("id").values_list("seed", "sitting_out", "first_round", *GLIMPSE)
    if tournament.started_at is None:
        ranked = [(Tally(0), _listed(row)) for row in columns]
    else:
        # In this order, since entrants are only ever added.
        tallies, listed = queries.recent_tallies(tournament), {row[0]: _listed(row) for row in columns}
        ranked = [(tally, listed[tally.seed]) for tally in tallies]
    return [
        present_standing(form, tally, place, entrant, viewer)
        for place, (tally, entrant) in enumerate(ranked, 1)
    ]


def _listed(row: tuple[Any, ...]) -> Listed:
    _, sitting_out, first_round, *account = row
    return Listed(Glimpse(*account), sitting_out, first_round)


def present_standing(
    form: Format, tally: Tally, place: int, entrant: Listed, viewer: Viewer = VISITOR
) -> EntrantStanding:
    return {
        "rank": place,
        "username": viewer.username(entrant.account),
        **viewer.name(entrant.account),
        "seed": tally.seed or None,
        "points": tally.points,
        "tie_breaks": tally.tie_breaks(form),
        "games": tally.games,
        "wins": tally.wins,
        "win_share": tally.win_share if tally.games else None,
        "win_share_interval": list(wilson_interval(tally.wins, tally.games)),
        "mean_shots": tally.mean_shots,
        "streak": tally.streak if form is Format.ARENA else None,
        "withdrawn": tally.withdrawn,
        "sitting_out": entrant.sitting_out is not None,
        "first_round": entrant.first_round,
        "ahead_on": tally.ahead_on,
    }


def series_standings(tournaments: QuerySet[Tournament], viewer: Viewer) -> list[SeriesStanding]:
    """The first rows, over those that have finished."""
    entries = Entrant.objects.filter(tournament__in=tournaments.filter(status=Stage.FINISHED)).exclude(
        seed=None
    )
    totals: Any = entries.values_list(*GLIMPSE).annotate(
        total=Sum("points"),
        entered=Count("id"),
        won=Count("id", filter=Q(tournament__winner=F("account"))),
        played=Sum("games"),
        games_won=Sum("wins"),
    )
    best = totals.order_by("-total", "-won", "-games_won", "account__username")[:SERIES_ROWS]
    return [
        SeriesStanding(
            rank=place,
            username=viewer.username(Glimpse(*account)),
            **viewer.name(Glimpse(*account)),
            points=points,
            tournaments=entered,
            tournaments_won=won,
            games=games,
            wins=wins,
        )
        for place, (*account, points, entered, won, games, wins) in enumerate(best, 1)
    ]


def as_csv(tournament: Tournament, rows: Sequence[EntrantStanding]) -> str:
    tie_breaks = [name for name in TIE_BREAKS[Format(tournament.format)] if name != "win_share"]
    columns = ["rank", *(["name"] if tournament.club_id else []), "username", "points", *tie_breaks]
    columns += ["games", "wins", "win_share", "win_share_low", "win_share_high"]
    columns += ["mean_shots", "withdrawn", "seed"]

    def cells(row: EntrantStanding) -> list[object]:
        low, high = row["win_share_interval"]
        values = {**row["tie_breaks"], **row, "win_share_low": low, "win_share_high": high}
        return [values.get(column) for column in columns]

    return spreadsheets.as_csv([columns, *map(cells, rows)])
