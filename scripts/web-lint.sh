#!/bin/sh
# Lints and type-checks the console.
set -eu
cd "$(dirname "$0")/../web"
npm install --no-save --silent
npx eslint --max-warnings 0 .
npx tsc
