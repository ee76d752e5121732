"""Causes each kind of account event that no game gives, by the action that really sends it."""

from datetime import timedelta

from accounts.models import Account, Webhook
from accounts.webhooks.outcomes import turn_off
from core.sql import database_time
from games.community.actions import close_report, report
from games.engine.rules import CLASSIC
from games.models import ReportStatus, Visibility
from games.staff.actions.accounts import rename
from games.staff.actions.arranging import arrange, call_off
from games.tournaments.actions import entries, running, settings
from games.tournaments.history import Actor
from games.tournaments.rules.matches import Format

_TOURNAMENT = settings.TournamentRequest(
    name="The sandbox cup",
    format=Format.SWISS,
    ruleset=CLASSIC.rules.name,
    rules=CLASSIC.rules,
    options=CLASSIC.against_player,
    kind=settings.ANY_KIND,
    games_per_match=1,
    games_at_once=1,
    visibility=Visibility.PRIVATE.value,
    rated=False,
)


def cause_each(builder: Account, rival: Account, referee: Account) -> None:
    rename(referee, builder.id, "A scenario", f"{builder.username}-new")
    builder.refresh_from_db()
    close_report(report(builder.id, "other", rival.username or ""), ReportStatus.DISMISSED)

    terms = (CLASSIC.rules, CLASSIC.against_player, Visibility.PRIVATE.value)
    tomorrow = database_time() + timedelta(days=1)
    [game] = arrange(referee, None, "A scenario", [(builder, rival)], *terms, False, tomorrow).games
    call_off(referee, game.id, "A scenario")

    # Turned off before it is committed, so nothing is ever sent to it.
    hook = Webhook.objects.create(account=builder, token=builder.tokens.get(), url="https://gone.invalid/")
    turn_off(hook, "It answered 410 Gone.")

    # The builder is removed from one, and is still in the other when it ends.
    for removed in (True, False):
        cup = settings.create(referee.id, _TOURNAMENT)
        for entrant in (builder, rival):
            entries.join(cup, entrant.id)
        running.start(cup, Actor(referee.id))
        if removed:
            entries.remove(cup, Actor(referee.id), builder.id)
        else:
            running.pause(cup, Actor(referee.id))
        running.cancel(cup, Actor(referee.id))
