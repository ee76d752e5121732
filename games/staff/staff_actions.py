"""Declares the actions in `actions/`. Any other subject has its own `staff_actions.py`."""

from importlib import import_module
from pkgutil import iter_modules

from games.staff import actions

for module in iter_modules(actions.__path__):
    import_module(f"{actions.__name__}.{module.name}")
