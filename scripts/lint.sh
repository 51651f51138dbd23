#!/bin/sh
# Checks the format and lint of all code: lint.sh BUILD_FOLDER
set -eu
cd "$(dirname "$0")/.."
build=$1

git ls-files -z '*.h' '*.cpp' | xargs -0 clang-format --dry-run --Werror

# The build's own files may each include a whole folder. The fuzz targets are not among them.
{
  sed -n 's/^ *"file": "\(.*\)".*/\1/p' "$build/compile_commands.json" | sort -u
  git ls-files 'tests/fuzz/*.cpp'
} | xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy --quiet -p "$build" --extra-arg=-fno-caret-diagnostics

git ls-files -z '*.py' | xargs -0 flake8
git ls-files -z '*.py' ':!tests' | xargs -0 mypy
scripts/web-lint.sh
