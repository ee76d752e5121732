"""Gathers what the subjects in `settings.SUBJECTS` declare, each in a module of a fixed name."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from django.conf import settings

from core.problems import CODES
from core.rate_limits import LIMITS


def modules_named(name: str) -> list[ModuleType]:
    """Such as `urls`, `examples` or `tasks`. A subject may have none."""
    paths = [f"{subject}.{name}" for subject in settings.SUBJECTS]
    return [import_module(path) for path in paths if find_spec(path)]


def gather() -> None:
    """What every process needs once Django has started: the error codes and the rate limits."""
    for module in modules_named("problems"):
        CODES.update(module.CODES)
    for module in modules_named("limits"):
        LIMITS.update(module.LIMITS)
