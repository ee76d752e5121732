"""A real SMTP server, on loopback."""

import re
import socket
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from tests.support.service import eventually


class Mailbox:
    def __init__(self):
        self.unread = []
        # A reply to give in place of taking a mail.
        self.refusal = None
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"smtp://127.0.0.1:{self.port}"
        self._server = Controller(self, "127.0.0.1", self.port, server_hostname="localhost", ready_timeout=60)

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.refusal:
            return self.refusal
        message = message_from_bytes(envelope.content, policy=policy.default)
        self.unread += [(to, message) for to in envelope.rcpt_tos]
        return "250 OK"

    def take(self, address):
        """The oldest unread mail to this address, or None."""
        for item in list(self.unread):
            if item[0] == address:
                self.unread.remove(item)
                return item[1]
        return None

    def wait_for(self, address):
        return eventually(lambda: self.take(address), f"a mail to {address}")

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *error):
        self._server.stop()


def link_in(message):
    return re.search(r"https?://\S+", message.get_content())[0]


def token_in(message):
    return link_in(message).partition("token=")[2]
