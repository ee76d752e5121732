"""What happens in a game, in sentences."""

from seabattle_client._models import Game, Player, Shot

_WINS = {
    "sunk": ("Every enemy ship is sunk.", "Your last ship is sunk."),
    "left": ("Your opponent resigned.", "You resigned."),
    "timeout": ("Your opponent's time ran out twice in a row.", "Your time ran out twice in a row."),
    "disconnected": ("Your opponent's connection dropped.", "Your connection dropped."),
    "adjudicated": ("Staff decided the game.", "Staff decided the game."),
}
_ABORTS = {
    "cancelled": "The table was closed.",
    "declined": "The challenge was declined.",
    "expired": "The game was closed, since nobody played.",
    "staff": "Staff stopped the game.",
}


def name_of(player: Player) -> str:
    return player.username or {"computer": "The computer", "guest": "A guest"}.get(player.kind, "Somebody")


def setting(game: Game) -> str:
    options = game.options
    parts = [
        f"Game {game.id}: {'ranked ' if game.ranked else ''}{game.ruleset}",
        options.computer and f"{options.computer} computer",
        f"timer {options.timer}",
        options.after_hit == "fire_again" and "a hit fires again",
    ]
    return ", ".join(part for part in parts if part) + "."


def shot_news(shot: Shot, game: Game) -> str:
    mine = shot.seat == game.you
    who = "You fire" if mine else f"{name_of(game.opponent)} fires"
    if shot.automatic:
        who = f"Time ran out, so a shot is fired for {'you' if mine else 'your opponent'}"
    if shot.ship is None:
        return f"{who} at {shot.square}: {shot.result}."
    return f"{who} at {shot.square}: {'their' if mine else 'your'} {shot.ship.name.replace('_', ' ')} sinks!"


def outcome(game: Game) -> str:
    result = game.result
    assert result is not None
    if result.winner is None:
        return _ABORTS.get(result.reason, f"The game was stopped ({result.reason}).")
    why = _WINS[result.reason][not game.won] if result.reason in _WINS else f"({result.reason})"
    ratings = [
        f" Your rating goes from {change.before} to {change.after}."
        for change in result.rating_changes
        if change.seat == game.you
    ]
    return f"You {'win' if game.won else 'lose'}. {why}{''.join(ratings)}"


def waiting(game: Game) -> str:
    if game.status != "waiting":
        return f"{name_of(game.opponent)} is {'aiming' if game.turn else 'still placing ships'}..."
    who = game.invite or "an opponent"
    return f"Waiting for {who}, who can open this link, or give it to seabattle-play:"
