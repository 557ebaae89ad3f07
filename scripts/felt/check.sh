#!/usr/bin/env bash
# Lint and type-check the felt and the verifier, and build their bundle.
# `--write` also applies the formatter's fixes.
set -euo pipefail
shopt -s extglob
cd "$(dirname "$0")"

npm ci --no-audit --no-fund --loglevel=error
npx biome check --error-on-warnings --config-path=biome.json "$@" \
  ../../app/thirtysix/felt/{*.js,!(bundled)/} ./*.js verifier/{*.js,*.css,*/} ./*.d.ts
npx tsc
python3 bundle_bls.py
