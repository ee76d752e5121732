"""The sandbox's one process of Python: the web server, with the workers on threads."""

import gc
import sys

import django


def main(host: str, port: int) -> None:
    gc.disable()  # Nearly all that a start makes stays for good.
    django.setup()
    # These need Django set up.
    from django.urls import get_resolver

    from config.postgres.base import limit_waits
    from config.senders import start_sending
    from config.web import Server, listen, make_router
    from games.play import loading
    from games.sandbox import clocks, workers
    from games.sandbox.responder import SandboxResponder, SandboxRouter

    listening = listen(host, port)
    limit_waits()
    loading.stopped_clock = clocks.time_of
    get_resolver().url_patterns  # noqa: B018  (loads every view now, not in the first request)
    server = Server(make_router(SandboxRouter, SandboxResponder))
    workers.start()
    start_sending()
    gc.freeze()
    gc.enable()
    server.run([listening])


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
