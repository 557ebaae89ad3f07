"""The felt's files as they are shipped. These need no browser."""

import runpy

from tests.harness.needs import ROOT

FELT = ROOT / "app" / "thirtysix" / "felt"
VERIFIER = FELT / "verifier.html"


def test_the_verifier_is_built_from_todays_sources():
    build = runpy.run_path(str(ROOT / "scripts" / "felt" / "build_verifier.py"))["build"]
    fresh = VERIFIER.read_text(encoding="utf-8") == build()
    assert fresh, "run scripts/felt/build_verifier.py"


def test_script_style_and_art_total_under_200_kb():
    """Uncompressed, with every language. The felt never loads the verifier, a page apart."""
    files = [path for path in FELT.rglob("*") if path.is_file() and path != VERIFIER]
    assert FELT / "felt.js" in files
    assert sum(path.stat().st_size for path in files) < 200_000
