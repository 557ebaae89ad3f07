"""Bare connections to a test server, for clients that are many, slow or stuck."""

import json
import socket
from http.client import HTTPResponse

from prometheus_client.parser import text_string_to_metric_families

from tests.harness.server import OPERATOR_KEY


def connect(port, window=None):
    """A small `window` keeps the kernel from reading on the client's behalf."""
    connection = socket.socket()
    connection.settimeout(60)
    if window:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, window)
    try:
        connection.connect(("127.0.0.1", int(port)))
    except OSError:
        connection.close()
        raise
    return connection


def send(port, path, body=None, window=None):
    """Send the operator's GET, or with a body POST, and leave its answer unread."""
    content = b"" if body is None else json.dumps(body).encode()
    head = (
        f"{'GET' if body is None else 'POST'} {path} HTTP/1.1\r\nHost: test\r\n"
        f"Authorization: Bearer {OPERATOR_KEY}\r\nContent-Type: application/json\r\n"
        f"Content-Length: {len(content)}\r\n\r\n"
    )
    connection = connect(port, window)
    connection.sendall(head.encode() + content)
    return connection


def answer(connection):
    """The status, the headers and the JSON."""
    with HTTPResponse(connection) as response:
        response.begin()
        return response.status, response.headers, json.loads(response.read())


def samples(server):
    families = text_string_to_metric_families(server.op.get("/metrics").text)
    return [sample for family in families for sample in family.samples]


def metric(server, name, **labels):
    """The sum of the samples that have these labels."""
    wanted = (s for s in samples(server) if labels.items() <= s.labels.items())
    return sum(sample.value for sample in wanted if sample.name == f"thirtysix_{name}")


def is_refused(port):
    try:
        connect(port).close()
    except ConnectionError:
        return True
    return False
