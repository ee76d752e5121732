"""Compiles the computer players once, before the tests' first services would each do so at the same time."""

import os
from importlib import import_module

from tests.support.service import shared_numba_cache

if __name__ == "__main__":
    os.environ.update(shared_numba_cache())
    import_module("ai.expert.aiming")
