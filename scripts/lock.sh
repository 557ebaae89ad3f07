#!/usr/bin/env bash
# Rewrite the lock files from pyproject.toml. Needs uv. Pass --upgrade to move the pins.
set -euo pipefail
cd "$(dirname "$0")/.."
lock=(uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate "$@")
"${lock[@]}" --all-extras --group dev --output-file requirements/dev.txt
"${lock[@]}" --extra postgres --extra beacon --constraints requirements/dev.txt --output-file requirements/service.txt
