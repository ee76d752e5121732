"""Which commands need the database and Redis, and which are the service's own processes."""

NEED_NO_SERVICE = {
    "arena",
    "asyncapi",
    "bench",
    "check",
    "check_client",
    "collectstatic",
    "findstatic",
    "help",
    "secrets",
    "serve",  # It starts its own.
    "spectacular",
    "version",
}
# These must see the database as it is, even if it is empty.
MIGRATION_COMMANDS = {"makemigrations", "migrate", "showmigrations", "sqlmigrate", "squashmigrations"}
ROLES = {"beat", "web", "worker"}


def needs_service(arguments: list[str]) -> bool:
    if not arguments or arguments[0].startswith("-") or {"-h", "--help"} & set(arguments):
        return False
    if arguments[0] == "check":
        return any(argument.startswith("--database") for argument in arguments)
    return arguments[0] not in NEED_NO_SERVICE
