"""A Redis of our own, or a check of the one that the user named."""

import redis

from config.data_folder import CannotStart, secret, write_private
from tools.serve.ports import LOOPBACK, free_port
from tools.serve.programs import find_redis
from tools.serve.supervisor import ChildSpec, Supervisor


def start_redis(supervisor: Supervisor) -> str:
    """Start it and return its URL. It saves nothing, since all that matters is in Postgres."""
    program = find_redis(supervisor)
    password, port = secret(supervisor.folder, "redis-password"), free_port()
    # In a file, because any user can read a command line.
    settings = supervisor.folder / "run" / "redis.conf"
    write_private(settings, f'bind {LOOPBACK}\nport {port}\nrequirepass {password}\nsave ""\ndir run\n')
    url = f"redis://:{password}@{LOOPBACK}:{port}/0"
    spec = ChildSpec("redis", [str(program), str(settings)], is_server=True)
    supervisor.start_server(spec, lambda: _ping_error(url) is None)
    return url


def check_redis(url: str) -> None:
    if error := _ping_error(url):
        raise CannotStart(
            "Cannot reach the Redis that REDIS_URL names. Start it, or unset REDIS_URL to have one "
            f"run for you.\n    {error}"
        )


def _ping_error(url: str) -> Exception | None:
    try:
        with redis.Redis.from_url(url, socket_timeout=5, socket_connect_timeout=5) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        return error
    return None
