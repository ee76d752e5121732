"""Causes each kind of account event that no game gives, by the action that really sends it."""

from accounts.models import Account, Webhook
from accounts.webhooks.outcomes import turn_off
from games.community.actions import close_report, report
from games.engine.rules import CLASSIC
from games.models import ReportStatus, Visibility
from games.staff.actions.accounts import rename
from games.tournaments import actions as tournaments
from games.tournaments.rules.matches import Format

_TOURNAMENT = tournaments.TournamentRequest(
    name="The sandbox cup",
    format=Format.SWISS,
    ruleset=CLASSIC.rules.name,
    rules=CLASSIC.rules,
    options=CLASSIC.against_player,
    kind=tournaments.ANY_KIND,
    games_per_match=1,
    games_at_once=1,
    visibility=Visibility.PRIVATE.value,
    rated=False,
)


def cause_each(builder: Account, rival: Account, referee: Account) -> None:
    rename(referee, builder.id, "A scenario", f"{builder.username}-new")
    builder.refresh_from_db()
    close_report(report(builder.id, "other", rival.username or ""), ReportStatus.DISMISSED)

    # Turned off before it is committed, so nothing is ever sent to it.
    hook = Webhook.objects.create(account=builder, token=builder.tokens.get(), url="https://gone.invalid/")
    turn_off(hook, "It answered 410 Gone.")

    # The builder is removed from one, and is still in the other when it ends.
    for removed in (True, False):
        cup = tournaments.create(referee.id, _TOURNAMENT)
        for entrant in (builder, rival):
            tournaments.join(cup, entrant.id)
        tournaments.start(cup, referee.id)
        if removed:
            tournaments.withdraw(cup, referee.id, builder.username)
        tournaments.cancel(cup, referee.id)
