from contextlib import ExitStack

import pytest

from tests.harness.drand import Relay


@pytest.fixture
def new_relay(tmp_path):
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(Relay(tmp_path, **options))


@pytest.fixture
def relay(new_relay):
    return new_relay()
