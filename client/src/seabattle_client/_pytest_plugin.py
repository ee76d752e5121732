"""pytest finds this by itself, wherever the client is installed."""

from collections.abc import Iterator

import pytest

from seabattle_client.sandbox import Sandbox


@pytest.fixture(scope="session")
def seabattle_sandbox() -> Iterator[Sandbox]:
    """One sandbox for the whole run. Its games have nothing in common, so tests can share it."""
    with Sandbox() as sandbox:
        yield sandbox
