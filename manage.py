#!/usr/bin/env python
"""Sea Battle's commands. Installed, this file is `seabattle`."""

import os
import signal
import sys
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from config.data_folder import CannotStart
from config.environment import read_secret_files
from config.start_checks import check_before
from tools.serve.commands import services_for


def main() -> None:
    if sys.argv[1:2] == ["version"] or "--version" in sys.argv[1:]:
        print(version("seabattle"))  # Django would give its own.
        return
    # Not a default: the variable may be left over from work on some other Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    try:
        read_secret_files()
        with services_for(sys.argv[1:]):
            check_before(sys.argv[1:])
            execute_from_command_line(sys.argv)
    except (CannotStart, ImproperlyConfigured) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


if __name__ == "__main__":
    main()
