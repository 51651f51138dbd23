#!/bin/sh
# Builds the fuzzers with Clang, and runs all four at once: fuzz.sh [SECONDS]
# An input that breaks one is saved in build-fuzz/, beside its log.
set -eu
cd "$(dirname "$0")/.."
seconds=${1:-600}

cmake -S . -B build-fuzz -G Ninja -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=Fuzz \
  -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only" -DCMAKE_UNITY_BUILD=ON -DRIFFLE_TESTS=ON \
  -DRIFFLE_SANITIZE=fuzzer-no-link,address,undefined > /dev/null
cmake --build build-fuzz --target fuzzers

fuzz() {
  log=build-fuzz/$1.log
  mkdir -p "build-fuzz/corpus/$1"
  if "build-fuzz/tests/fuzz/$1_fuzzer" -max_total_time="$seconds" -max_len=1024 \
    -artifact_prefix="build-fuzz/$1-" "build-fuzz/corpus/$1" "tests/fuzz/seeds/$1" 2> "$log"; then
    echo "$1: $(tail -n 1 "$log")"
  else
    tail -n 40 "$log"
    return 1
  fi
}

jobs=
for name in cursor filter glob schema; do
  fuzz $name &
  jobs="$jobs $!"
done
status=0
for job in $jobs; do
  wait "$job" || status=1
done
exit $status
