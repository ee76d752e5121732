import pytest

from tests.support.sandbox import running_sandbox


@pytest.fixture(scope="package")
def sandbox():
    with running_sandbox() as api:
        yield api
