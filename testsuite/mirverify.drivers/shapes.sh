#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Functions of awkward shapes are proved within the step budget, which grows only with their size.
. "$TESTSUITE/lib/script.sh"

# proved SHAPE SIZE FLAG...
proved() {
    local shape=$1 size=$2
    shift 2
    python3 -B "$TESTSUITE/drivers/huge.py" "$shape" "$size" >"$shape.c"
    # shellcheck disable=SC2086
    expect "$shape at $size is proved" 0 ', 0 skipped; [1-9][0-9]* pass runs compared, 0 undecided' \
        $GCC -O2 "$@" -S "$shape.c" -fplugin="$MIRVERIFY_PLUGIN" -fplugin-arg-mirverify-stats \
        -fplugin-arg-mirverify-error
}

proved nest 100
proved goto 500
proved locals 1000 -O0
if [[ $TARGET == x86_64-* ]]; then
    proved sha 24 -m32
    proved limbs 12 -m32
fi
