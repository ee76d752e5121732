"""Whether a challenge is wanted, and how many one sender may make. Both accounts must be locked."""

import math
from datetime import timedelta

from django.conf import settings
from django.db.models import Q

from accounts.models import Account, Challengers, Kind, Preferences
from accounts.relations import blocks, follows, preferences_of, takes_slow_games
from core.ids import digest
from core.problems import Problem
from core.rate_limits import LIMITS, over_the_limit
from games.engine.rules import RANKED
from games.models import Challenge
from games.play.loading import LoadedGame


def require_unblocked(account_id: str, other: Account) -> None:
    """A block of one's own is no secret."""
    if blocks(account_id, other.id):
        name = other.username or "this guest"
        raise Problem("challenge_refused", f"You have blocked {name}. Unblock them first.")


def rulesets_taken(preferences: Preferences, kind: str) -> list[str] | None:
    """None for all. A bot may know only the ranked rulesets, so it takes others only if it says so."""
    return preferences.rulesets or (RANKED if kind == Kind.BOT else None)


def require_welcome(game: LoadedGame, host: Account, invite: Account) -> None:
    """The invited player's block is answered as `nobody` is, and only where that could be the truth."""
    require_unblocked(host.id, invite)
    wishes, name, setup = preferences_of(invite.id), invite.username or "Your opponent", game.state.setup
    if wishes.challenges == Challengers.ACCOUNTS and host.kind == Kind.GUEST:
        refusal = "accepts challenges only from accounts. Sign up first"
    elif wishes.challenges == Challengers.FOLLOWING and not follows(invite.id, host.id):
        refusal = "accepts challenges only from the players they are following"
    elif wishes.challenges == Challengers.NOBODY or blocks(invite.id, host.id):
        refusal = "accepts challenges from nobody at the moment"
    elif game.state.slow and not takes_slow_games(wishes, invite.kind):
        refusal = "accepts only live games, not slow ones"
    else:
        choices = [
            ("ruleset", setup.rules.name, None if invite.house else rulesets_taken(wishes, invite.kind)),
            ("timer", setup.options.timer, wishes.timers),
        ]
        if all(chosen in (accepted or [chosen]) for _, chosen, accepted in choices):
            return
        terms = (f"the {what} {' or '.join(accepted)}" for what, _, accepted in choices if accepted)
        refusal = f"accepts challenges only with {', and '.join(terms)}"
    raise Problem("challenge_refused", f"{name} {refusal}.")


def count_challenge(game: LoadedGame, host: Account, invite: Account, address: str) -> None:
    """Refuses one too many. Guests cost nothing to make, so those at one address count as one sender."""
    if not settings.RATE_LIMITS:
        return
    limit = LIMITS["challenges"]
    window_start = game.now - timedelta(seconds=limit.seconds)
    guests_at = digest(address) if host.kind == Kind.GUEST else None
    same_sender = Q(sender=host) | Q(guests_at=guests_at) if guests_at else Q(sender=host)
    never_filled = Q(game__seat0=None) | Q(game__seat1=None)
    recent = Challenge.objects.filter(
        same_sender, never_filled, recipient=invite, created_at__gt=window_start
    )
    if oldest := recent.order_by("-created_at")[limit.most - 1 :].first():
        raise over_the_limit("challenges", math.ceil((oldest.created_at - window_start).total_seconds()))
    Challenge.objects.create(
        game_id=game.id, sender=host, guests_at=guests_at, recipient=invite, created_at=game.now
    )
