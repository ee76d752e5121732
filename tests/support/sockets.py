"""HTTP by hand, on loopback, for what a client library would not do."""

import socket


def connect(port, head, receive_buffer=None):
    connection = socket.socket()
    connection.settimeout(60)
    if receive_buffer:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
    connection.connect(("127.0.0.1", port))
    connection.sendall(head)
    return connection


def raw_exchange(port, head):
    with connect(port, head + b"Connection: close\r\n\r\n") as connection:
        return connection.makefile("rb").read()


def open_stream(port, path, token=None, **options):
    authorization = f"Authorization: Bearer {token}\r\n" if token else ""
    head = f"GET /api/v1{path} HTTP/1.1\r\nHost: x\r\nAccept: text/event-stream\r\n{authorization}\r\n"
    return connect(port, head.encode(), **options)


def read_until(connection, wanted):
    received = b""
    while wanted not in received:
        part = connection.recv(65536)
        assert part, f"closed before {wanted}: {received}"
        received += part
    return received
