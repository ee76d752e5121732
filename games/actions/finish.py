"""What follows from a game's ending, however it ends, in the transaction that ends it."""

from dataclasses import replace

from accounts.actions import lock_accounts
from games.actions.news import tell
from games.engine.state import Step
from games.models import Seat
from games.queries.tables import Table


def finish(table: Table, step: Step) -> tuple[Table, Step]:
    """The table with its result, and the step with that result in its last event."""
    state = step.state
    *earlier, last = step.events
    accounts = lock_accounts(table.account_ids)
    if state.winner is None:
        unrated_because = "aborted"
    else:
        unrated_because = "computer" if state.setup.options.computer else "casual"
    result = {**last["result"], "rated": False, "unrated_because": unrated_because, "rating_changes": []}

    for seat, person in enumerate(table.people):
        if person:
            won = None if state.winner is None else state.winner == seat
            Seat.objects.filter(game=table.id, account=person.id).update(live=False, won=won)
    for account in accounts.values():
        tell(account, "game_ended", table.id, table.now, status=state.status.value, result=result)
    return replace(table, result=result, ended_at=table.now), Step(
        state, (*earlier, {**last, "result": result})
    )
