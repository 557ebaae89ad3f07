"""How hard the costliest tests try. Each always runs. THOROUGH=1 makes it longer or wider."""

import os

import pytest


def effort(usual, thorough):
    return thorough if os.environ.get("THOROUGH") else usual


def usually_on(database, fixture="store"):
    """For a slow test, where the other database would show little more."""
    databases = effort([database], ["sqlite", "postgres"])
    return pytest.mark.parametrize(fixture, databases, indirect=True)
