#!/bin/sh
# Checks the format, the lint and the types of the console.
set -eu
cd "$(dirname "$0")/../web"
npm install --no-save --loglevel=error
npx prettier --log-level warn --check "**/*.{js,css}"
npx eslint --max-warnings 0 .
npx tsc
