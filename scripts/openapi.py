"""Rewrite openapi/openapi.json from the routes."""

import json
from pathlib import Path

from thirtysix.api.app import build_api

if __name__ == "__main__":
    path = Path(__file__).parents[1] / "openapi" / "openapi.json"
    path.write_text(json.dumps(build_api().openapi(), indent=1) + "\n", encoding="utf-8")
