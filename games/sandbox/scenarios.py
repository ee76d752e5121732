"""The states that a sandbox can put a game in. Each function's docstring is its published sentence."""

from collections.abc import Callable
from datetime import timedelta

from accounts.models import Account
from games.engine import absence, endings, pausing
from games.engine.state import Pauser, Reason, Seat
from games.lobby import actions
from games.sandbox import account_news
from games.sandbox.stage import BUILDER, OPPONENT, Stage, impossible, new_account, squares_left
from games.staff.actions import games as staff_actions

Scenario = Callable[[Stage], None]
SCENARIOS: dict[str, Scenario] = {}
EXTRA_SECONDS = 60


def scenario(make: Scenario) -> Scenario:
    SCENARIOS[make.__name__] = make
    return make


@scenario
def waiting(stage: Stage) -> None:
    """You have opened a table, and nobody has joined it yet."""
    stage.open_table()


@scenario
def challenged(stage: Stage) -> None:
    """You have been challenged, and can join or decline."""
    stage.open_table(OPPONENT, challenge=True)


@scenario
def placing(stage: Stage) -> None:
    """Both players have a layout, and neither is ready."""
    stage.sit_down()


@scenario
def my_turn(stage: Stage) -> None:
    """Firing has begun, and you are to fire."""
    stage.get_ready()
    stage.pass_turn_to(BUILDER)


@scenario
def their_turn(stage: Stage) -> None:
    """Firing has begun, and your opponent is to fire."""
    stage.get_ready()
    stage.pass_turn_to(OPPONENT)


@scenario
def mid_game(stage: Stage) -> None:
    """Each side has missed and has hit about half of the other's fleet, and you are to fire."""
    my_turn(stage)
    stage.pass_turn_to(OPPONENT)
    stage.pass_turn_to(BUILDER)
    half = (squares_left(stage.game.state, BUILDER) + 1) // 2
    stage.fire_until(
        lambda state: state.turn == BUILDER and max(squares_left(state, 0), squares_left(state, 1)) <= half,
        hitting=(BUILDER, OPPONENT),
        spare=half,
    )


@scenario
def one_shot_to_win(stage: Stage) -> None:
    """One square of your opponent's fleet is left, and you are to fire."""
    _near_a_win(stage, BUILDER)


@scenario
def one_shot_to_lose(stage: Stage) -> None:
    """One square of your fleet is left, and your opponent is to fire."""
    _near_a_win(stage, OPPONENT)


@scenario
def opponent_away(stage: Stage) -> None:
    """You are to fire, and your opponent has lost their connection."""
    if stage.options.slow:
        raise impossible("Nobody is away in a slow game.")
    my_turn(stage)
    stage.play(absence.go_away, OPPONENT)


@scenario
def opponent_back(stage: Stage) -> None:
    """You are to fire, and your opponent has been away and has come back."""
    opponent_away(stage)
    stage.play(absence.come_back, OPPONENT)


@scenario
def one_timeout_left(stage: Stage) -> None:
    """You are to fire. Your last turn timed out, so if this one does too, you lose."""
    my_turn(stage)
    stage.let_a_timer_run_out()
    stage.pass_turn_to(BUILDER)


@scenario
def time_added(stage: Stage) -> None:
    """You are to fire, and staff have added a minute to your timer."""
    my_turn(stage)
    staff_actions.extend(_referee(), stage.game_id, "A scenario", EXTRA_SECONDS)


@scenario
def paused(stage: Stage) -> None:
    """You are to fire, but the game is paused, so no timer runs and your shot is refused."""
    my_turn(stage)
    stage.play(pausing.pause, Pauser.ORGANISER, "Back in five minutes.")


@scenario
def resumed(stage: Stage) -> None:
    """You are to fire, in a game that has been paused and goes on."""
    paused(stage)
    stage.play(pausing.resume, Pauser.ORGANISER)


@scenario
def wrong_clock(stage: Stage) -> None:
    """As `placing`, but the game's time is an hour behind your machine's, as if your clock were fast."""
    stage.open_table(ago=timedelta(hours=1))
    placing(stage)


@scenario
def news(stage: Stage) -> None:
    """You are to fire, and your account's log has each kind of event that is not about a game."""
    account_news.cause_each(stage.accounts[BUILDER], stage.accounts[OPPONENT], _referee())
    my_turn(stage)


@scenario
def won(stage: Stage) -> None:
    """You have sunk your opponent's fleet."""
    _win(stage, BUILDER)


@scenario
def lost(stage: Stage) -> None:
    """Your opponent has sunk your fleet."""
    _win(stage, OPPONENT)


@scenario
def ranked_won(stage: Stage) -> None:
    """You have won a ranked game, and your rating has changed."""
    stage.sit_down(ranked=True)
    won(stage)


@scenario
def opponent_left(stage: Stage) -> None:
    """You have won, because your opponent left."""
    their_turn(stage)
    stage.play(endings.leave, OPPONENT)


@scenario
def opponent_disconnected(stage: Stage) -> None:
    """You have won, because your opponent was away for too long."""
    opponent_away(stage)
    while not stage.game.state.over:
        stage.let_a_timer_run_out()
    if stage.game.state.reason is not Reason.DISCONNECTED:
        raise impossible("With these rules and timers the game ends in another way first.")


@scenario
def lost_on_time(stage: Stage) -> None:
    """You have lost, because two turns in a row timed out."""
    one_timeout_left(stage)
    stage.let_a_timer_run_out()


@scenario
def awarded(stage: Stage) -> None:
    """Staff have awarded you the win."""
    my_turn(stage)
    staff_actions.award(_referee(), stage.game_id, "A scenario", BUILDER)


@scenario
def aborted(stage: Stage) -> None:
    """Staff have aborted the game, so nobody has won."""
    my_turn(stage)
    staff_actions.abort(_referee(), stage.game_id, "A scenario")


@scenario
def corrected(stage: Stage) -> None:
    """Staff awarded your opponent the win, and have corrected that: it is yours."""
    my_turn(stage)
    staff_actions.award(_referee(), stage.game_id, "A scenario", OPPONENT)
    staff_actions.correct(_referee(), stage.game_id, "A scenario", BUILDER)


@scenario
def cancelled(stage: Stage) -> None:
    """You were challenged, and the challenger has withdrawn."""
    challenged(stage)
    stage.play(endings.leave, OPPONENT)


@scenario
def declined(stage: Stage) -> None:
    """Your challenge has been declined, with a reason."""
    stage.open_table(challenge=True)
    actions.decline(stage.game_id, stage.accounts[OPPONENT].id, "Not now, thank you.")


@scenario
def expired(stage: Stage) -> None:
    """Your table has closed, because nobody joined it."""
    waiting(stage)
    stage.let_a_timer_run_out()


def _near_a_win(stage: Stage, seat: Seat) -> None:
    stage.get_ready()
    stage.fire_until(lambda state: state.turn == seat and squares_left(state, 1 - seat) == 1, hitting=(seat,))


def _win(stage: Stage, seat: Seat) -> None:
    stage.get_ready()
    stage.fire_until(lambda state: state.winner == seat, hitting=(seat,), spare=0)


def _referee() -> Account:
    return new_account("referee", is_staff=True, is_superuser=True)
