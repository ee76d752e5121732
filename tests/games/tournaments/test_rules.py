"""Whole tournaments played by the pure rules, with random results, aborts and withdrawals."""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations
from random import Random

import pytest

from games.tournaments.rules import swiss
from games.tournaments.rules.formats import most_games, pair_round, rounds_for
from games.tournaments.rules.matches import MOST_DECIDERS, Format, MatchState, games_needed, points, settle
from games.tournaments.rules.standings import Tally, champion, rank, wilson_interval

SIZES = range(2, 66)


def simulate(form, entrants, rng, *, rounds=None, per_match=2, quitting=0.0, aborts=0.05):
    """Gives each round's matches, with the matches before it and who was out when it was paired."""
    matches, withdrawn = [], set()
    for number in range(1, rounds_for(form, entrants, rounds) + 1):
        earlier, out = list(matches), set(withdrawn)
        for position, players in pair_round(form, number, entrants, out, earlier).items():
            match = MatchState(round=number, position=position, players=players, wins=(0,) * len(players))
            while not (match := settle(match, form, per_match, withdrawn)).over:
                winner = None if rng.random() < aborts else rng.randrange(2)
                wins = tuple(won + (index == winner) for index, won in enumerate(match.wins))
                match = replace(match, wins=wins, ended=match.ended + 1, started=match.started + 1)
                withdrawn.update(seed for seed in players if rng.random() < quitting)
            matches.append(match)
        yield matches[len(earlier) :], earlier, out


def all_matches(*args, **kwargs):
    return [match for paired, _, _ in simulate(*args, **kwargs) for match in paired]


def could_avoid_repeats(players, met, due_a_bye):
    """By trying every way, which shares nothing with the matching."""

    @cache
    def possible(left):
        if not left:
            return True
        if len(left) % 2:
            return any(possible(left - {seed}) for seed in left & due_a_bye)
        first = min(left, key=lambda seed: sum(frozenset((seed, other)) not in met for other in left))
        return any(
            possible(left - {first, other})
            for other in left - {first}
            if frozenset((first, other)) not in met
        )

    return possible(frozenset(players))


@pytest.mark.parametrize("entrants", SIZES)
def test_a_swiss_repeats_no_pairing_and_no_bye_while_it_need_not(entrants):
    rng = Random(entrants)
    longest = entrants if entrants <= 14 else 14
    for rounds, quitting in ((None, 0), (longest, 0), (longest, 0.01), (None, 0.05)):
        played = list(simulate(Format.SWISS, entrants, rng, rounds=rounds, quitting=quitting))
        assert len(played) == rounds_for(Format.SWISS, entrants, rounds)
        for paired, earlier, out in played:
            staying = set(range(1, entrants + 1)) - out
            assert sorted(seed for match in paired for seed in match.players) == sorted(staying)
            byes = Counter(match.players[0] for match in earlier if match.is_bye)
            due = frozenset(seed for seed in staying if byes[seed] == min(byes[each] for each in staying))
            assert [match.players[0] in due for match in paired if match.is_bye] == [True] * (
                len(staying) % 2
            )
            met = {frozenset(match.players) for match in earlier if not match.is_bye}
            if any(frozenset(match.players) in met for match in paired):
                assert not could_avoid_repeats(staying, met, due)


def test_a_swiss_with_no_fresh_pairing_left_still_plays_its_round():
    earlier = [
        MatchState(round=1, position=0, players=pair, wins=(1, 0), over=True, winner=pair[0])
        for pair in combinations((1, 2, 3), 2)
    ]
    assert swiss.pair({1, 2}, earlier) == [(1, 2)]
    assert sorted(map(len, swiss.pair({1, 2, 3}, earlier))) == [1, 2]


def test_a_swiss_looks_past_the_nearest_when_only_that_avoids_a_repeat():
    """The last player has met everyone but the leader, who is offered only the nearest at first."""
    last = 2 * swiss.NEAREST + 6
    earlier = [
        MatchState(round=1, position=0, players=(seed, last), wins=(0, 0), over=True, walkover=True)
        for seed in range(2, last)
    ]
    assert (1, last) in swiss.pair(range(1, last + 1), earlier)


def test_a_swiss_pairs_the_top_half_of_equals_with_the_bottom_half():
    assert swiss.pair(range(1, 8), []) == [(1, 4), (2, 5), (3, 6), (7,)]
    first = [
        MatchState(round=1, position=seed, players=(seed, seed + 4), wins=(1, 0), over=True, winner=seed)
        for seed in range(1, 5)
    ]
    assert swiss.pair(range(1, 9), first) == [(1, 3), (2, 4), (5, 7), (6, 8)]


