#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Usage: make-dumps.sh FOLDER, with GCC and MIRVERIFY_PLUGIN set.
# Writes the captures of the oracle's programs to FOLDER/LEVEL/, for each optimisation level.
set -eu

# The interpreter knows neither jump tables nor offset tables.
flags=(-fno-pic -fno-jump-tables)
if [[ $($GCC -dumpmachine) = mips* ]]; then
    flags+=(-mno-abicalls -mno-check-zero-division)
fi

for level in O0 O1 O2 Os O3; do
    for program in "$(dirname "$0")"/../mirverify.oracle/programs/*.c; do
        $GCC -$level "${flags[@]}" -S -o /dev/null -fplugin="$MIRVERIFY_PLUGIN" \
            -fplugin-arg-mirverify-from=ira -fplugin-arg-mirverify-dump="$1/$level" "$program"
    done
done
