#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# For the scripts that test `run`, `report` and `reduce`.
. "$TESTSUITE/lib/compiles.sh"

tool() {
    "$MIRVERIFY_TOOL" "$@"
}

report() {
    tool report "$@"
}

# run COMMAND...: runs it with a new log in ./log.
run() {
    rm -rf log
    tool run --log=log -- "$@"
}

# bug_in LOG...: the ID of each bug.
bug_in() {
    report "$@" | sed -n 's/^bug \([0-9a-f]*\):.*/\1/p'
}

# BAD and SOUND are shell commands, with full paths, for a compile with one finding and one with
# none. The fault is a real one if this compiler has it, and is otherwise planted.
CC=$(command -v "$GCC")
cp "$TESTSUITE/mirverify.miscompiles/argument-store-deleted.c" bad.c
BAD_FLAGS='-O2 -fno-inline -fschedule-insns'
PLANTED=
# shellcheck disable=SC2086 # A list of flags.
if ! "$CC" $BAD_FLAGS "-fplugin=$MIRVERIFY_PLUGIN" -S bad.c -o /dev/null 2>&1 | grep -q 'mirverify:'; then
    PLANTED=$(inject cprop_hardreg wrong-constant function=settle)
fi
BAD="$CC $BAD_FLAGS $PLANTED -S $PWD/bad.c -o /dev/null"
SOUND="$CC -O2 -S $PWD/two.c -o /dev/null"
LOAD="-fplugin=$MIRVERIFY_PLUGIN"
export BAD SOUND CC LOAD

# after_build NAME STATUS REGEXP SHELL-COMMAND: runs a sound compile and then the command, under
# `run`, and expects this of the report.
after_build() {
    run sh -ec "$SOUND; $4" 2>&1 | sed 's/^/    /'
    expect "$1" "$2" "$3" report log
}

# caught NAME SHELL-COMMAND: the command compiles BAD, and the report has that finding.
caught() {
    after_build "$1" 1 '^1 bug in 1 finding(; [0-9]|$)' "$2"
}

# A loss that cannot be marked in its log is marked in /tmp. This removes those that ./output names.
remove_marks() {
    grep -ao '/tmp/mirverify-records-lost-[0-9a-f.-]*' output | xargs -r rm -f
}
