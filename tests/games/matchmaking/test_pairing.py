from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from games.matchmaking.pairing import QueuedPlayer, pair, reach


def paired(*seekers, barred=()):
    return sorted("".join(sorted(one.id + other.id)) for one, other in pair(seekers, barred))


def test_two_new_accounts_are_paired_at_once():
    assert paired(QueuedPlayer(1500, "a", 0), QueuedPlayer(1500, "b", 0)) == ["ab"]


def test_the_longest_waiter_gets_the_closest_rating():
    assert paired(
        QueuedPlayer(1500, "a", 3),
        QueuedPlayer(1420, "b", 1),
        QueuedPlayer(1550, "c", 1),
        QueuedPlayer(1551, "d", 1),
    ) == ["ac"]


def test_any_two_are_paired_within_twenty_seconds():
    assert paired(QueuedPlayer(100, "a", 5), QueuedPlayer(3000, "b", 0)) == []
    assert paired(QueuedPlayer(100, "a", 19), QueuedPlayer(3000, "b", 0)) == ["ab"]


def test_the_last_opponent_is_avoided_when_someone_else_fits_either():
    a, b = QueuedPlayer(1500, "a", 0, "b"), QueuedPlayer(1510, "b", 0)
    assert paired(a, b) == paired(a, b, QueuedPlayer(2500, "c", 0)) == ["ab"]
    assert paired(a, b, QueuedPlayer(1420, "c", 0)) == ["ac"]
    assert paired(a, b, QueuedPlayer(1609, "c", 0)) == ["bc"]


def test_a_barred_pair_is_never_made():
    assert paired(QueuedPlayer(1500, "a", 60), QueuedPlayer(1500, "b", 60), barred={frozenset("ab")}) == []


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(st.integers(1000, 2000), st.floats(0, 20), st.integers(0, 12)), max_size=12))
def test_nobody_is_paired_twice_or_out_of_reach_and_no_two_who_fit_are_left(drawn):
    seekers = [
        QueuedPlayer(rating, str(n), waited, str(last)) for n, (rating, waited, last) in enumerate(drawn)
    ]
    pairs = pair(seekers)
    taken = [seeker for found in pairs for seeker in found]

    def fit(one, other):
        return abs(one.rating - other.rating) <= reach(max(one.waited, other.waited))

    assert len(set(taken)) == len(taken)
    assert all(fit(*found) for found in pairs)
    assert not any(fit(*two) for two in combinations(set(seekers) - set(taken), 2))
