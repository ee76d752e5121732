"""A command that would do the wrong thing refuses to start, and says what to set."""

import logging
import time
from argparse import ArgumentParser
from urllib.parse import urlsplit

import django
from django.conf import settings
from django.core.management import get_commands
from django.db import OperationalError, connection
from django.http.request import split_domain_port, validate_host

from config import environment
from config.commands import MIGRATION_COMMANDS, ROLES, needs_service
from config.data_folder import CannotStart
from config.schema import Schema, read_schema

# These are how a database that does not fit is looked at and mended.
TAKE_ANY_SCHEMA = MIGRATION_COMMANDS | {"backup", "check", "dbshell", "restore", "shell", "upgrade"}
RETRY_SECONDS = 0.5
LOOPBACK = ("127.0.0.1", "::1", "localhost")

logger = logging.getLogger(__name__)


def check_before(arguments: list[str]) -> None:
    if not arguments or {"-h", "--help"} & set(arguments):
        return
    command = arguments[0]
    if command in ("serve", "web"):
        _check_proxy(arguments)
    if command == "serve" or (command == "worker" and "analysis" in arguments):
        _check_links_in_mail()
    if needs_service(arguments):
        django.setup()
        _check_schema(command)


def _check_proxy(arguments: list[str]) -> None:
    """Only a server that listens on loopback is sure to have its proxy on the same machine."""
    parser = ArgumentParser(add_help=False)
    parser.add_argument("--host", nargs="?", default=LOOPBACK[0])
    beyond_this_machine = parser.parse_known_args(arguments[1:])[0].host not in LOOPBACK
    unknown = beyond_this_machine and not environment.text("SEABATTLE_TRUSTED_PROXIES")
    if settings.HTTPS and (unknown or not settings.TRUSTED_PROXIES):
        raise CannotStart(
            "HTTPS ends at a proxy, so set SEABATTLE_TRUSTED_PROXIES to that proxy's address. "
            "Without it every page would redirect to itself, and all players would share one rate limit."
        )


def _check_links_in_mail() -> None:
    if not settings.MAIL:
        return
    if not settings.SITE_URL:
        raise CannotStart("With EMAIL_URL, set SEABATTLE_URL too: it is where links in mail lead.")
    host = split_domain_port(urlsplit(settings.SITE_URL).netloc)[0]
    if not validate_host(host, settings.ALLOWED_HOSTS):
        raise CannotStart(f"Links in mail lead to {host}, by SEABATTLE_URL. Add it to SEABATTLE_HOSTS.")


def _check_schema(command: str) -> None:
    if command in ROLES:
        _schema_once_postgres_answers().refuse_unless_it_fits()
    elif command in get_commands().keys() - TAKE_ANY_SCHEMA:
        read_schema().refuse_unless_it_fits()
    connection.close()  # A role's own connections have bounds on their waits, which this one lacks.


def _schema_once_postgres_answers() -> Schema:
    """A role outlasts an outage, even one in which it starts."""
    said = False
    while True:
        try:
            return read_schema()
        except OperationalError as error:
            if not said:
                logger.warning("Waiting for Postgres: %s", error)
            said = True
            connection.close()
            time.sleep(RETRY_SECONDS)
