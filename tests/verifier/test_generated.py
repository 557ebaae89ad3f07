"""The files that are generated and committed."""

import runpy

from tests.harness.needs import ROOT
from tests.verifier.driving import VERIFIER


def build(script):
    return runpy.run_path(str(ROOT / "scripts/felt" / script))["build"]()


def test_the_page_is_built_from_todays_sources():
    fresh = VERIFIER.read_text(encoding="utf-8") == build("build_verifier.py")
    assert fresh, "run scripts/felt/build_verifier.py"


def test_javascripts_shapes_are_pythons():
    built = build("build_shapes.py")
    stale = [path.name for path, text in built.items() if path.read_text("utf-8") != text]
    assert not stale, "run scripts/felt/build_shapes.py, and then build_verifier.py"
