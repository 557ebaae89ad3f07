#!/usr/bin/env bash
# Lint and type-check the console, with the tools that scripts/felt/check.sh installs.
# `--write` also applies the formatter's fixes.
set -euo pipefail
cd "$(dirname "$0")/../felt"

npx biome check --error-on-warnings --config-path=biome.json "$@" \
  ../../app/thirtysix/console/{*.js,*.css,pages/}
npx tsc --project ../console
