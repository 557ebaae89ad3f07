from contextlib import ExitStack

import pytest

from tests.conftest import DATABASES, TABLES
from tests.harness.server import Server


@pytest.fixture(scope="package")
def _package_servers():
    with ExitStack() as stack:
        yield {}, stack


@pytest.fixture(params=DATABASES)
def server(request, tmp_path_factory, _package_servers):
    """As elsewhere, but shared by all of this folder's tests."""
    servers, stack = _package_servers
    if request.param not in servers:
        store = tmp_path_factory.mktemp("data")
        if request.param == "postgres":
            store = request.getfixturevalue("cluster").new_database()
        servers[request.param] = stack.enter_context(Server(store, TABLES))
    return servers[request.param]
