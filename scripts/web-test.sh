#!/bin/sh
# Tests the console in Chromium, and the OpenAPI document against real responses: web-test.sh PROGRAM
set -eu
RIFFLE_PROGRAM=$(realpath "$1")
export RIFFLE_PROGRAM
cd "$(dirname "$0")/../web"
npm install --no-save --loglevel=error
node --test test/*.test.js
