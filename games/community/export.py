"""All that is held about an account, for its owner."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Annotated, Any, TypedDict

from django.db.models import QuerySet
from django.utils import timezone
from oauth2_provider.models import Application

from accounts.api import token_info
from accounts.mail.actions import email_of
from accounts.mail.api import present_email
from accounts.models import Account, Delivery, LastSeen, Webhook
from accounts.notifications import account_events
from accounts.oauth.api import app_info
from accounts.relations import preferences_of
from accounts.webhooks.api import present_delivery, present_webhook
from core.shapes import open_enum
from games.community import queries
from games.engine.state import Status
from games.lobby.queries import ANY_LIVE, seats_of
from games.matchmaking.queries import present_ticket, ticket_of
from games.models import Game
from games.play.loading import read_many
from games.play.presenters import GameJson, game_detail
from games.ratings.queries import history, present_change
from games.records.profiles import own_account
from games.records.queries import records_at
from games.tournaments.presenters import present_tournaments
from games.tournaments.queries import tournaments_of

KINDS = ["account", "preferences", "last_seen", "ticket", "token", "app", "block", "follow", "report"]
KINDS += ["tournament", "rating_change", "event", "live_game", "record", "email", "webhook"]
KINDS += ["delivery", "challenge", "former_name"]
BATCH = 200


class ExportLine(TypedDict):
    type: Annotated[str, open_enum(KINDS)]
    data: Annotated[dict[str, Any], "As the API shows one of that type elsewhere."]


def everything(account_id: str) -> Iterator[list[ExportLine]]:
    """A part at a time, with no query open in between."""
    for kind, items in _parts(Account.objects.get(id=account_id)):
        yield [ExportLine(type=kind, data=item) for item in items]


def _parts(account: Account) -> Iterator[tuple[str, Iterable[Any]]]:
    yield "account", [own_account(account)]
    yield "preferences", [queries.present_preferences(preferences_of(account.id), account.kind)]
    yield "email", [present_email(email_of(account.id))]
    yield "last_seen", LastSeen.objects.filter(account=account).values("at")
    yield "former_name", account.former_names.exclude(username=None).values("username")
    yield "ticket", [present_ticket(ticket_of(account.id), timezone.now())]
    lists: list[tuple[str, QuerySet[Any], Callable[[Any], Iterable[Any]]]] = [
        ("token", account.tokens.select_related("app"), lambda found: map(token_info, found)),
        ("app", Application.objects.filter(user=account), lambda found: map(app_info, found)),
        ("webhook", Webhook.objects.filter(account=account), lambda found: map(present_webhook, found)),
        ("delivery", Delivery.objects.filter(webhook__account=account), _present_deliveries),
        ("challenge", _challenges_not_taken(account), lambda found: _present_games(found, account)),
        ("block", queries.blocks_of(account.id), queries.present_blocks),
        ("follow", queries.follows_of(account.id), queries.present_follows),
        ("report", queries.reports_by(account.id), queries.present_reports),
        ("tournament", tournaments_of(account.id), lambda found: present_tournaments(found, account.id)),
        ("rating_change", history(account.id, None), lambda found: map(present_change, found)),
    ]
    for kind, rows, show in lists:
        for batch in _batches(rows):
            yield kind, show(batch)
    page = account_events(account.id, None)
    yield "event", page.events
    while page.more:
        page = account_events(account.id, page.cursor)
        yield "event", page.events
    live = read_many(list(seats_of(account.id, ANY_LIVE).values_list("game", flat=True)))
    yield "live_game", [game_detail(game, account.id) for game in live]
    for records in records_at(seats_of(account.id, None), account.id):
        yield "record", records


def _present_deliveries(deliveries: Sequence[Delivery]) -> list[dict[str, Any]]:
    return [{**present_delivery(each), "webhook": each.webhook_id} for each in deliveries]


def _challenges_not_taken(account: Account) -> QuerySet[Game]:
    """Those to the account that are open, or that it declined or let close. It has no seat in them."""
    to_it = Game.objects.filter(invite=account)
    unseated = to_it.filter(status=Status.WAITING) | to_it.filter(status=Status.ABORTED)
    return unseated.exclude(seats__account=account).only("id")


def _present_games(games: Sequence[Game], account: Account) -> list[GameJson]:
    return [game_detail(game, account.id) for game in read_many([each.id for each in games])]


def _batches(rows: QuerySet[Any]) -> Iterator[Sequence[Any]]:
    rest = rows = rows.order_by("pk")
    while batch := list(rest[:BATCH]):
        yield batch
        rest = rows.filter(pk__gt=batch[-1].pk)
