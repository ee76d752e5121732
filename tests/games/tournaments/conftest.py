import pytest

from tests.games.staff.staff import Staff


@pytest.fixture
def bots(api):
    return lambda count: [api.account(f"bot{number}", kind="bot") for number in range(1, count + 1)]


@pytest.fixture
def mod(api):
    return Staff(api.account("mod"), "Moderator")
