"""The real web server inside the test's process, where its settings and constants can be changed."""

from threading import Thread

from config.web import Server, listen, make_router
from tests.support.connections import close_those_of_ended_threads
from tests.support.players import Api
from tests.support.service import eventually


class WebThread:
    def __enter__(self):
        listening = listen("127.0.0.1", 0)
        self.port = listening.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.router = make_router()
        self.server = Server(self.router)
        self._thread = Thread(target=self.server.run, args=([listening],))
        self._thread.start()
        eventually(lambda: self.server.started, "the server to start")
        self.api = Api(self.url)
        return self

    def __exit__(self, *error):
        self.stop()
        self.api.http.close()
        close_those_of_ended_threads()

    def stop(self):
        """With no drain, even beside another."""
        self.server.should_exit = self.server.in_a_hurry = True
        self._thread.join()

    def has_stopped(self):
        self._thread.join(30)
        return not self._thread.is_alive()

    def until_listeners(self, count):
        eventually(lambda: len(self.router.hub.listeners) == count, f"{count} listeners")
