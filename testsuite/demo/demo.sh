#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# `make demo`: sound code passes, a planted fault draws its warning, and so does a real bug if the
# compiler in $GCC has it. $BUILD holds the plugin and the injector.
set -eu

read -ra gcc <<<"$GCC"
plugin=-fplugin=$BUILD/mirverify.so
sound=testsuite/demo/orders.c
real=testsuite/mirverify.miscompiles/argument-store-deleted.c
real_flags=(-O2 -fno-inline -fschedule-insns)
scratch=$BUILD/demo
mkdir -p "$scratch"

# Shows a compile and what it prints, and fails unless it draws the expected number of warnings:
# none or some.
compile() {
    local expected=$1 drawn=none
    shift
    echo "\$ ${gcc[*]} $*"
    "${gcc[@]}" "$@" 2>&1 | tee "$scratch/output"
    [ "${PIPESTATUS[0]}" = 0 ] || exit 1
    if grep -q 'warning: .*\[mirverify:' "$scratch/output"; then
        drawn=some
    fi
    if [ $drawn != "$expected" ]; then
        echo "demo: expected warnings: $expected; drawn: $drawn" >&2
        exit 1
    fi
}

printf '\n1. Sound code passes.\n\n'
compile none -O2 "$plugin" -fplugin-arg-mirverify-stats -S $sound -o "$scratch/orders.s"

printf '\n2. A second plugin makes copy propagation pick a wrong register.\n\n'
compile some -O2 "$plugin" -fplugin="$BUILD/inject.so" -fplugin-arg-inject-pass=cprop_hardreg \
    -fplugin-arg-inject-fault=wrong-register -S $sound -o "$scratch/orders.s"

printf '\n3. A real bug in GCC: PR 117239.\n\n'
if ! "${gcc[@]}" -O0 $real -o "$scratch/settle" 2>/dev/null || ! "$scratch/settle" 2>/dev/null; then
    echo "This compiler's programs do not run here, so there is nothing to show."
    exit 0
fi
"${gcc[@]}" "${real_flags[@]}" $real -o "$scratch/settle"
status=0
"$scratch/settle" || status=$?
if [ $status = 0 ]; then
    echo "This compiler does not have it. Debian's GCC 12.2 for x86-64 does."
    exit 0
fi
echo "$real should exit with 0, and does at -O0."
printf 'Built with %s, it exits with %s. The plugin says why:\n\n' "${real_flags[*]}" $status
compile some "${real_flags[@]}" "$plugin" -S $real -o "$scratch/settle.s"
