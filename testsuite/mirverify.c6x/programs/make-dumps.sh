#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# make-dumps.sh DRIVER BUILD: keeps as tests the captures of kernels.c after machine reorg, both as
# the compiler leaves them and with faults planted. BUILD holds the plugin and the injector for it.
set -euo pipefail

driver=$(realpath "$1") build=$(realpath "$2")
captures=$(mktemp -d)
trap 'rm -rf "$captures"' EXIT
cd "$(dirname "$0")"

# keep NAME EXPECTED FUNCTION [FLAG...]
keep() {
    local name=$1 expected=$2 function=$3
    shift 3
    "$driver" -O2 -march=c674x -S -o /dev/null kernels.c -fplugin="$build/mirverify.so" \
        -fplugin-arg-mirverify-{quiet,function="$function",dump="$captures/$name"} "$@"
    { echo "; expect: $expected" && cat "$captures/$name"/*.mach.mir; } >"../$name.mir"
}

for function in dot blend select calls classify; do
    keep "$function" clean "$function"
done
for planted in calls:packet-conflict blend:packet-rule dot:late-result calls:late-result; do
    function=${planted%:*} fault=${planted#*:}
    keep "$function-$fault" "$fault" "$function" -fplugin="$build/inject.so" \
        -fplugin-arg-inject-{pass=mach,fault="$fault",function="$function"}
done
