import pytest
from playwright.sync_api import expect, sync_playwright

from tests.felt.conftest import FLAGS
from tests.harness.needs import chromium


@pytest.fixture(scope="module")
def browser():
    """One for each module: while Playwright runs, this thread can start no other event loop."""
    executable = chromium()
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=FLAGS)
