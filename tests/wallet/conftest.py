from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.conftest import DATABASES, TABLES
from tests.harness.server import Server
from tests.harness.wallet import Wallet


@pytest.fixture(scope="session")
def _wallet():
    with Wallet() as running:
        yield running


@pytest.fixture
def wallet(_wallet):
    """The strict wallet. A test fails if the service sends it anything that it must not."""
    _wallet.books.breaches.clear()
    yield _wallet
    assert not _wallet.books.breaches


@pytest.fixture(scope="session")
def _linked():
    with ExitStack() as stack:
        yield {}, stack


def _replicas(database, request, _linked, _wallet, tmp_path_factory):
    servers, stack = _linked
    if database not in servers:
        if database == "postgres":
            stores = [request.getfixturevalue("cluster").new_database()] * 2
        else:
            stores = [tmp_path_factory.mktemp("data")]
        # Patient, for a loaded machine: tests that need a deadline bring it forward themselves.
        settings = _wallet.settings | {"wallet_timeout": 30}
        servers[database] = [stack.enter_context(Server(s, TABLES, **settings)) for s in stores]
    return servers[database]


@pytest.fixture(params=DATABASES)
def replicas(request, _linked, _wallet, tmp_path_factory):
    """Shared servers with that wallet: one on SQLite, and in a second run two on PostgreSQL."""
    return _replicas(request.param, request, _linked, _wallet, tmp_path_factory)


@pytest.fixture
def linked(replicas):
    return replicas[0]


@pytest.fixture
def lite(request, _linked, _wallet, tmp_path_factory):
    """The one on SQLite, where the database makes no difference."""
    return _replicas("sqlite", request, _linked, _wallet, tmp_path_factory)[0]


@pytest.fixture
def meanwhile():
    """`meanwhile(function, ...)` runs it in a thread, and gives its future."""
    with ThreadPoolExecutor(16) as pool:
        yield pool.submit
