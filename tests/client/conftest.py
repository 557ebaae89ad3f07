from contextlib import ExitStack
from functools import partial

import pytest

from tests.harness import clients
from tests.harness.play import Punter
from thirtysix.client import events, transport


@pytest.fixture(params=["sync", "async"])
def connect(request):
    """`connect(url, handler=None, **options)` gives a client, of each kind in turn."""
    with ExitStack() as stack:
        yield partial(clients.connect, stack, request.param)


@pytest.fixture
def ada(server):
    return Punter(server)


@pytest.fixture
def house(server):
    return clients.GoBetween(server)


@pytest.fixture
def client(connect, server, house, ada):
    """Ada's client, which talks through `house`."""
    return connect(server.url, house, token=ada.token)


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    for module in (events, transport):
        monkeypatch.setattr(module, "FIRST_PAUSE", 0.001)
