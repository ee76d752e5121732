"""A loopback proxy whose far host can vanish without a word."""

import select
import socket
from contextlib import suppress
from threading import Event, Thread


class Blackhole:
    """After `vanish`, all that is sent is swallowed. After `come_back`, only new connections get through."""

    def __init__(self, port):
        self._far = ("127.0.0.1", port)
        self._gone, self._closed = Event(), Event()

    def __enter__(self):
        self._listening = socket.create_server(("127.0.0.1", 0))
        self.port = self._listening.getsockname()[1]
        self._accepting = Thread(target=self._accept)
        self._accepting.start()
        return self

    def __exit__(self, *error):
        self._closed.set()
        self._accepting.join()
        self._listening.close()

    def vanish(self):
        self._gone.set()

    def come_back(self):
        self._gone = Event()

    def _accept(self):
        while not self._closed.is_set():
            if select.select([self._listening], [], [], 0.1)[0]:
                Thread(target=self._carry, args=(self._listening.accept()[0], self._gone)).start()

    def _carry(self, near, gone):
        with suppress(OSError), near, socket.create_connection(self._far) as far:
            while not self._closed.is_set():
                ready = select.select([near, far], [], [], 0.1)[0]
                if gone.is_set():
                    far.close()
                    self._closed.wait()
                    return
                for end in ready:
                    if not (data := end.recv(65536)):
                        return
                    (far if end is near else near).sendall(data)
