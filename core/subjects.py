"""Gathers what the subjects in `settings.SUBJECTS` declare, each in a module of a fixed name."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from django.conf import settings


def modules_named(name: str) -> list[ModuleType]:
    """Such as `urls`, `examples` or `tasks`. A subject may have none."""
    paths = [f"{subject}.{name}" for subject in settings.SUBJECTS]
    return [import_module(path) for path in paths if find_spec(path)]
