#!/bin/bash
# Builds and lints the features that need system packages, and plays through a real Mumble server.
# The tests start their own servers, on 127.0.0.1.
set -euo pipefail

packages=(cmake libasound2-dev mumble-server openssl pkg-config)
if [ "$(dpkg-query -W -f '${db:Status-Status}\n' "${packages[@]}" 2>/dev/null | grep -cx installed)" -lt ${#packages[@]} ]; then
    as_root=()
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    # Debian would start its own server on every address, now and at each boot.
    if ! dpkg-query -W -f '${db:Status-Status}\n' mumble-server 2>/dev/null | grep -qx installed; then
        "${as_root[@]}" mkdir -p /etc/systemd/system
        "${as_root[@]}" ln -sf /dev/null /etc/systemd/system/mumble-server.service
    fi
    if [ ! -e /usr/sbin/policy-rc.d ]; then
        trap '"${as_root[@]}" rm -f /usr/sbin/policy-rc.d' EXIT
        printf '#!/bin/sh\nexit 101\n' | "${as_root[@]}" install -m 755 /dev/stdin /usr/sbin/policy-rc.d
    fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${packages[@]}" >/dev/null
fi

# One set of packages and features throughout, so that Opus is compiled once for tests and once for lints.
selection=(-p isnork -p isnork-submarine-link --features 'isnork/mumble,isnork/devices')
cargo clippy "${selection[@]}" --all-targets -- -D warnings
cargo test "${selection[@]}" --lib --test it -- --test-threads 4 --nocapture mumble::
