#!/bin/sh
# Proves the three ways to install Riffle, each with an import and a query outside the checkout: the
# Debian packages, find_package, and FetchContent of the current commit. Run `make package` first.
# It installs the packages, and purges them at the end.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
[ "$(id -u)" = 0 ] && sudo='' || sudo=sudo

if dpkg-query -s riffle > /dev/null 2>&1 || dpkg-query -s libriffle-dev > /dev/null 2>&1; then
  echo "Riffle is installed here, and this check would remove it." >&2
  exit 1
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"; $sudo dpkg --purge riffle libriffle-dev > /dev/null' EXIT
cd "$scratch"
printf '{"name": "Ann"}\n{"name": "阿强"}\n{"name": "Joanna"}\n' > people.jsonl

check() {
  grep -q '"total":2,' || { echo "$1: wrong answer" >&2; exit 1; }
  echo "$1: ok"
}

check_consumer() {
  way=$1
  shift
  cmake -S consumer -B "$way" -G Ninja "$@" > /dev/null
  cmake --build "$way" > "$way.log" || { cat "$way.log"; exit 1; }
  /usr/bin/riffle list > /dev/null  # Starts the server again, if the build outlasted it.
  "$way/consumer" "unix://$scratch/riffle-data/redis.sock" < people.jsonl | check "$way"
}

$sudo dpkg --install "$checkout"/build/riffle_*.deb "$checkout"/build/libriffle-dev_*.deb > /dev/null
/usr/bin/riffle import staff people.jsonl > /dev/null
/usr/bin/riffle query staff 'name CONTAINS "ANN"' --json | check package
$sudo /usr/bin/riffle --config /etc/riffle/riffle.toml stop --data-dir nowhere 2> /dev/null
bash -c '. /usr/share/bash-completion/completions/riffle
         COMP_WORDS=(riffle query --sor) COMP_CWORD=2; _riffle; [ "$COMPREPLY" = --sort ]'
if command -v systemd-analyze > /dev/null; then
  systemd-analyze verify --man=no /lib/systemd/system/riffle.service
fi

cp -r "$checkout/packaging/consumer" consumer
check_consumer find_package
$sudo dpkg --purge libriffle-dev > /dev/null
check_consumer FetchContent -DCMAKE_UNITY_BUILD=ON -DRIFFLE_GIT_URL="file://$checkout" \
  -DRIFFLE_GIT_TAG="$(git -C "$checkout" rev-parse HEAD)"
