#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# Usage: install-packages.sh [--optional] PACKAGE...
# Installs those of the Debian packages that are missing, and never removes one. With --optional,
# a package that cannot be had is passed over.
set -eu

optional=false
if [ "${1:-}" = --optional ]; then
    optional=true
    shift
fi
[ $# -gt 0 ] || exit 0

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "mirverify: this is not a Debian system; install its equivalents of: $*"
    exit 0
fi

missing=
for package; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

apt_get() {
    set -- env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@"
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

install_packages() {
    apt_get install -y --no-remove --no-install-recommends "$@"
}

echo "mirverify: installing$missing"
apt_get update || echo "mirverify: going on with the package lists as they are" >&2
# shellcheck disable=SC2086 # A list of names.
if install_packages $missing; then
    exit 0
elif ! $optional; then
    echo "mirverify: could not install$missing" >&2
    exit 1
fi
for package in $missing; do
    install_packages "$package" ||
        echo "mirverify: $package cannot be had; the tests that need it are unsupported" >&2
done