@pytest.mark.parametrize("entrants", SIZES)
def test_a_round_robin_has_every_pairing_once(entrants):
    played = list(simulate(Format.ROUND_ROBIN, entrants, Random(entrants), per_match=1))
    for paired, _, _ in played:
        assert len({seed for match in paired for seed in match.players}) == entrants // 2 * 2
    pairs = sorted(match.players for paired, _, _ in played for match in paired)
    assert pairs == list(combinations(range(1, entrants + 1), 2))
    assert len(pairs) == most_games(Format.ROUND_ROBIN, entrants, 1)


@pytest.mark.parametrize("entrants", SIZES)
def test_a_knockout_leaves_one_entrant_unbeaten(entrants):
    matches = all_matches(Format.KNOCKOUT, entrants, Random(entrants), aborts=0.3)
    losers = [seed for match in matches for seed in match.players if seed != match.winner]
    ranked = rank(Format.KNOCKOUT, [Tally(seed) for seed in range(1, entrants + 1)], matches)
    winner = champion(Format.KNOCKOUT, ranked, matches[-1].round)
    assert sorted([*losers, winner]) == list(range(1, entrants + 1))
    assert winner == ranked[0].seed == matches[-1].winner
    byes = [match for match in matches if match.is_bye]
    assert {(match.round, match.players[0]) for match in byes} == {(1, n + 1) for n in range(len(byes))}
    assert sum(match.ended for match in matches) <= most_games(Format.KNOCKOUT, entrants, 2)


@pytest.mark.parametrize("form", [form for form in Format if form is not Format.ARENA])
def test_every_format_ends_whoever_withdraws_and_they_play_no_more(form):
    for entrants in SIZES:
        rng = Random(entrants)
        for paired, _, out in simulate(form, entrants, rng, per_match=1, quitting=rng.choice([0.03, 0.4])):
            for match in paired:
                assert match.over
                if out & set(match.players):
                    assert (form, match.ended, match.walkover) == (Format.ROUND_ROBIN, 0, True)
                    assert match.winner not in out


def test_the_best_two_seeds_can_meet_only_in_the_final():
    first_round = pair_round(Format.KNOCKOUT, 1, 6, (), [])
    assert first_round == {0: (1,), 1: (4, 5), 2: (2,), 3: (3, 6)}


@pytest.mark.parametrize(
    ("wins", "ended", "per_match", "needed"),
    [
        ((0, 0), 0, 5, 3),
        ((2, 0), 2, 5, 1),
        ((3, 0), 3, 5, 0),
        ((2, 0), 4, 5, 0),
        ((0, 0), 0, 4, 3),
        ((2, 1), 3, 4, 1),
        ((2, 2), 4, 4, 1),
        ((3, 2), 5, 4, 0),
        ((0, 0), 1 + MOST_DECIDERS, 1, 0),
    ],
)
def test_a_knockout_match_needs_only_games_that_can_matter(wins, ended, per_match, needed):
    match = MatchState(round=1, position=0, players=(2, 1), wins=wins, ended=ended, started=ended)
    assert games_needed(match, Format.KNOCKOUT, per_match) == needed
    settled = settle(match, Format.KNOCKOUT, per_match, ())
    assert settled.winner == (None if needed else 2 if wins[0] > wins[1] else 1)


def test_what_a_match_is_worth():
    level = MatchState(round=1, position=0, players=(1, 2), wins=(1, 1), ended=2, started=2)
    bye = MatchState(round=1, position=0, players=(1,), wins=(0,))

    def worth(match, form, per_match=2, withdrawn=()):
        return points(settle(match, form, per_match, withdrawn), form)

    assert worth(level, Format.SWISS) == [0.5, 0.5]
    assert worth(level, Format.SWISS, withdrawn={1}) == [0.5, 0.5]
    assert worth(level, Format.SWISS, per_match=3) == [0, 0]
    assert worth(level, Format.SWISS, per_match=3, withdrawn={1}) == [0, 1]
    assert worth(level, Format.SWISS, withdrawn={1, 2}) == [0, 0]
    assert (worth(bye, Format.SWISS), worth(bye, Format.KNOCKOUT)) == ([1], [0])


def test_the_interval_is_wilsons():
    """The figures are from Newcombe, Statistics in Medicine 17 (1998), table I."""
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert wilson_interval(0, 20) == (0, pytest.approx(0.1611, abs=5e-5))
    assert wilson_interval(29, 29) == (pytest.approx(0.8830, abs=5e-5), 1)
    assert wilson_interval(0, 0) == (0, 1)
