"""Things that a machine may lack. CI must have all that it can install."""

import json
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def need(found, reason):
    if not found:
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        pytest.skip(reason)
    return found


def outside_cases(name):
    """Vectors from other people's verifiers, which are kept outside the project."""
    folder = ROOT.parent / "shared"
    # Not `need`: a stranger's CI has no such folder. Where there is one, a missing file fails.
    if not folder.is_dir():
        pytest.skip(f"the outside test vectors ({name}) are not on this machine")
    return json.loads((folder / "cases" / name).read_text(encoding="utf-8"))


def chromium():
    """The headless shell is the same engine with no browser around it, and costs less."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser")
    return need(next(filter(None, map(shutil.which, names)), None), "Chromium is not on PATH")
