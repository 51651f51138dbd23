#!/bin/sh
# Installs the missing Debian packages of some groups in packages.txt: install.sh GROUP...
set -eu

if ! command -v dpkg-query >/dev/null; then
  echo "Not a Debian system: install the equivalents of scripts/packages.txt yourself." >&2
  exit 0
fi

missing=
for group in "$@"; do
  for entry in $(sed -n "s/^$group //p" "$(dirname "$0")/packages.txt"); do
    package=${entry%%:*}
    case $entry in
      *:*) command -v "${entry#*:}" >/dev/null && continue ;;
    esac
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
      missing="$missing $package"
  done
done
[ -n "$missing" ] || exit 0

echo "Installing$missing" >&2
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -qq
# shellcheck disable=SC2086
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
