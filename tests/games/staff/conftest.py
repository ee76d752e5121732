import pytest

from tests.games.staff.staff import Staff


@pytest.fixture
def mod(api):
    return Staff(api.account("mod"), "Moderator")


@pytest.fixture
def inspector(api):
    return Staff(api.account("inspector"), "Moderator", "Fleet inspector")


@pytest.fixture
def root(api):
    return Staff(api.account("root"), superuser=True)


@pytest.fixture
def script(mod):
    return mod.script()
