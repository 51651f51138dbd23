#!/bin/sh
# Makes a conda environment with DuckDB, OpenSearch and the Python drivers: setup.sh FOLDER
set -eu

[ -x "$1/bin/python" ] && exit 0
if ! command -v micromamba >/dev/null; then
  echo "The benchmark takes its peers from conda-forge: install micromamba first." >&2
  exit 1
fi
micromamba create --yes --quiet --prefix "$1" --channel conda-forge \
  python-duckdb redis-py hiredis psycopg2 opensearch
