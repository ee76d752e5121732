#!/usr/bin/env python
"""Sea Battle's commands. Installed, this file is `seabattle`."""

import gc
import os
import signal
import sys
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from config.data_folder import CannotStart
from config.environment import read_secret_files
from config.start_checks import check_before
from tools.sandbox.environment import forget_the_service, uses_a_sandbox
from tools.serve.commands import services_for

# New objects between two collections. At Python's own 700, a sixth of a start goes on looking for garbage.
YOUNG_OBJECTS = 20_000


def main() -> None:
    gc.set_threshold(YOUNG_OBJECTS)
    if sys.argv[1:2] == ["version"] or "--version" in sys.argv[1:]:
        print(version("seabattle"))  # Django would give its own.
        return
    # Not a default: the variable may be left over from work on some other Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    if sys.argv[1:2] in (["check-client"], ["staff-token"]):
        sys.argv[1] = sys.argv[1].replace("-", "_")  # A module's name has no dash.
    if uses_a_sandbox(sys.argv[1:]):
        forget_the_service()
    try:
        read_secret_files()
        with services_for(sys.argv[1:]):
            check_before(sys.argv[1:])
            execute_from_command_line(sys.argv)
    except (CannotStart, ImproperlyConfigured) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    finally:
        gc.freeze()  # The exit frees everything, so Python need not search it first.


if __name__ == "__main__":
    main()
