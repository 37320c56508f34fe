#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# `make demo`: sound code passes, a planted fault draws its warning, and so do two real bugs if the
# compiler in $GCC has them. $BUILD holds the plugin and the injector.
set -eu

read -ra gcc <<<"$GCC"
plugin=-fplugin=$BUILD/mirverify.so
sound=testsuite/demo/orders.c
real=testsuite/mirverify.miscompiles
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

# Shows a program that should exit with 0, if this compiler makes it fail under the flags.
real_bug() {
    local source=$real/$1 status=0
    shift
    if ! "${gcc[@]}" -O0 "$source" -o "$scratch/program" 2>/dev/null ||
        ! "$scratch/program" 2>/dev/null; then
        echo "This compiler's programs do not run here, so there is nothing to show."
        return
    fi
    "${gcc[@]}" "$@" "$source" -o "$scratch/program"
    "$scratch/program" || status=$?
    if [ $status = 0 ]; then
        echo "This compiler does not have it. Debian's GCC 12.2 for x86-64 does."
        return
    fi
    echo "$source should exit with 0, and does at -O0."
    printf 'Built with %s, it exits with %s. The plugin says why:\n\n' "$*" $status
    compile some "$@" "$plugin" -S "$source" \
        -o "$scratch/program.s"
}

printf '\n3. A real bug in GCC after register allocation: PR 117239.\n\n'
real_bug argument-store-deleted.c -O2 -fno-inline -fschedule-insns

printf '\n4. A real bug in combine: PR 118623.\n\n'
real_bug bit-test-sense-inverted.c -O2
