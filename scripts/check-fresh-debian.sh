#!/bin/bash
# Proves that no install step is missing: runs `make demo` and `make test` on the current commit in a
# minimal Debian 12, once as root and once as a user with sudo. It needs root and debootstrap, and
# builds everything twice: check-fresh-debian.sh [MIRROR]
set -eu -o pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)

# The mounts below exist only in a namespace of this script's own, and end with it.
if [ -z "${RIFFLE_FRESH_SCRATCH:-}" ]; then
  RIFFLE_FRESH_SCRATCH=$(mktemp -d)
  export RIFFLE_FRESH_SCRATCH
  trap 'rm -rf --one-file-system "$RIFFLE_FRESH_SCRATCH"' EXIT
  unshare --mount --pid --fork "$0" "$@"
  exit
fi

cd "$RIFFLE_FRESH_SCRATCH"
debootstrap --variant=minbase --include=make,sudo bookworm base "$@" > debootstrap.log ||
  { tail debootstrap.log; exit 1; }
printf '#!/bin/sh\nexit 101\n' > base/usr/sbin/policy-rc.d  # Installing starts no services.
chmod +x base/usr/sbin/policy-rc.d
# The packages are reached as this machine reaches them: by its names, proxy and authorities.
cp /etc/hosts base/etc/hosts
cp /etc/ssl/certs/ca-certificates.crt base/etc/host-authorities.crt
echo 'cafile=/etc/host-authorities.crt' | tee base/root/.npmrc > base/etc/skel/.npmrc
apt-config dump | grep -i '^Acquire::.*Proxy' > base/etc/apt/apt.conf.d/proxy || true
chroot base useradd --create-home newcomer
echo 'newcomer ALL=(ALL) NOPASSWD: ALL' > base/etc/sudoers.d/newcomer

for user in root newcomer; do
  cp -a base "$user"
  mount --bind "$user" "$user"
  mount -t proc proc "$user/proc"
  mount --rbind /dev "$user/dev"
  git -C "$checkout" archive --prefix=srv/riffle/ HEAD | tar -x -C "$user"
  chroot "$user" chown -R "$user" /srv/riffle
  # Through a pipe, since at a terminal the demo would go on to serve the console.
  chroot "$user" su --login "$user" -c 'cd /srv/riffle && make demo && make test' < /dev/null | cat
  echo "as $user: ok"
done
