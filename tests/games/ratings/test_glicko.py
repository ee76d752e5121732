import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.ratings.glicko import Strength, days_until_provisional, rate, rested

strengths = st.builds(Strength, st.floats(0, 3500), st.floats(30, 350), st.floats(0.01, 0.2))


def test_glickmans_published_example():
    games = [(Strength(1400, 30), 1), (Strength(1550, 100), 0), (Strength(1700, 300), 0)]
    after = rate(Strength(1500, 200, 0.06), games)
    # The paper rounds as it goes, which moves its last digit: without that the rating is 1464.0507.
    assert after.rating == pytest.approx(1464.06, abs=0.01)
    assert after.deviation == pytest.approx(151.52, abs=0.005)
    assert after.volatility == pytest.approx(0.05999, abs=0.00001)


@settings(derandomize=True, database=None, deadline=None)
@given(strengths, strengths)
def test_a_win_never_lowers_a_rating_and_a_loss_never_raises_it(player, opponent):
    won, lost = (rate(player, [(opponent, score)]) for score in (1, 0))
    assert lost.rating < player.rating < won.rating
    assert all(0 < after.deviation <= 350 and 0 < after.volatility < 1 for after in (won, lost))


def test_time_away_makes_a_rating_provisional_again_up_to_a_limit():
    settled = Strength(1700, 60)
    assert rested(settled, 0) == settled
    assert rested(settled, days_until_provisional(settled)).deviation == pytest.approx(110)
    assert rested(settled, 10_000) == Strength(1700, 350)
    assert days_until_provisional(Strength(deviation=111)) == 0
