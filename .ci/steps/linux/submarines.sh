#!/usr/bin/env bash
# Lints the submarine game's optional features, which need system packages, and plays through a
# real Mumble server. The tests start their own servers on 127.0.0.1.
source "$(dirname "$0")/../../common.sh"

packages=(cmake libasound2-dev mumble-server openssl pkg-config)

# Succeeds if the Debian package $1 is installed.
is_installed() {
  [ "$(dpkg-query --show --showformat '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

# Installs the packages without starting Debian's own Mumble server, which would listen on every
# address.
install_packages() {
  # Masking the service keeps it from starting at boot.
  if ! is_installed mumble-server; then
    as_root mkdir -p /etc/systemd/system
    as_root ln -sf /dev/null /etc/systemd/system/mumble-server.service
  fi

  # While this policy script exits with 101, apt starts no services.
  if [ ! -e /usr/sbin/policy-rc.d ]; then
    trap 'as_root rm -f /usr/sbin/policy-rc.d' EXIT
    printf '#!/bin/sh\nexit 101\n' | as_root install -m 755 /dev/stdin /usr/sbin/policy-rc.d
  fi

  apt_install "${packages[@]}" >/dev/null
}

for package in "${packages[@]}"; do
  if ! is_installed "$package"; then
    install_packages
    break
  fi
done

# Any other choice of packages or features would compile the Opus codec again.
selection=(-p isnork -p isnork-submarine-link --features 'isnork/mumble,isnork/devices')
cargo clippy "${selection[@]}" --all-targets -- -D warnings
cargo test "${selection[@]}" --lib --test it -- --test-threads 4 --nocapture mumble::
